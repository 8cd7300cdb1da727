import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { Activity, NAVIGATION_MS } from '../../src/browser/activity.js';
import { CdpSession } from '../../src/cdp/session.js';
import { Deadline } from '../../src/core/deadline.js';

const SETTLE_MS = 5_000;
let activity: Activity;
let cdp: CdpSession;
let requests = 0;

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['performance', 'setTimeout', 'clearTimeout'] });
  cdp = new CdpSession('tab', () => 0);
  activity = new Activity('main', SETTLE_MS);
  activity.watch(cdp);
});
afterEach(() => void vi.useRealTimers());

const emit = (method: string, params = {}) => cdp.receive({ method, params });
const pass = (ms: number) => vi.advanceTimersByTime(ms);
const kinds = () => activity.pending().map(({ kind }) => kind);
const commit = (type = 'Navigation') => emit('Page.frameNavigated', { frame: { id: 'main' }, type });
const finish = (requestId: string) => emit('Network.loadingFinished', { requestId });
const respond = (requestId: string, response = {}) =>
  emit('Network.responseReceived', { requestId, response: { status: 200, headers: {}, ...response } });

function request(url = '/data', event = {}) {
  const requestId = `r${++requests}`;
  const sent = { requestId, loaderId: 'loader', type: 'Fetch', request: { method: 'GET', url } };
  emit('Network.requestWillBeSent', { ...sent, ...event });
  return requestId;
}

function expectExpiryAfter(ms: number, kind: string) {
  pass(ms - 1);
  expect(kinds()).toEqual([kind]);
  pass(1);
  expect(kinds()).toEqual([]);
}

describe('navigations', () => {
  test('one is followed from its request to the end of its load', () => {
    emit('Page.frameRequestedNavigation', { frameId: 'main', disposition: 'currentTab', url: 'http://a.test/' });
    expect(activity.isNavigating).toBe(true);
    emit('Page.frameStartedLoading', { frameId: 'main' });
    pass(3_000);
    expect(activity.isNavigating).toBe(true);
    commit();
    expect([activity.isNavigating, activity.commits, kinds()]).toEqual([false, 1, ['load']]);
    emit('Page.frameStoppedLoading', { frameId: 'main' });
    expect(kinds()).toEqual([]);
  });

  test.each([
    ['currentTab', 'navigation', 700],
    ['newTab', 'window', 2_500],
  ])('one that is asked for in %s and never starts expires', (disposition, kind, ms) => {
    emit('Page.frameRequestedNavigation', { frameId: 'main', disposition, url: 'http://a.test/' });
    expectExpiryAfter(ms, kind);
  });

  test('an address for another program is no navigation', () => {
    emit('Page.frameRequestedNavigation', { frameId: 'main', disposition: 'currentTab', url: 'mailto:a@a.test' });
    expect(kinds()).toEqual([]);
  });

  test('a new document drops the old requests, and its images get a second once it is parsed', () => {
    activity.begin();
    request();
    commit();
    emit('Page.domContentEventFired');
    expectExpiryAfter(1_000, 'load');
  });

  test('a page from the back-forward cache has no load to wait for', () => {
    commit('BackForwardCacheRestore');
    expect([activity.commits, kinds()]).toEqual([1, []]);
  });

  test('a child frame counts only in an action, and until it is removed rather than swapped', () => {
    emit('Page.frameStartedLoading', { frameId: 'advert' });
    expect(kinds()).toEqual([]);
    activity.begin();
    emit('Page.frameStartedLoading', { frameId: 'child' });
    emit('Page.frameDetached', { frameId: 'child', reason: 'swap' });
    expect(kinds()).toEqual(['frame']);
    emit('Page.frameDetached', { frameId: 'child', reason: 'remove' });
    expect(kinds()).toEqual([]);
  });
});

describe('requests', () => {
  test.each(['Network.loadingFinished', 'Network.loadingFailed'])('an action’s request counts until %s', (end) => {
    activity.begin();
    const requestId = request();
    expect(kinds()).toEqual(['request']);
    emit(end, { requestId });
    expect([kinds(), activity.version]).toEqual([[], 2]);
  });

  test('those before and after an action do not count', () => {
    request('/before');
    activity.begin();
    activity.end();
    request('/after');
    expect([kinds(), activity.version]).toEqual([[], 0]);
  });

  test.each([
    ['an image', { type: 'Image' }],
    ['a beacon', { type: 'Ping' }],
    ['a worker’s script', { type: 'Script', loaderId: '' }],
    ['a redirect of an earlier request', { redirectResponse: {} }],
  ])('%s does not count', (_, event) => {
    activity.begin();
    request('/data', event);
    expect(kinds()).toEqual([]);
  });

  test('one that is never answered expires', () => {
    activity.begin();
    request();
    expectExpiryAfter(NAVIGATION_MS, 'request');
  });
});

describe('polling', () => {
  test('the fourth round in one action does not count, whatever its cache-busting number', () => {
    activity.begin();
    for (const time of [100001, 100002, 100003]) {
      const id = request(`/poll?t=${time}`);
      expect(kinds()).toEqual(['request']);
      finish(id);
    }
    request('/poll?t=100004');
    expect(kinds()).toEqual([]);
    activity.begin();
    request('/poll?t=100005');
    expect(kinds()).toEqual(['request']);
  });

  test.each([
    [99, ['request']],
    [100, []],
  ])('a request that repeats between actions and starts %i ms into one leaves %j pending', (ms, pending) => {
    request('/poll');
    request('/poll');
    activity.begin();
    pass(ms);
    request('/poll');
    expect(kinds()).toEqual(pending);
  });

  test('an abandoned request is taken for a long poll', () => {
    activity.begin();
    request('/poll');
    activity.abandonRequests();
    pass(200);
    request('/poll');
    expect(kinds()).toEqual([]);
    request('/other');
    expect(kinds()).toEqual(['request']);
  });
});

describe('streams', () => {
  beforeEach(() => activity.begin());

  test.each([{ mimeType: 'text/event-stream' }, { status: 204 }, { headers: { 'Content-Length': '0' } }])(
    'a response with %j ends at its headers',
    (response) => {
      respond(request(), response);
      expect(kinds()).toEqual([]);
    },
  );

  test('a body that pauses expires', () => {
    respond(request());
    expectExpiryAfter(400, 'request');
  });

  test.each([
    [{}, 1_500],
    [{ 'content-length': '9000000' }, SETTLE_MS],
  ])('a body with headers %j that keeps flowing counts for %i ms', (headers, ms) => {
    const requestId = request();
    respond(requestId, { headers });
    for (let at = 100; at < ms; at += 100) {
      pass(100);
      emit('Network.dataReceived', { requestId });
    }
    expectExpiryAfter(100, 'request');
  });
});

describe('downloads', () => {
  test('one that is expected and never begins expires', () => {
    activity.expectDownload();
    expectExpiryAfter(700, 'download');
  });

  test('one that begins takes the place of the expected one', () => {
    activity.expectDownload();
    activity.downloadBegan('file', 3_000);
    expectExpiryAfter(3_000, 'download');
  });

  test('late word of one that has finished is ignored, until the next action', () => {
    activity.downloadBegan('file', 3_000);
    activity.finish('file');
    activity.expectDownload();
    expect(kinds()).toEqual([]);
    activity.begin();
    activity.expectDownload();
    expect(kinds()).toEqual(['download']);
  });
});

test.each([
  ['a change', 50, () => setTimeout(() => activity.finish('popup'), 50)],
  ['the first expiry', 300, () => activity.expect('child', 'frame', 300)],
  ['the deadline', 1_000, () => {}],
])('next resolves at %s', async (_, ms, arrange) => {
  activity.expect('popup', 'window', 2_000);
  arrange();
  const resolved = vi.fn();
  activity.next(new Deadline(1_000)).then(resolved);
  await vi.advanceTimersByTimeAsync(ms - 1);
  expect(resolved).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(2);
  expect(resolved).toHaveBeenCalled();
});
