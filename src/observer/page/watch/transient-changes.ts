// What an action did that comparing two reads would miss: words that came and went, and changes of look.
import { clip } from '../../../core/text.js';
import { actionPhase } from './action-phase.js';

const MOST_KEPT = 100;
const LOOK_ATTRIBUTE = /^(?:class|style|src|data-state|data-theme)$/;

let inputs = 0;
let transientText = new Set<string>();
let looksBefore = new Map<Element, Map<string, string>>();

export function countInput(): void {
  inputs++;
}

/** Grows with every input to this document. */
export function inputCount(): number {
  return inputs;
}

export function noteTransientText(text: string): void {
  if (actionPhase() === 'input' && transientText.size < MOST_KEPT) transientText.add(clip(text, 600));
}

export function noteAttribute(element: Element, name: string, before: string): void {
  if (actionPhase() !== 'input' || looksBefore.size >= MOST_KEPT || !LOOK_ATTRIBUTE.test(name)) return;
  const attributes = looksBefore.get(element) ?? new Map<string, string>();
  if (!attributes.has(name)) looksBefore.set(element, attributes.set(name, before));
}

export interface TransientChanges {
  transientText: string[];
  restyled: boolean;
}

export function transientChanges(): TransientChanges {
  const restyled = [...looksBefore].some(
    ([element, attributes]) =>
      element.isConnected && [...attributes].some(([name, before]) => (element.getAttribute(name) ?? '') !== before),
  );
  return { transientText: [...transientText], restyled };
}

export function forgetTransientChanges(): void {
  transientText = new Set();
  looksBefore = new Map();
}
