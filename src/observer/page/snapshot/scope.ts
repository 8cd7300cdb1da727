import type { FrameScope } from '../../scope.js';
import { closest } from '../dom/dom.js';
import { elementOf } from '../dom/registry.js';

/** A test of whether an element is in the scope. Throws `detached` if the scope's own elements have left the page. */
export function scopeTest(scope: FrameScope | undefined): (element: Element) => boolean {
  if (!scope) return () => true;
  const roots = new Set(scope.ids.map((id) => elementOf(id)));
  return (element) => (closest(element, (at) => roots.has(at)) === undefined) === (scope.isOutside === true);
}
