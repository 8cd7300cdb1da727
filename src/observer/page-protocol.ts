// The messages between the server and the observer script in a frame.

import type { FailureReport } from '../core/failure.js';
import type { Fingerprint } from '../core/fingerprint.js';
import type { DevError } from './dev-error.js';
import type { FormMessage } from './form-feedback.js';
import type { Gap } from './gaps.js';
import type { Prompt } from './hook/events.js';
import type { ElementFacts } from './model.js';

export interface Point {
  x: number;
  y: number;
}

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Rows are kept under a cap in this order. */
export const Tier = { dialog: 0, inView: 1, fresh: 2, rare: 3, rest: 4 } as const;

export interface FrameRow extends ElementFacts {
  /** Names the element within its document. */
  id: number;
  /** Its place among the frame's items. */
  order: number;
  tier: number;
  /** Another control on the page has its role and name, or it has no name. */
  needsContext?: boolean;
  /** It was not on the page at the last read of the baseline. */
  isNew?: boolean;
  /** The row did not fit under the cap, and is sent only for the delta. */
  isExtra?: boolean;
  /** The heading of the control's card or the question of its dialog, if that changed since the caller saw it. */
  newSubject?: { was: string; now: string };
  /** Where the control can be pressed, so that the parent frames can test whether they cover that point. */
  point?: Point;
}

export interface ChildFrame {
  /** The id of its `iframe` element. */
  id: number;
  order: number;
  name: string;
  /** The visible part of the frame, in the frame's own coordinates. Absent when the frame is out of sight. */
  view?: Box;
  inDialog?: boolean;
  /** The frame is transparent, or where no scrolling reaches it, so its text does not count. */
  isUnseen?: boolean;
}

export interface FrameReadRequest {
  /**
   * The read is kept under `name` with the number `serial`. It is compared with the previous read of that name,
   * provided that the previous read's number was `since`.
   */
  baseline?: { name: string; serial: number; since?: number };
  maxRows: number;
  maxText: number;
  moreOptions?: number;
  within?: number;
  detailed?: boolean;
  detailedUpTo?: number;
  withNews?: boolean;
  /** For a child frame, its `ChildFrame.view` from the parent's read; null when the frame is out of sight. */
  view?: Box | null;
}

export interface FrameChanges {
  gone: number[];
  textAdded: string[];
  textRemoved: string[];
  textPassed: string[];
  unlisted: number;
  focusChanged: boolean;
  scrolled: boolean;
  reordered: boolean;
  restyled: boolean;
}

/** What a document's last input brought, or its loading if it has had no input. */
export interface FrameNews {
  /** These times are in milliseconds since the epoch. */
  loadedAt: number;
  inputAt?: number;
  previousInputAt?: number;
  /** The ids of the controls that came or were renamed. */
  ids: number[];
  messages: string[];
  text: string[];
  textPassed: string[];
}

export interface FrameRead {
  title: string;
  scroll: { position: number; range: number };
  /** Best first. */
  rows: FrameRow[];
  total: number;
  text: string[];
  textLeftOut: number;
  headings: string[];
  overlay?: string;
  devError?: DevError;
  frames: ChildFrame[];
  isParsing: boolean;
  showsSkeleton: boolean;
  changes?: FrameChanges;
  news?: FrameNews;
}

export interface FrameSearch {
  rows: FrameRow[];
  count: number;
  /** Grows with every change to the DOM. */
  mutations: number;
  frames: ChildFrame[];
}

/** Text in page order, with each child frame where it stands. */
export interface FrameText {
  lines: (string | ChildFrame)[];
  gaps: Gap[];
}

export type ReadKind = 'text' | 'links' | 'tables' | 'html';

export type PageSignal =
  | { kind: 'download' }
  | { kind: 'other_program'; url: string }
  | { kind: 'prompt'; prompt: Prompt }
  /** What the page had said since the input, as it left for another. */
  | { kind: 'parting'; messages: FormMessage[] }
  /** The page has warned of something since the input at that time. */
  | { kind: 'warning'; text: string; inputAt: number }
  /** The hook is not running in this document, so its listeners have to be asked of the browser. */
  | { kind: 'no_hook' };

/** The function by which the observer sends a reply that no call waits for. Only its own world has it. */
export const OBSERVER_BINDING = 'jevTell';

/** A method of the observer, and its arguments by position: an array would turn one that was left out into null. */
export type PageCall = [method: string, args: Record<number, unknown>, mayFail?: 'may fail'];

export interface PageReply {
  /** One result for each call, up to the first call that failed. */
  results: { value?: unknown }[];
  failure?: FailureReport;
  /** Some elements may hold closed shadow roots that only the browser can open. */
  hasClosedRootCandidates?: boolean;
  signals?: PageSignal[];
  /** The fingerprints of the sensitive values that have appeared since the last reply. */
  fingerprints?: Fingerprint[];
  /** Whether the page has WebMCP tools. `possible` says only that the browser has WebMCP. */
  toolSign?: 'offered' | 'possible';
}

/** The observer's name in its own world. */
export const OBSERVER_GLOBAL = 'jevObserver';

/** Fields that hold our own words, never the page's, and so are never redacted. */
export const STRUCTURAL_KEYS = new Set([
  'base64',
  'level',
  'role',
  'kind',
  'state',
  'code',
  'next',
  'verdict',
  'inputType',
  'form',
]);
