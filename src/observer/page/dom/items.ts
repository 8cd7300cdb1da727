import type { Role } from '../../model.js';

interface BaseItem {
  element: Element;
  /** Its place in the latest scan. */
  index: number;
  /** Known to lie outside the viewport, so that no one needs to measure it. */
  isFar: boolean;
}

export interface Control extends BaseItem {
  kind: 'control';
  role: Role;
  /** Worked out on first use. */
  name?: string;
  /** Text or a region that stands in for a control. */
  isPlain?: boolean;
}

/** A run of text between block boundaries. `element` is the one that holds its first words. */
export interface TextBlock extends BaseItem {
  kind: 'text';
  text: string;
  /** Whose words they are: the page's, or only those of links, or of another control. */
  owner: 'page' | 'link' | 'control';
  /** 1 to 6 in a heading. */
  level: number;
  /** Its first words. */
  node?: Node;
  /** It stands for an image or a progress bar. */
  isPicture?: boolean;
}

export interface Region extends BaseItem {
  kind: 'frame' | 'dialog';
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
