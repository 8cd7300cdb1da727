// Finds the elements of a CSS selector, in the document and in its shadow roots.
import { Failure } from '../../../core/failure.js';
import { quote } from '../../../core/text.js';
import { watchedShadowRoots } from '../watch/mutations.js';

/** `next` is the advice for a selector that is not valid. */
export function selectAll(selector: string, next: string): Element[] {
  try {
    return [document, ...watchedShadowRoots()].flatMap((root) => [...root.querySelectorAll(selector)]);
  } catch {
    throw new Failure('invalid_request', `${quote(selector)} is not a CSS selector`, next);
  }
}
