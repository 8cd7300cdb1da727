import { Signal } from '../../../core/signal.js';
import { parentOf } from '../dom/dom.js';
import { noteAttribute } from './transient-changes.js';

const OPTIONS: MutationObserverInit = { subtree: true, childList: true, attributeOldValue: true, characterData: true };

/** Fires after the DOM has changed. */
export const mutated = new Signal();

const watchedRoots = new WeakSet<Node>();
const shadowRoots = new Set<WeakRef<ShadowRoot>>();
let count = 0;
/** Elements with a change at or below them, and elements whose own attributes changed, since the last scan. */
let touched = new WeakSet<Element>();
let restyled = new WeakSet<Element>();

export function markChanged(element: Element): void {
  count++;
  for (let at: Element | undefined = element; at && !touched.has(at); at = parentOf(at)) touched.add(at);
}

function take(records: MutationRecord[]): void {
  for (const { target, attributeName, oldValue } of records) {
    const element =
      target instanceof Element ? target : target instanceof ShadowRoot ? target.host : target.parentElement;
    if (!element) continue;
    markChanged(element);
    if (!attributeName) continue;
    restyled.add(element);
    noteAttribute(element, attributeName, oldValue ?? '');
  }
  if (records.length) mutated.emit();
}

const observer = new MutationObserver(take);

/** Watching starts with the first scan, so that it costs a loading page nothing. */
export function watch(root: Document | ShadowRoot): void {
  if (watchedRoots.has(root)) return;
  watchedRoots.add(root);
  observer.observe(root, OPTIONS);
  if (root instanceof ShadowRoot) shadowRoots.add(new WeakRef(root));
}

export function watchedShadowRoots(): ShadowRoot[] {
  return [...shadowRoots].flatMap((reference) => {
    const root = reference.deref();
    if (!root) shadowRoots.delete(reference);
    return root?.isConnected ? [root] : [];
  });
}

/** Grows with every change to the DOM. */
export function mutationCount(): number {
  take(observer.takeRecords());
  return count;
}

export interface Changes {
  touched: WeakSet<Element>;
  restyled: WeakSet<Element>;
}

export function takeChanges(): Changes {
  mutationCount();
  const changes = { touched, restyled };
  touched = new WeakSet();
  restyled = new WeakSet();
  return changes;
}
