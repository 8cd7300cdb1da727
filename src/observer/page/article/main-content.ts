// Tells a page's main content from the navigation and notices around it.
import { closest, parentOf, rememberClosedRoot } from '../dom/dom.js';
import type { Scan } from '../dom/items.js';
import type { Lent } from '../lent.js';

const MAIN = 'main, [role=main]';
const ARTICLE = 'article, [role=article]';
const NAVIGATION =
  'nav, search, [role=navigation], [role=search], [role=menu], [role=menubar], [role=toolbar], [role=tablist], [role=banner], [role=contentinfo]';
const DIALOG = 'dialog, [role=dialog], [role=alertdialog]';
const SURROUNDING = 'header, footer, aside, [role=complementary]';
/** What pages without landmarks call those parts, in an id or a class. */
const CLUTTER_NAME =
  /(?:^|[\s_-])(?:nav|navbar|navigation|menu|sidebar|breadcrumbs?|footer|masthead|cookies?|consent|pagination|pager|toc|share|advert)(?:$|[\s_-])/i;

export interface Scope {
  roots: Element[];
  /** Whether an element inside the roots is left out. */
  isClutter(element: Element): boolean;
}

interface Size {
  characters: number;
  /** Of `characters`, those in blocks that are nothing but links or controls. */
  linked: number;
  hasTitle: boolean;
}

/** How much visible text each element holds. */
function sizesOf({ shadowOf }: Lent, { blocks }: Scan): Map<Element, Size> {
  const sizes = new Map<Element, Size>();
  for (const { element, text, owner, level } of blocks) {
    for (let at: Element | undefined = element; at; at = parentOf(at)) {
      const size = sizes.get(at) ?? { characters: 0, linked: 0, hasTitle: false };
      const root = shadowOf(at);
      if (root) rememberClosedRoot(root);
      size.characters += text.length;
      if (owner !== 'page') size.linked += text.length;
      size.hasTitle ||= level === 1;
      sizes.set(at, size);
    }
  }
  return sizes;
}

export function mainContent(lent: Lent, scan: Scan): Scope {
  const sizes = sizesOf(lent, scan);
  const sizeOf = (element: Element): Size => sizes.get(element) ?? { characters: 0, linked: 0, hasTitle: false };
  const proseOf = (element: Element): number => sizeOf(element).characters - sizeOf(element).linked;
  const outermost = (selector: string): Element[] =>
    [...sizes.keys()].filter(
      (each) => each.matches(selector) && !closest(parentOf(each), (at) => at.matches(selector)),
    );
  const page = document.documentElement;
  const mains = outermost(MAIN);
  // One article among several is an entry of a list, unless it has the page's title.
  const articles = outermost(ARTICLE).filter(
    (each, _, all) => (all.length === 1 || sizeOf(each).hasTitle) && proseOf(each) > proseOf(page) / 2,
  );
  const content = [mains, articles].find((found) => found.length) ?? [page];
  const prose = content.reduce((sum, each) => sum + proseOf(each), 0);
  const characters = content.reduce((sum, each) => sum + sizeOf(each).characters, 0);
  const title = scan.headings.find(({ level }) => level === 1)?.element.closest('h1');
  const isTitleOutside = title && !content.some((each) => sizeOf(each).hasTitle) && proseOf(title) > 0;

  const isClutter = (element: Element): boolean => {
    const size = sizeOf(element);
    if (element.matches(NAVIGATION)) return true;
    if (element.matches(DIALOG)) return proseOf(element) <= prose / 2;
    // A wrapper may be named after what stands beside the content, as in "with-sidebar".
    if (size.hasTitle || (proseOf(element) > prose / 2 && size.characters > characters / 2)) return false;
    // Inside the content, these hold its byline, its notes and its footnotes.
    if (element.matches(SURROUNDING))
      return !isInContent(element) || (element.matches('aside') && isMostlyLinks(size, element));
    if (!element.matches('div, ul, ol, td, section')) return false;
    if (!CLUTTER_NAME.test(`${element.id} ${element.getAttribute('class') ?? ''}`)) return false;
    // A name alone may mislead: a restaurant's menu is content.
    return (
      isMostlyLinks(size, element) ||
      isFloating(element) ||
      (!isInContent(element) && /^footer$/i.test(element.id || element.className))
    );
  };
  return { roots: isTitleOutside ? [title, ...content] : content, isClutter };
}

function isInContent(element: Element): boolean {
  return closest(parentOf(element), (at) => at.matches(`${MAIN}, ${ARTICLE}, section, blockquote`)) !== undefined;
}

function isMostlyLinks({ characters }: Size, element: Element): boolean {
  const links = [...element.querySelectorAll('a[href], button')];
  return links.reduce((sum, link) => sum + (link.textContent?.trim().length ?? 0), 0) > characters / 2;
}

function isFloating(element: Element): boolean {
  return getComputedStyle(element).position === 'fixed';
}
