// A part of a page to which a search is confined, and the texts that can be asked for in it.

/** What is inside these elements, or with `isOutside` all the rest of the page. */
export interface Scope {
  refs: readonly string[];
  isOutside?: boolean;
}

/** A scope as one frame sees it: the ids of those of its elements that are in the frame. */
export interface FrameScope {
  ids: number[];
  isOutside?: boolean;
}

/** Which texts are wanted. With neither `label` nor `selector`, they are the blocks of text. */
export interface TextQuery {
  /** The values that the page gives under this label. */
  label?: string;
  /** The whole name of the row, card or section that has the label. */
  within?: string;
  /** What each element of this CSS selector shows or holds. */
  selector?: string;
  /** What each element of the scope itself shows or holds. */
  isWhole?: boolean;
  scope?: Scope;
}

export interface FoundText {
  text: string;
  /** The words around it, by which the caller can tell it from another. */
  context?: string;
  /** Only its nearness ties it to the label, or its end is a guess. */
  isUnsure?: boolean;
}
