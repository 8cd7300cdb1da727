// How the product's own costs grow: with the page, with the session's age, and with sessions side by side.
import * as product from './contenders/product.mjs';
import { median } from './statistics.mjs';
import { openCounter, timed, workTable } from './tasks.mjs';

const SLOW_PAGE_MS = 1000;
/** A click's cost at some age is the median of this many clicks up to it. */
const CLICK_WINDOW = 11;

async function withProduct(browser, work) {
  const player = await product.start(browser);
  try {
    return await work(player);
  } finally {
    await player.close();
  }
}

async function pageSize({ browser, site }) {
  const measure = (rows) =>
    withProduct(browser, async (player) => {
      await openCounter(player, site);
      const times = await workTable(player, site.table(rows));
      // A check reads the whole page afresh, while any other second read reuses what has not changed.
      const checks = [{ type: 'text_contains', text: `Order ${rows}` }];
      const whole = await timed(() => player.say('browser_assert', { checks }), 'PASS');
      // The click above also pays for Chrome's new layout of the table. This times the delta without it.
      const ops = [{ op: 'click', ref: player.findButton(await player.read(), 'Approve', 4) }];
      await player.say('browser_act', { ops, observe_after: false });
      const delta = await timed(() => player.say('browser_observe', { mode: 'delta' }), 'OK no. 5');
      return { ...times, whole: whole.ms, delta: delta.ms, memory: player.peakMebibytes() };
    });
  const small = await measure(2000);
  const big = await measure(20_000);
  return {
    bigOpen: [big.open, small.open],
    bigRead: [big.read, small.read],
    bigMemory: big.memory && [big.memory, small.memory],
    bigDelta: [big.delta, big.whole],
    bigClick: [big.click, big.whole],
  };
}

const sessionAge = ({ browser, site }) =>
  withProduct(browser, async (player) => {
    const click = await openCounter(player, site);
    const times = [];
    while (times.length < 1005) times.push(await click());
    const around = (nth) => median(times.slice(0, nth + 5).slice(-CLICK_WINDOW));
    return { oldSession: [around(1000), around(10)] };
  });

const sideBySide = ({ browser, site }) =>
  withProduct(browser, async ({ say }) => {
    const sessions = ['a', 'b', 'c', 'd'];
    const open = (session, url, words) => timed(() => say('browser_open', { session, url }), words);
    async function openSlowPages(names) {
      const start = performance.now();
      await Promise.all(
        names.map((name) => open(name, `${site.url}/slow?ms=${SLOW_PAGE_MS}&text=Ready+${name}`, `Ready ${name}`)),
      );
      return performance.now() - start;
    }
    for (const session of sessions) await open(session, `${site.url}/counter.html`, 'Add one');
    const one = await openSlowPages(['a']);
    return { fourSessions: [await openSlowPages(sessions), one] };
  });

/** Each gives, by the id of its row, a figure and the one that it is held against. */
export const GROWTH_TASKS = { 'page-size': pageSize, 'session-age': sessionAge, sessions: sideBySide };
