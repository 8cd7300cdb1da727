import { Failure } from '../../../core/failure.js';

const ids = new WeakMap<Element, number>();
const elements = new Map<number, WeakRef<Element>>();
const collected = new FinalizationRegistry<number>((id) => elements.delete(id));
let lastId = 0;

export function idOf(element: Element): number {
  let id = ids.get(element);
  if (id === undefined) {
    id = ++lastId;
    ids.set(element, id);
    elements.set(id, new WeakRef(element));
    collected.register(element, id);
  }
  return id;
}

export function findElement(id: number): Element | undefined {
  const element = elements.get(id)?.deref();
  return element?.isConnected ? element : undefined;
}

export function elementOf(id: number): Element {
  const element = findElement(id);
  if (element) return element;
  throw new Failure(
    'detached',
    'the element has left the page',
    'Use a ref from the latest table, or name it with target',
  );
}
