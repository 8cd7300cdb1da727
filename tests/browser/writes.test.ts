import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { Activity } from '../../src/browser/activity.js';
import { traitsOf } from '../../src/browser/request-traits.js';
import { CdpSession } from '../../src/cdp/session.js';
import { RequestCause } from '../../src/observer/hook/events.js';

let activity: Activity;
let cdp: CdpSession;
let requests = 0;

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['performance', 'Date'] });
  cdp = new CdpSession('tab', () => 0);
  activity = new Activity('main', 4_000);
  activity.watch(cdp);
  activity.begin();
});
afterEach(() => void vi.useRealTimers());

const pass = (ms: number) => vi.advanceTimersByTime(ms);
const kinds = () => activity.pending().map(({ kind }) => kind);
const finish = (requestId: string) => cdp.receive({ method: 'Network.loadingFinished', params: { requestId } });

function send(method: string, url: string, postData?: string, functionName = 'save') {
  const requestId = `r${++requests}`;
  const initiator = { stack: { callFrames: [{ functionName }] } };
  const params = { requestId, loaderId: 'loader', type: 'Fetch', request: { method, url, postData }, initiator };
  cdp.receive({ method: 'Network.requestWillBeSent', params });
  return requestId;
}

const signatureOf = (url: string, postData: string) =>
  traitsOf({ requestId: 'r', request: { method: 'POST', url, postData } } as never).signature;

describe('signatures', () => {
  test('writes whose ids differ never share one, wherever the id stands and however long it is', () => {
    for (let digits = 1; digits <= 15; digits++) {
      const ids = [4 * 10 ** (digits - 1), 4 * 10 ** (digits - 1) + 1];
      for (const place of [
        (id) => signatureOf(`/items/${id}`, ''),
        (id) => signatureOf(`/items?id=${id}`, ''),
        (id) => signatureOf('/items', JSON.stringify({ note: 'x'.repeat(digits * 200), id })),
        (id) => signatureOf('/rpc', JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'drop', params: { id } })),
      ]) {
        expect(new Set(ids.map(place)).size).toBe(2);
      }
    }
  });

  test.each([
    ['the time', () => ({ at: Date.now(), seconds: Math.floor(Date.now() / 1000), date: new Date() })],
    ['a round’s number', (round) => ({ seq: round })],
    ['a random fraction', (round) => ({ r: 1 / (round + 6) / 3 })],
    ['a call’s id', (round) => ({ jsonrpc: '2.0', id: round, method: 'status' })],
  ])('rounds that differ only in %s share one', (_, body) => {
    const first = signatureOf('/state', JSON.stringify(body(1)));
    pass(1_500);
    expect(signatureOf('/state', JSON.stringify(body(3)))).toBe(first);
  });
});

describe('writes', () => {
  test('the next of a series is expected at the pace so far, and no longer', () => {
    finish(send('PATCH', '/items/1'));
    expect(kinds()).toEqual([]);
    pass(400);
    finish(send('PATCH', '/items/2'));
    pass(699);
    expect(activity.isWriting).toBe(true);
    pass(1);
    expect(activity.isWriting).toBe(false);
  });

  test('two to different places are no series', () => {
    finish(send('PUT', '/draft'));
    pass(400);
    finish(send('PUT', '/layout'));
    expect(activity.isWriting).toBe(false);
  });

  test('one that was abandoned is not taken for polling', () => {
    send('PUT', '/draft', 'text');
    activity.abandonRequests();
    activity.begin();
    pass(500);
    send('PUT', '/draft', 'text');
    expect(kinds()).toEqual(['write']);
  });

  test('a POST with no answer is given up and named once', () => {
    send('POST', '/listen');
    expect(activity.takeUnansweredPost()).toBeUndefined();
    pass(10_000);
    expect([activity.takeUnansweredPost(), activity.takeUnansweredPost()]).toEqual(['/listen', undefined]);
  });

  test.each([
    ['a GraphQL query', '/graphql', '{"query":"query Jobs { jobs }"}', 'save', 'request'],
    ['a GraphQL mutation', '/graphql', '{"query":"mutation { drop }"}', 'save', 'write'],
    ['a page’s start-up', '/items', '1', RequestCause.load, 'request'],
    ['a timer that was running', '/items', '1', RequestCause.background, 'request'],
  ])('a POST of %s', (_, url, body, sender, kind) => {
    send('POST', url, body, sender);
    expect(kinds()).toEqual([kind]);
  });

  test('a heartbeat is known by its cause, and the same request from an input is a write', () => {
    for (const n of [1, 2]) finish(send('POST', '/state', `n=${n}`, RequestCause.load));
    activity.begin();
    send('POST', '/state', 'n=3', RequestCause.background);
    expect(kinds()).toEqual([]);
    send('POST', '/state', 'n=4');
    expect(kinds()).toEqual(['write']);
  });
});
