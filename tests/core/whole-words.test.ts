import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findWholeWords, showsWords } from '../../src/observer/whole-words.js';

const SEEDED = { seed: 14, numRuns: 300 };
const holds = (words, ...blocks) => findWholeWords(blocks, words) !== undefined;

describe('negated words', () => {
  test.each([
    ['Saved', 'Not saved'],
    ['Saved', 'Your changes could not be saved.'],
    ['Saved', 'It hasn’t yet been saved'],
    ['Saved', 'No changes were saved'],
    ['Saved', 'No changes saved'],
    ['Saved', 'Nothing was saved'],
    ['Paid', 'Not paid yet'],
    ['Paid', 'Not fully paid'],
    ['Connected', 'No longer connected'],
    ['Submit', 'Failed to submit'],
    ['gespeichert', 'Noch nicht gespeichert'],
    ['保存', '未保存'],
  ])('%s is not shown by %s', (words, text) => expect(holds(words, text)).toBe(false));

  test.each([
    ['Saved', ['No errors. Saved']],
    ['Saved', ['Saved, not sent']],
    ['Saved', ['Not sent but saved']],
    ['Saved', ['Not only saved']],
    ['Saved', ['Not saved: 0', 'Saved: 2']],
    ['Paid', ['No', 'Paid']],
    ['Cart', ['No items in Cart']],
    ['not saved', ['It was not saved']],
    ['tied', ['Knot tied']],
  ])('%s is shown by %s', (words, blocks) => expect(holds(words, ...blocks)).toBe(true));
});

describe('whole words', () => {
  test.each([
    ['Paid', 'Invoice 7 (paid).'],
    ['Paid', 'Unpaid: 2, paid: 1'],
    ['Paid', 'Paid/Open'],
    ['success', 'Sent successfully'],
    ['Submit', 'Submitted'],
    ['2 item', '2 items'],
    ['Ann', 'Ann’s list'],
    ['Saved', 'Saved—thank you'],
    ['Saved', 'It is saved.Thank you'],
    ['owe $10', 'You owe $10.'],
    ['$10', '$10.00'],
    ['1.000', '1.000,00 €'],
    ['-5', 'Balance -5'],
    ['250', 'Points - 250'],
    ['1042', 'INV-1042'],
    ['Page 3', 'Page 3/10'],
    ['10:30', 'at 10:30:00'],
    ['report', 'report.csv'],
    ['ann@mail.test', 'Sent to ann@mail.test.'],
    ['保存', '設定を保存しました'],
    ['3件', '全3件'],
    ['저장', '저장되었습니다'],
    ['Total: 5', 'Total:5'],
  ])('%s holds on %s', (words, text) => expect(holds(words, text)).toBe(true));

  test.each([
    ['Paid', 'Unpaid'],
    ['success', 'unsuccessful'],
    ['ann', 'anna'],
    ['Jam', 'James'],
    ['Bil', 'Billy'],
    ['Assigned to William', 'Assigned to Williams'],
    ['Ann', 'Ann-Marie'],
    ['refundable', 'non-refundable'],
    ['can', 'can’t'],
    ['C', 'C++'],
    ['оплачен', 'неоплачен'],
    ['ann@mail.test', 'mary.ann@mail.test'],
    ['ann@mail.test', 'ann@mail.test.uk'],
    ['ann@mail.test', 'ann@mail.tests'],
    ['$10', '$10,000.00'],
    ['$10', '$10.50'],
    ['$10', '$10.00,5'],
    ['$10', '$10k'],
    ['$10', '−$10'],
    ['5 kg', '2.5 kg'],
    ['5 kg', '.5 kg'],
    ['2 cups', '1/2 cups'],
    ['250 points', '-250 points'],
    ['250 €', '1\u202f250 €'],
    ['Total 10', 'Total 10\u00a0000'],
    ['CHF 10', 'CHF 10’000'],
    ['Order 7', 'Order 7b'],
    ['1.2', '1.2.0'],
    ['2027-03', '2027-03-05'],
    ['10', '10万'],
  ])('%s does not hold on %s', (words, text) => expect(holds(words, text)).toBe(false));

  test('words run across blocks, and amounts do not', () => {
    expect(holds('Total 10', 'Total', '10', '250')).toBe(true);
    expect(holds('$10', '$10', '.99')).toBe(false);
  });

  test('a loop’s words may differ in accents and punctuation, and are still whole', () => {
    expect(showsWords(['Café: all done!'], 'cafe all done')).toBe(true);
    expect(showsWords(['Total 10.50'], 'Total 10')).toBe(false);
  });
});

describe('for any text', () => {
  const word = fc.stringMatching(/^[a-zäöяк]{1,8}$/);
  const amount = fc.integer({ min: 1, max: 999 }).map(String);

  test('a text shows itself, and nothing throws', () => {
    const shown = fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => /[\p{L}\p{N}]/u.test(text));
    fc.assert(
      fc.property(shown, (text) => holds(text, 'a;', text, ';z')),
      SEEDED,
    );
  });

  test('a word is not shown by the end of a longer one', () => {
    fc.assert(
      fc.property(word, word, fc.constantFrom('', '-', '.', '_'), (start, end, joint) => {
        fc.pre(!`${start}${joint}${end}`.startsWith(end));
        return !holds(end, `${start}${joint}${end}`);
      }),
      SEEDED,
    );
  });

  test('an amount is not shown by another amount', () => {
    const joint = fc.constantFrom('', '.', ',', "'");
    fc.assert(
      fc.property(amount, amount, joint, (a, b, between) => {
        const other = `$${a}${between}${b} due`;
        return !holds(`$${a}`, other) && !holds(`${b} due`, other) && !holds(`$${a}`, `-$${a}`);
      }),
      SEEDED,
    );
  });
});
