// What the observer lends to a script that is loaded on demand. Such a script has its own copy of every module that it
// imports, so whatever keeps state, such as the elements' ids, has to come from here.
import type { Article, ArticleRequest } from '../article.js';
import { shadowOf } from './dom/dom.js';
import { elementOf } from './dom/registry.js';
import { describeFrame } from './snapshot/frames.js';
import { scanPage } from './snapshot/scan.js';
import { selectAll } from './snapshot/selected.js';
import { undrawnRows } from './snapshot/undrawn-rows.js';

export const lent = { describeFrame, elementOf, scanPage, selectAll, shadowOf, undrawnRows };

export type Lent = typeof lent;

/** What the server can call in a frame once `FrameDocument.extend` has loaded the script that has it. */
export interface OnDemandApi {
  readArticle(request: ArticleRequest): Article;
}
