import { describe, expect, it } from 'vitest';
import { isSameLabel, isSameSurrounding, isVolatile } from '../../src/macros/match/volatile-text.js';

describe('a label', () => {
  it.each([
    ['Inbox (3)', 'Inbox (1,204)'],
    ['Inbox', 'Inbox (5)'],
    ['Cart 2', 'Cart 11'],
    ['Cart, 1 item', 'Cart, 4 items'],
    ['3 notifications', '99+ notifications'],
    ['Show 14 comments', 'Show 2 comments'],
    ['Rewards (0 points)', 'Rewards (10 points)'],
    ['Check in (day 9)', 'Check in (day 10)'],
    ['Check in for Friday', 'Check in for Saturday'],
    ['Check in for 31 Dec', 'Check in for 1 Jan'],
    ['Check in (Friday, 25 December 2026)', 'Check in (Saturday 2 January 2027)'],
    ['Report of December 3rd, 2026', 'Report of 2027-01-04'],
    ['Export 12/26/2026', 'Export 1/2/2027'],
    ['Bericht vom 3. März 2026', 'Bericht vom 12. Oktober 2026'],
    ['Отчёт за 3 марта', 'Отчёт за 12 мая'],
    ['签到（12月26日）', '签到（1月2日）'],
    ['购物车（3）', '购物车（12）'],
    ['Save', 'SAVE…'],
    ['Name', 'Name *'],
  ])('%s is still %s', (one, other) => {
    expect([isSameLabel(one, other), isSameLabel(other, one)]).toEqual([true, true]);
  });

  it.each([
    ['Linen apron', 'Linen apron strings'],
    ['Linen apron', 'Linen apron (child)'],
    ['Linen apron', 'Linen apron 2'],
    ['Open invoice 1041', 'Open invoice 1042'],
    ['Order (1041)', 'Order (1042)'],
    ['Order #12', 'Order #13'],
    ['Phone 14', 'Phone 15'],
    ['Pay $20', 'Pay $200'],
    ['Clear 3 messages', 'Clear 3 alerts'],
    ['2 adults', '3 adults'],
    ['Storage (64 GB)', 'Storage (128 GB)'],
    ['Version 1.2.3', 'Version 1.2.4'],
    ['Depart 08:15', 'Depart 19:15'],
    ['26 December 2026', '27 December 2026'],
    ['Monday', 'Tuesday'],
    ['Export', 'Export 26 Dec'],
    ['👍', '👎'],
    ['C', 'C++'],
    ['亚麻围裙', '亚麻围裙带'],
  ])('%s is not %s', (one, other) => {
    expect([isSameLabel(one, other), isSameLabel(other, one)]).toEqual([false, false]);
  });
});

describe('the text around a control', () => {
  it('may change its price', () => {
    expect(isSameSurrounding('Linen apron – €24.00', 'Linen apron – €1 024,50')).toBe(true);
    expect(isSameSurrounding('Linen apron €24', 'Linen apron strings €24')).toBe(false);
  });

  it('tells what names a row from what passes', () => {
    const passing = ['€24.00', '24,00 €', '3 in stock', '2 hours ago', '9 Dec 2026', 'New', '7', '2 × €24'];
    expect(passing.filter((piece) => !isVolatile(piece))).toEqual([]);
    expect(['Linen apron', '1041', 'Room 7', '08:15', 'New York'].filter(isVolatile)).toEqual([]);
  });
});
