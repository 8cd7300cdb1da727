// A warning that one step brings up has often gone by the end of the run, so the server is told of it at once.
import { isWarning } from '../../form-feedback.js';
import { closest, matches } from '../dom/dom.js';
import type { TextBlock } from '../dom/items.js';
import { isNotice, lastInput } from '../snapshot/form-feedback.js';
import { signal } from './navigations.js';

/** More new text than this is a new view, whose messages come first or last. */
const MOST_EXAMINED = 40;
const URGENT = '[role=alert], [class*=warn i], [class*=error i], [class*=danger i]';

/** `added` is the text that has come since the last input. */
export function signalWarnings(added: TextBlock[]): void {
  const { at } = lastInput();
  if (window !== top || at === undefined) return;
  const half = MOST_EXAMINED / 2;
  for (const block of new Set([...added.slice(0, half), ...added.slice(-half)])) {
    if (!isNotice(block, true)) continue;
    const isUrgent = closest(block.element, (each) => matches(each, URGENT)) !== undefined;
    if (isWarning(block.text, isUrgent)) signal({ kind: 'warning', text: block.text, inputAt: at });
  }
}
