import { NAVIGATION_MS } from '../../browser/activity.js';
import { settle } from '../../browser/settle.js';
import type { Tab } from '../../browser/tab.js';
import { Deadline } from '../../core/deadline.js';
import { Failure } from '../../core/failure.js';
import { plural } from '../../core/text.js';
import type { Vitals } from '../../observer/page/snapshot/diagnostics.js';
import type { OpContext } from '../op-context.js';

/** What DevTools' Performance panel needs, less the screenshots, which could not be masked. */
const TRACE_CATEGORIES = [
  'devtools.timeline',
  'disabled-by-default-devtools.timeline',
  'disabled-by-default-devtools.timeline.frame',
  'disabled-by-default-devtools.timeline.stack',
  'disabled-by-default-v8.cpu_profiler',
  'blink.user_timing',
  'latencyInfo',
  'loading',
  'v8.execute',
];
const TRACE_BUFFER_KB = 100_000;
/** A task blocks input for as long as it runs past this. */
const LONG_TASK_MS = 50;

function describeVitals({
  largestPaint,
  layoutShift,
  longTasksMs,
  firstByteMs,
  firstPaintMs,
  loadMs,
}: Vitals): string[] {
  const ms = (value: number | undefined): string => (value === undefined ? 'not recorded' : `${Math.round(value)} ms`);
  const blocking = longTasksMs.reduce((sum, each) => sum + each - LONG_TASK_MS, 0);
  return [
    `LCP ${ms(largestPaint?.ms)}${largestPaint ? ` (${largestPaint.element})` : ''}`,
    `CLS ${layoutShift.toFixed(3)}`,
    `${plural(longTasksMs.length, 'long task')}${longTasksMs.length ? `: longest ${ms(Math.max(...longTasksMs))}, blocking ${ms(blocking)}` : ''}`,
    `first byte ${ms(firstByteMs)}, first paint ${ms(firstPaintMs)}, load ${ms(loadMs)}`,
  ];
}

async function traceLoad(tab: Tab, url: string, deadline: Deadline): Promise<object[]> {
  const events: object[] = [];
  tab.cdp.on('Tracing.dataCollected', ({ value }) => {
    for (const event of value) events.push(event);
  });
  const complete = new Promise((resolve) => tab.cdp.on('Tracing.tracingComplete', resolve));
  const traceConfig = {
    includedCategories: TRACE_CATEGORIES,
    excludedCategories: ['*'],
    traceBufferSizeInKb: TRACE_BUFFER_KB,
  };
  await tab.cdp.send('Tracing.start', { traceConfig }, deadline);
  try {
    await tab.action.run(async () => {
      tab.activity.expect(tab.id, 'navigation', NAVIGATION_MS);
      await tab.interruptible(tab.cdp.send('Page.navigate', { url }, deadline.within(NAVIGATION_MS)));
      await settle(tab, deadline);
      await tab.withDocument(deadline, (document) => document.call(deadline, 'nextFrame'));
    });
  } finally {
    tab.cdp.post('Tracing.end');
  }
  await deadline.race(complete, 'collecting the trace');
  return events;
}

/** The page's own figures so far, and the trace of a fresh load. That is made in a spare tab, so the page keeps its state. */
export async function performanceEntries(ctx: OpContext): Promise<string[]> {
  const { tab, deadline, session } = ctx;
  const { files } = ctx.host;
  const vitals = await tab.withDocument(deadline, async (document) => {
    await document.call(deadline, 'nextFrame');
    return document.call(deadline, 'vitals');
  });
  const { browser } = session;
  if (!files || !browser)
    throw new Failure('blocked_by_policy', 'a trace needs a spare tab and a file', 'Inspect it through the server');
  const spare = await browser.openTab(
    { domainPolicy: session.domainPolicy, notify: () => {} },
    tab.contextId,
    deadline,
  );
  try {
    await spare.devtools.emulation.change(tab.devtools.emulation.settings, deadline).catch(() => {});
    const traceEvents = await traceLoad(spare, tab.frames.main.url, deadline);
    const path = await files.saveReport(`trace-${Date.now()}.json`, JSON.stringify({ traceEvents }, concealing(tab)));
    return [...describeVitals(vitals), `trace of a fresh load, for DevTools' Performance panel: ${path}`];
  } finally {
    await browser.release(spare, new Deadline(2_000));
  }
}

/** A trace has each request's address and response headers. */
function concealing(tab: Tab): (key: string, value: unknown) => unknown {
  return (key, value) =>
    key === 'headers' ? [] : typeof value === 'string' && value.length > 3 ? tab.shown(value) : value;
}
