// The observer's entry point. It runs in each frame's isolated world, before the page's own scripts.
import { toFailure } from '../../core/failure.js';
import { OBSERVER_GLOBAL, type PageReply, STRUCTURAL_KEYS } from '../page-protocol.js';
import { api, type PageApi } from './api.js';
import { listenForDepartures, takeSignals } from './departures.js';
import { adopt, listenToHook } from './hook-link.js';
import { elementOf, idOf } from './registry.js';
import { echoMasker, takeFingerprints } from './sensitive.js';
import { hasSuspects, noteFoundRoot, takeSuspects } from './suspects.js';
import { listenForInput } from './trap.js';

function serialize(reply: PageReply): string {
  const mask = echoMasker();
  if (!mask) return JSON.stringify(reply);
  return JSON.stringify({ ...reply, fingerprints: takeFingerprints() }, (key, value) =>
    typeof value === 'string' && !STRUCTURAL_KEYS.has(key) ? mask(value) : value,
  );
}

async function call(method: keyof PageApi, args: string): Promise<string> {
  try {
    // The arguments come keyed by position, since an array would turn one that was left out into null.
    const value = await Reflect.apply(api[method], undefined, Object.assign([], JSON.parse(args)));
    return serialize({ value, hasSuspects: hasSuspects(), signals: takeSignals() });
  } catch (error) {
    return serialize({ failure: toFailure(error).report() });
  }
}

function adoptAll(...nodes: unknown[]): void {
  for (const node of nodes) {
    adopt(node);
    if (node instanceof ShadowRoot) noteFoundRoot(node.host);
  }
}

/** Beside `call`, the functions that take or give live nodes. */
const observer = { call, adoptAll, elementOf, idOf, takeSuspects };

export type Observer = typeof observer;

if (!(OBSERVER_GLOBAL in globalThis)) {
  Reflect.set(globalThis, OBSERVER_GLOBAL, observer);
  listenToHook();
  listenForInput();
  listenForDepartures();
}
