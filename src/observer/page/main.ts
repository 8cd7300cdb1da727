// The observer's entry point. It runs in each frame's isolated world, before the page's own scripts.
import { Failure, toFailure } from '../../core/failure.js';
import { OBSERVER_BINDING, OBSERVER_GLOBAL, type PageCall, type PageReply, STRUCTURAL_KEYS } from '../page-protocol.js';
import { api, type PageApi } from './api.js';
import { clearAncestorCache } from './dom/ancestor-cache.js';
import { elementOf, idOf } from './dom/registry.js';
import { listenForInput } from './input/hit-target.js';
import { type Lent, lent, type OnDemandApi } from './lent.js';
import { listenForEdits } from './snapshot/row-values.js';
import { echoMasker, takeFingerprints } from './snapshot/sensitive.js';
import { hasClosedRootCandidates, noteFoundRoot, takeClosedRootCandidates } from './watch/closed-roots.js';
import { adopt, listenToHook } from './watch/hook-link.js';
import { listenForNavigations, takeSignals } from './watch/navigations.js';
import { signOfTools } from './watch/page-tools.js';
import { listenForParting } from './watch/parting.js';

function serialize(reply: PageReply): string {
  const mask = echoMasker();
  if (!mask) return JSON.stringify(reply);
  return JSON.stringify({ ...reply, fingerprints: takeFingerprints() }, (key, value) =>
    typeof value === 'string' && !STRUCTURAL_KEYS.has(key) ? mask(value) : value,
  );
}

function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError && error.message.includes('call stack');
}

function nestedTooDeep(): Failure {
  return new Failure(
    'browser_error',
    'the page nests its elements deeper than can be read; the limit is about 1,000 levels',
    'Take a screenshot, or open an address that shows less of it',
  );
}

async function run([method, args, mayFail]: PageCall): Promise<unknown> {
  clearAncestorCache();
  try {
    return await Reflect.apply(api[method as keyof PageApi], undefined, Object.assign([], args));
  } catch (error) {
    if (!mayFail) throw error;
  }
}

/** Runs the calls in order. */
async function call(calls: string): Promise<string> {
  const reply: PageReply = { results: [] };
  try {
    for (const each of JSON.parse(calls) as PageCall[]) reply.results.push({ value: await run(each) });
  } catch (error) {
    reply.failure = (isStackOverflow(error) ? nestedTooDeep() : toFailure(error)).report();
  }
  return serialize({
    ...reply,
    hasClosedRootCandidates: hasClosedRootCandidates(),
    signals: takeSignals(),
    toolSign: signOfTools(),
  });
}

function sendSignals(): void {
  Reflect.get(globalThis, OBSERVER_BINDING)(serialize({ results: [], signals: takeSignals() }));
}

function adoptAll(...nodes: unknown[]): void {
  for (const node of nodes) {
    adopt(node);
    if (node instanceof ShadowRoot) noteFoundRoot(node.host);
  }
}

/** A script that is loaded on demand adds its functions to those that the server can call. */
function extend(make: (lent: Lent) => Partial<OnDemandApi>): void {
  Object.assign(api, make(lent));
}

/** Beside `call` and `extend`, the functions that take or give live nodes. */
const observer = { call, extend, adoptAll, elementOf, idOf, takeClosedRootCandidates };

export type Observer = typeof observer;

if (!(OBSERVER_GLOBAL in globalThis)) {
  Reflect.set(globalThis, OBSERVER_GLOBAL, observer);
  listenToHook();
  listenForInput();
  listenForEdits();
  listenForNavigations();
  listenForParting(sendSignals);
}
