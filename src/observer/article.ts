// A page's main content as a tree. The page builds it and the server writes it as Markdown, so that secrets are masked
// before any escaping changes their characters.
import type { Gap } from './gaps.js';
import type { ChildFrame } from './page-protocol.js';

export type InlineMark = 'strong' | 'emphasis' | 'struck' | 'code';
export type PlainKind = 'block' | 'quote' | 'table' | 'row' | 'break' | 'rule' | 'sup' | 'sub' | InlineMark;

/** What an element means, apart from its content. */
export type Meaning =
  | { kind: PlainKind }
  | { kind: 'heading'; rank: number }
  /** A list with a `start` is numbered, counting down if it is reversed. */
  | { kind: 'list'; start?: number; isReversed?: boolean }
  /** An item with a `number` has that one, and the list counts on from it. */
  | { kind: 'item'; number?: number }
  | { kind: 'listing'; language?: string }
  | { kind: 'cell'; isHeader: boolean; columns: number; rows: number }
  | { kind: 'link'; href: string }
  | { kind: 'image'; alt: string; src: string }
  | { kind: 'checkbox'; isChecked: boolean }
  /** `index` is its place in the article's `frames`. The server fills in its content. */
  | { kind: 'frame'; index: number };

export type ArticleElement = Meaning & { children: ArticleNode[] };
export type ArticleNode = string | ArticleElement;

export interface ArticleRequest {
  selector?: string;
  within?: number;
}

export interface Article {
  nodes: ArticleNode[];
  /** The frames among `nodes`. */
  frames: ChildFrame[];
  /** How many elements the request's selector matched. */
  matched: number;
  gaps: Gap[];
}
