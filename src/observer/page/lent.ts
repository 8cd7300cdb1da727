// What the observer lends to a script that is loaded on demand. Such a script has its own copy of every module that it
// imports, so whatever keeps state, such as the elements' ids, has to come from here.
import type { Article, ArticleRequest } from '../article.js';
import type { ListReader } from '../list-protocol.js';
import type { PictureApi } from '../picture-protocol.js';
import { containerName } from './dom/accessible-name.js';
import { closest, contains, focusedElement, forEachChild, isRendered, parentOf, shadowOf } from './dom/dom.js';
import { elementOf, findElement, idOf } from './dom/registry.js';
import { beginInput, expectFrame } from './input/settle.js';
import { isScroller } from './snapshot/clickable.js';
import { describeFrame } from './snapshot/frames.js';
import { boxesOf, clipOf, facesOf } from './snapshot/geometry.js';
import { scanPage } from './snapshot/scan.js';
import { selectAll } from './snapshot/selected.js';
import { isSensitive } from './snapshot/sensitive.js';
import { undrawnRows } from './snapshot/undrawn-rows.js';
import { mutationCount, watch, watchedShadowRoots } from './watch/mutations.js';
import { nextFrame } from './watch/waiting.js';

export const lent = {
  beginInput,
  boxesOf,
  clipOf,
  closest,
  containerName,
  contains,
  describeFrame,
  elementOf,
  expectFrame,
  facesOf,
  findElement,
  focusedElement,
  forEachChild,
  idOf,
  isRendered,
  isScroller,
  isSensitive,
  mutationCount,
  nextFrame,
  parentOf,
  scanPage,
  selectAll,
  shadowOf,
  undrawnRows,
  watch,
  watchedShadowRoots,
};

export type Lent = typeof lent;

/** What the server can call in a frame once `FrameDocument.extend` has loaded the script that has it. */
export interface OnDemandApi extends ListReader, PictureApi {
  readArticle(request: ArticleRequest): Article;
}
