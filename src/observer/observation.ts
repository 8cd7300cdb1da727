// One read of a page, the delta between two, and what happens beside the page.
import type { DevError } from './dev-error.js';
import type { PageElement } from './model.js';

export interface ElementChange {
  before: PageElement;
  after: PageElement;
}

/** What differs from the previous read on the same baseline. */
export interface Delta {
  added: PageElement[];
  changed: ElementChange[];
  removed: PageElement[];
  textAdded: string[];
  textRemoved: string[];
  /** Text that showed during an action and had gone by its end, such as a brief toast. */
  textPassed: string[];
  /** Controls that came or went beyond the rows listed here. */
  unlisted: number;
  urlChanged: boolean;
  titleChanged: boolean;
  focusChanged: boolean;
  scrolled: boolean;
  /** The same controls or texts now stand in another order. */
  reordered: boolean;
  /** An action changed classes, styles or images. */
  restyled: boolean;
  /** The refs of the rows that earlier replies only counted, as they were behind a dialog. */
  withheld?: string[];
}

/** What the last action brought to the page. */
export interface News {
  /** The first few controls that came, were renamed or are invalid, in page order. */
  elements: PageElement[];
  /** Text that is marked as a message: a new one of any kind, or an error of any age. */
  messages: string[];
  text: string[];
  /** Text that came with the action and has gone again. */
  textPassed: string[];
  /** The warnings that the call's actions brought up, other than those above. The latest comes first. */
  earlier: string[];
}

export interface ScriptDialog {
  type: 'alert' | 'confirm' | 'prompt' | 'beforeunload' | 'auth';
  message: string;
}

export interface Download {
  name: string;
  /** Absolute. Absent where the browser chose the folder. */
  path?: string;
  state: 'in progress' | 'completed' | 'cancelled';
}

export interface TabInfo {
  /** CDP's target id; its first eight characters are printed. */
  id: string;
  index: number;
  url: string;
  title: string;
  current: boolean;
}

/** Something that happened outside the page's content, such as a new tab or a download. */
export type Notice =
  | { kind: 'new_tab'; tab: TabInfo }
  | { kind: 'tab_closed'; tab: TabInfo; returnedTo?: TabInfo }
  | { kind: 'download'; download: Download }
  | { kind: 'blocked'; url: string; reason: string }
  | { kind: 'note'; text: string };

export interface Observation {
  /** Counts the session's reads for the caller. */
  number: number;
  tabId: string;
  url: string;
  title: string;
  scroll: { position: number; range: number };
  /** The rows that fit under the cap, in page order. */
  elements: PageElement[];
  /** All controls on the page, or in the part asked for. */
  total: number;
  /** How many rows were skipped, starting from rank 0. */
  offset: number;
  /** Blocks of visible text: the open dialog's, then from the viewport down. Labels of controls are left out. */
  text: string[];
  /** Characters of text that did not fit. */
  textLeftOut: number;
  headings: string[];
  /** The name of the open in-page dialog or overlay. */
  overlay?: string;
  /** The open script dialog. While it is open the page cannot be read, and `elements` is empty. */
  dialog?: ScriptDialog;
  /** The addresses of the visible frames. */
  frames: string[];
  httpStatus?: number;
  /** The browser's reason, when it shows its own error page. */
  loadError?: string;
  /** The error that stopped the app and left the page empty or stuck. It is for the caller, never for a model. */
  crash?: string;
  devError?: DevError;
  loading: boolean;
  /** A new request of the page's has had no answer yet, or a skeleton holds a place, so more may be drawn. */
  fetching?: boolean;
  /** Absent if the read named no baseline, or was that baseline's first read of the document. */
  delta?: Delta;
  /** The refs of the rows behind the open dialog, which a reply only counts. */
  behind?: string[];
  /** Present if the read asked for it. */
  news?: News;
  /** What the page offers through WebMCP. Only a read for the caller has them, so no model is shown them. */
  tools?: PageTool[];
  /** The tools differ from those that the caller was last shown. */
  toolsChanged?: boolean;
}

/** A tool that a page offers, in short. Its words are the page's. */
export interface PageTool {
  name: string;
  description: string;
  parameters: { name: string; type?: string; options?: string[]; isRequired: boolean }[];
  hasMoreParameters: boolean;
  isReadOnly: boolean;
}

/** The baseline of what the caller has been shown. A ref is checked against its row in the latest such read. */
export const CALLER = 'caller';

export interface ReadRequest {
  /** The name under which this read is kept. The next read with the same name gets a delta against this read. */
  baseline?: string;
  /** Defaults to the configured cap; `Infinity` lists the whole page. */
  maxRows?: number;
  maxText?: number;
  /** How many options of long selects to list in each frame, beyond the first few that every select has. */
  moreOptions?: number;
  offset?: number;
  /** A ref: read only inside that element, or inside its dialog, form or row. */
  within?: string;
  /** Add `row`, `sections` and `hints` to every element. */
  detailed?: boolean;
  /** As `detailed`, in each frame that has at most this many controls. */
  detailedUpTo?: number;
  /** The reply will only count the rows behind an open dialog. The delta that uncovers them then lists them. */
  countsBehind?: boolean;
  /**
   * The reply will show only the news, with at most this many rows. The caller then has no table to apply a delta to, so
   * the baseline is dropped.
   */
  newsRows?: number;
  /** When the call that the news is for began, in milliseconds since 1970. */
  newsSince?: number;
}
