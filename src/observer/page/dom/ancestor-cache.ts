// Caches what elements take from their ancestors. The rows of a list share most ancestors, so each ancestor is examined
// only once per call from the server.
import { parentOf } from './dom.js';

let answers = new Map<object, Map<Element, unknown>>();

/** The page's scripts run between two calls from the server, so a cached answer holds only for one call. */
export function clearAncestorCache(): void {
  answers = new Map();
}

function answersOf<T>(question: object): Map<Element, T> {
  const known = answers.get(question) ?? new Map();
  answers.set(question, known);
  return known;
}

export function oncePerCall<T>(question: (element: Element) => T): (element: Element) => T {
  return (element) => {
    const known = answersOf<T>(question);
    if (!known.has(element)) known.set(element, question(element));
    return known.get(element) as T;
  };
}

/** Makes a function that works a value out from the root down: `step` gets each element and its parent's value. */
export function fromAncestry<T>(
  step: (element: Element, outer: T) => T,
  atRoot: T,
): (element: Element | undefined) => T {
  return (element) => {
    const known = answersOf<T>(step);
    const unknown: Element[] = [];
    let at = element;
    for (; at && !known.has(at); at = parentOf(at)) unknown.push(at);
    let value = at ? (known.get(at) as T) : atRoot;
    for (const each of unknown.reverse()) {
      value = step(each, value);
      known.set(each, value);
    }
    return value;
  };
}
