// Restores a first `go to` step that a file holds only as its `start_url`.

import type { Step } from '../runner/step.js';
import type { Macro } from './file/macro.js';

/** Whether the address is a path, such as "/rewards", which means nothing without a page to start from. */
export function isRelative(address: string): boolean {
  return /^\.{0,2}\/(?![/\\])/.test(address);
}

/**
 * The macro with its `start_url` as its first step, if that is a path, or if the call both gives another start and has
 * that step. The call's start would otherwise replace the step.
 */
export function withOpeningStep(macro: Macro, url: string | undefined, [first]: readonly Step[]): Macro {
  const { start_url: address, steps } = macro;
  if (!address) return macro;
  const isAsked = Boolean(url) && first?.kind === 'op' && first.op.op === 'nav' && first.op.url === address;
  const isSaved = steps[0]?.kind === 'action' && steps[0].op.op === 'nav' && steps[0].op.url === address;
  if (!isRelative(address) && (!isAsked || isSaved)) return macro;
  const opening = { kind: 'action', op: { op: 'nav', url: address }, for: isAsked ? first?.text : undefined } as const;
  return { ...macro, start_url: isRelative(address) ? undefined : address, steps: [opening, ...steps] };
}
