// Small questions about the flattened tree.
import { observer } from './observer.js';

export const TABLE = 'table:not([role=presentation], [role=none]), [role=table], [role=grid], [role=treegrid]';
export const HEADING = 'h1, h2, h3, h4, h5, h6, [role=heading]';
export const HOLDS_NO_ROWS = /^(?:script|style|template|noscript|svg|select|datalist|textarea|iframe|head)$/;

/** The children as they are drawn, with what a slot draws in place of the slot. */
export function childrenOf(element: Element, children: Element[] = []): Element[] {
  const root = observer.shadowOf(element);
  if (root) observer.watch(root);
  observer.forEachChild(element, (child) => {
    if (child instanceof HTMLSlotElement) childrenOf(child, children);
    else if (child instanceof Element) children.push(child);
  });
  return children;
}

/** Visits the elements under `element` in page order, and enters those for which `visit` does not return false. */
export function walk(element: Element, visit: (element: Element) => boolean | undefined): void {
  for (const child of childrenOf(element))
    if (child.localName === 'select') visit(child);
    else if (!HOLDS_NO_ROWS.test(child.localName) && visit(child) !== false) walk(child, visit);
}

/** The outermost elements under `element` that match. Those that match `fence` are not entered. */
export function outermost(element: Element, selector: string, fence?: string): Element[] {
  const found: Element[] = [];
  walk(element, (each) => {
    if (!each.matches(selector)) return !fence || !each.matches(fence);
    found.push(each);
    return false;
  });
  return found;
}

export function ancestorsOf(element: Element): Element[] {
  const ancestors: Element[] = [];
  for (let at = observer.parentOf(element); at; at = observer.parentOf(at))
    if (at.localName !== 'slot') ancestors.push(at);
  return ancestors;
}

export function classOf(element: Element): string {
  return element.getAttribute('class') ?? '';
}

export function numberIn(element: Element, attribute: string): number | undefined {
  const value = Number.parseInt(element.getAttribute(attribute) ?? '', 10);
  return Number.isNaN(value) ? undefined : value;
}

/** The words of a class or an id, as in `product-name` or `productName`. */
export function wordsIn(token: string): string[] {
  return (
    token
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? []
  );
}

export function hashOf(text: string): number {
  let [low, high] = [0x811c9dc5, 5381];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = (Math.imul(high, 33) + text.charCodeAt(at)) | 0;
  }
  return (low >>> 0) + (high >>> 12) * 2 ** 32;
}

/** A function that computes its value again only after the DOM has changed. */
export function untilChange<T>(compute: () => T): () => T {
  let known: { at: number; value: T } | undefined;
  return () => {
    const at = observer.mutationCount();
    if (known?.at !== at) known = { at, value: compute() };
    return known.value;
  };
}
