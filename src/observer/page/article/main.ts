// The entry point of the script that reads a page's main content. It is sent to a document when that is first asked for.
import type { Article, ArticleRequest } from '../../article.js';
import { OBSERVER_GLOBAL } from '../../page-protocol.js';
import { clearAncestorCache } from '../dom/ancestor-cache.js';
import type { Lent } from '../lent.js';
import type { Observer } from '../main.js';
import { mainContent } from './main-content.js';
import { ArticleWalk } from './walk.js';

function readArticle(lent: Lent, { selector, within }: ArticleRequest): Article {
  if (document.contentType === 'application/pdf') return { nodes: [], frames: [], matched: 1, gaps: [{ kind: 'pdf' }] };
  clearAncestorCache();
  const scan = lent.scanPage(true);
  const asked = selector
    ? lent.selectAll(selector, 'Correct it, or leave selector out')
    : within === undefined
      ? undefined
      : [lent.elementOf(within)];
  const walk = new ArticleWalk(lent, scan, asked ? { roots: asked, isClutter: () => false } : mainContent(lent, scan));
  return { nodes: walk.read(), frames: walk.frames, matched: asked?.length ?? 1, gaps: lent.undrawnRows(walk.roots) };
}

const observer: Observer = Reflect.get(globalThis, OBSERVER_GLOBAL);
observer.extend((lent) => ({ readArticle: (request) => readArticle(lent, request) }));
