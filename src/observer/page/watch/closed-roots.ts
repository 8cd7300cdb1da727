// Closed shadow roots that the hook never saw being made: declarative ones, and those from before we attached.
// Only the browser can open them, at a round trip each, so it is asked only about elements that show a sign.
import { tagOf } from '../dom/dom.js';

const MOST_PER_READ = 40;
/** After this many instances of a custom element without a root, the rest are taken to have none. */
const TRIES_PER_TAG = 2;

const considered = new WeakSet<Element>();
const triesByTag = new Map<string, number>();
let candidates: Element[] = [];

/** The element has no children and no set height, yet something gives it a height. */
function hasUnexplainedContent(element: Element): boolean {
  if (!/^(?:div|span|section|p|article|aside|header|footer|main|nav)$/.test(element.localName)) return false;
  const style = getComputedStyle(element);
  const padding = Number.parseFloat(style.paddingTop) + Number.parseFloat(style.paddingBottom);
  const height =
    style.display === 'inline' ? Math.min(element.getBoundingClientRect().width, 20) : element.clientHeight;
  if (height - padding < 8 || /absolute|fixed/.test(style.position) || Number.parseFloat(style.minHeight) > 0)
    return false;
  if (String(element.computedStyleMap().get('height')) !== 'auto') return false;
  return ['::before', '::after'].every((pseudo) => getComputedStyle(element, pseudo).content === 'none');
}

export function noteIfHidingRoot(element: Element): void {
  if (considered.has(element) || candidates.length >= MOST_PER_READ) return;
  considered.add(element);
  const tag = tagOf(element);
  if (!tag.includes('-')) {
    if (hasUnexplainedContent(element)) candidates.push(element);
    return;
  }
  const tries = triesByTag.get(tag) ?? 0;
  if (tries >= TRIES_PER_TAG) {
    considered.delete(element);
    return;
  }
  triesByTag.set(tag, tries + 1);
  candidates.push(element);
}

/** A root was found in `host`, so other elements with its tag name are worth asking about again. */
export function noteFoundRoot(host: Element): void {
  triesByTag.set(host.localName, Number.NEGATIVE_INFINITY);
}

export function hasClosedRootCandidates(): boolean {
  return candidates.length > 0;
}

export function takeClosedRootCandidates(): Element[] {
  const taken = candidates;
  candidates = [];
  return taken;
}
