// The items that a scan of the page yields: controls, blocks of text, frames and dialogs.

import type { Role } from '../../model.js';

interface BaseItem {
  element: Element;
  /** The item's index in the latest scan. */
  index: number;
  /** The item is known to lie outside the viewport, so it need not be measured. */
  isFar: boolean;
  /** The item is in a box that waits far beyond the page's edge, as a closed menu may. */
  isAway?: boolean;
}

export interface Control extends BaseItem {
  kind: 'control';
  role: Role;
  /** The accessible name, which `nameOf` computes on first use. */
  name?: string;
  /** Text or a region that stands in for a control. */
  isPlain?: boolean;
}

/** A run of text between block boundaries. `element` is the element that holds its first words. */
export interface TextBlock extends BaseItem {
  kind: 'text';
  text: string;
  /** Who the text belongs to: `link` or `control` if all of it is inside links or another control, and else `page`. */
  owner: 'page' | 'link' | 'control';
  /** The heading level from 1 to 6, or 0 outside a heading. */
  level: number;
  /** The text node that holds the block's first words. */
  node?: Node;
  /** The text describes an image or a progress bar. */
  isPicture?: boolean;
}

export interface Region extends BaseItem {
  kind: 'frame' | 'dialog';
  /** A frame that is transparent or out of sight, so that its text does not count. */
  isUnseen?: boolean;
}

export type Item = Control | TextBlock | Region;

/** Everything that is drawn, in page order. */
export interface Scan {
  items: Item[];
  controls: Control[];
  blocks: TextBlock[];
  headings: TextBlock[];
  frames: Region[];
  dialogs: Region[];
}

export function newControl(element: Element, role: Role): Control {
  return { kind: 'control', element, index: 0, isFar: false, role, name: undefined };
}
