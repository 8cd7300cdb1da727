// A list on a page, as the steps that work through its rows see it.
import type { Columns, Row } from './model.js';

/** How a step names a list. With no field, it means the page's main list. */
export interface ListQuery {
  /** Words of its caption, its heading or the page's title. */
  name?: string;
  /** Which of the lists that fit is meant, counted from 1; -1 is the last. */
  nth?: number;
  /** The step said "table" or "grid", so one of those is preferred to a list or cards. */
  isTable?: boolean;
  /** The list must have these columns, and only they are read. */
  columns?: readonly string[];
  /** The list that has these words in a row is preferred. */
  having?: string;
}

export interface ListRow {
  cells: Row;
  /** The refs of the elements that make up the row. There are several where a grid pins some of its columns. */
  refs: string[];
  /** The row's place in the whole list, where the page declares it or draws only a part of the list. */
  place?: number;
}

/** The rows that a list draws at one moment. */
export interface ListView {
  columns: Columns;
  rows: ListRow[];
  /** How many rows the page says that the whole list has. */
  total?: number;
  /** The number of the page, or of its first row, where the pager gives one. */
  position?: number;
}

/** What came of asking for more rows. With `more`, the earlier rows may still be drawn beside the new ones. */
export type Advance = { kind: 'page' | 'more' | 'end' } | { kind: 'stuck'; why: string };

/** Follows one list through redraws, reloads and pages. Its methods throw `Failure`. */
export interface ListCursor {
  /** The rows that are drawn now, or undefined if the page does not have the list. It does not wait or scroll. */
  read(): Promise<ListView | undefined>;
  /** Scrolls on, or presses "Load more" or the pager, and waits for the rows that this brings. */
  advance(): Promise<Advance>;
  /** Goes to the list's first row, as far as its pager and its scroll bar allow. */
  rewind(): Promise<void>;
  /** Lets pages that have been read come again, for a list that has gone back by itself. */
  forgetPages(): void;
}
