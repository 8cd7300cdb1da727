// What tables and cards have in common.
import type { ListShape, PageColumn } from '../../list-protocol.js';
import { ancestorsOf, childrenOf, classOf } from './tree.js';
import type { Value } from './value.js';

/** One drawn row. It has several elements where a grid pins some of its columns. */
export interface Entry {
  element: Element;
  elements: Element[];
  place?: number;
}

export interface List {
  root: Element;
  shape: ListShape;
  /** The columns that have been met so far, by key. */
  columns: Map<string, PageColumn>;
  entries(): Entry[];
  /** The row's values, by the keys of their columns. */
  read(entry: Entry): Map<string, Value>;
  /** See `ListOffer`. */
  notes(): string[][];
  /** How many rows ARIA says that it has. */
  declaredTotal(): number | undefined;
  /** How many columns ARIA says that it has, if it draws only some of them. */
  undrawnColumns(): number | undefined;
}

export function elementsAt(start: Element, tags: readonly string[]): Element[] {
  return tags.reduce(
    (found, tag) => found.flatMap((each) => childrenOf(each).filter(({ localName }) => localName === tag)),
    [start],
  );
}

export function placeOf(root: Element): Pick<ListShape, 'path' | 'id' | 'className' | 'nth'> {
  const tags = [root, ...ancestorsOf(root)].map(({ localName }) => localName).reverse();
  const nth = elementsAt(document.documentElement, tags.slice(1)).indexOf(root);
  return { path: tags.slice(1).join(' '), id: root.id, className: classOf(root), nth };
}
