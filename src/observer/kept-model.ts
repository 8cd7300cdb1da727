// What is asked and answered when the values that a run has set are read again: in a frame, and then across frames.

import type { PageElement } from './model.js';

export interface KeptQuery {
  id: number;
  /** For a box or a switch, the state that it was given. Other values are kept in the page. */
  state?: boolean;
  /** The run may have changed it on purpose, so whatever it holds is the value from here on. */
  adopts?: boolean;
}

export interface KeptReading {
  /** `gone`: it has left the page, cannot be changed any more, or has handed its text on. */
  state: 'holds' | 'lost' | 'gone';
  value?: string;
  /** It is empty, or holds what it held before it was set. */
  isReverted?: boolean;
  /** It is empty, and the page shows some of its text anew, so it may have been taken. */
  isEchoed?: boolean;
  /** Its widget dropped the text and stored nothing. */
  isRefused?: boolean;
  /** The field is under another address, heading or tab than when it was set. */
  isElsewhere?: boolean;
  isFocused?: boolean;
  /** The field that a redraw put in its place. */
  successor?: number;
}

/** What comes next: a press on a control, Enter where the focus is, or the end of the run, perhaps in a search box. */
export interface Departure {
  before: 'press' | 'enter' | 'end' | 'end of search';
  /** The control to be pressed, if it is in this document. */
  pressed?: number;
}

export interface KeptValue extends Omit<KeptQuery, 'id'> {
  element: PageElement;
}

export interface ValueReading extends Omit<KeptReading, 'successor'> {
  /** The ref of the field that a redraw put in its place. */
  successor?: string;
}

/** The focus is to leave its field, as it would for what comes next. `pressed` is a ref. */
export interface FocusMove {
  before: Departure['before'];
  pressed?: string;
}

export interface ValueReadings {
  /** One for each value, in order. */
  readings: ValueReading[];
  /** The same once the focus had left and the page had settled, if it did leave. */
  afterLeaving?: ValueReading[];
}
