// What the server and the page's list reader say to each other. The reader keeps no state that matters: the server
// holds the list's shape and a mark, so a reload or a call that ran out of time loses nothing.
import type { ChildFrame } from './page-protocol.js';

/** What finds a list again after a redraw, or on its next page. */
export interface ListShape {
  kind: 'table' | 'cards';
  /** The tags from the root of the document down to the list. */
  path: string;
  id: string;
  className: string;
  /** Its place among the elements with that path. */
  nth: number;
  /** The names of a table's columns. */
  headers: string[];
  /** For cards: the tags from the list down to the boxes that hold the items, and what marks an item. */
  item?: { steps: string[]; tag: string; token: string; outlines: string[] };
}

export interface PageColumn {
  /** The same for one column on every page. */
  key: string;
  name: string;
  /** Other names that a step may use for it. */
  aliases?: string[];
  /** The page gives it a header, so it counts even while it is empty. */
  isDeclared?: boolean;
  order: number;
}

/** A list that a page has. */
export interface ListOffer {
  shape: ListShape;
  /** Its caption, the words of its id, and the heading before it. */
  names: string[];
  /** The page's title and main heading. */
  pageNames: string[];
  columns: PageColumn[];
  /** The cells of a table's rows that are no records: its footer, and what it says when it is empty. */
  notes: string[][];
  hasUndrawnColumns: boolean;
  drawn: number;
  /** How likely it is to be the page's main list. */
  weight: number;
  /** It has the words that the search gave. */
  hasWords: boolean;
}

/** The last row that was taken. */
export interface Mark {
  index: number;
  id: number;
  hash: number;
  /** The hash of the few rows before it. */
  tailHash: number;
  /** The hash of the first row that was drawn at the time. */
  firstHash: number;
  /** From the top of all that scrolls. */
  top: number;
  height: number;
  place?: number;
}

export interface PullRequest {
  shape: ListShape;
  after?: Mark;
  most: number;
  /** What to do once the drawn rows are taken. `virtual` scrolls only a list that draws a part of its rows. */
  scroll: 'none' | 'virtual' | 'on' | 'end';
  /** Empty rows have been waited for, so those between others are taken as they are. */
  takesEmpty?: boolean;
  withIds?: boolean;
}

export interface PageRow {
  /** In the order of the reply's columns. */
  texts: string[];
  urls?: string[];
  /** What the markup gives as the record's id. */
  key?: string;
  place?: number;
  ids?: number[];
}

export interface Pulled {
  columns: PageColumn[];
  rows: PageRow[];
  mark?: Mark;
  /**
   * Why it stopped. `more`: the batch is full. `idle`: no further row is drawn. `unready`: the next row has no values
   * yet. `lost`: the marked row is gone, and nothing shows which row follows it.
   */
  stop: 'more' | 'idle' | 'unready' | 'lost';
  hasScrolled: boolean;
  /** The list is in something that scrolls. */
  canScroll: boolean;
  isVirtual: boolean;
  /** Why the rows may lack some of their columns. */
  doubt?: string;
}

/** What stands around a list. `Control` is an element's id in the page, and its ref in the server. */
export interface ListState<Control = number> {
  /** A hash of the first and the last rows that are drawn. */
  print: number;
  firstHash: number;
  firstRow?: Control;
  drawn: number;
  /** How many other tables of the document have the same header. */
  twins: number;
  controls: { forward?: Control; more?: Control; back?: Control };
  /** What to choose, where those controls are a dropdown of the pages. */
  options?: { forward?: string; back?: string };
  /** The address that `forward` leads to. */
  forwardUrl?: string;
  /** The page's number, or else the number of its first row. */
  position?: { page: number } | { row: number };
  /** What the pager or the words beside it say of further pages. */
  further?: boolean;
  /** The totals that the page states. A count that equals one of them agrees with the page. */
  totals: number[];
  /** Where they come from: words such as "1–20 of 55", words such as "55 results", or ARIA. */
  totalsFrom: 'range' | 'count' | 'aria';
  isBusy: boolean;
  /** The label of a button such as "Try again" under the list. */
  retry?: string;
  /** Words such as "Something went wrong" where rows should be. */
  fault?: string;
  /** The label of an unknown button that stands where "Load more" would. */
  loneButton?: string;
}

export interface StateRequest {
  shape: ListShape;
  /** The step's word for the rows. */
  noun: string;
  /** The number of the page, as the caller has counted. */
  counted: number;
  /** The id of the `iframe` that holds the list. The state is then that of what stands around the frame. */
  frame?: number;
}

/** Null stands for a list that the document does not have. */
export interface ListReader {
  findLists(request: { words?: string }): { offers: ListOffer[]; frames: ChildFrame[] };
  listState(request: StateRequest): ListState | null;
  pullRows(request: PullRequest): Promise<Pulled | null>;
}
