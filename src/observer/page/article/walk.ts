// Walks the flattened tree into an article. It judges what is visible by the rules of the scan, so that Markdown has
// the same words as any other read.
import type { ArticleNode, Meaning } from '../../article.js';
import type { ChildFrame } from '../../page-protocol.js';
import { forEachChild, parentOf, rememberClosedRoot } from '../dom/dom.js';
import type { Scan } from '../dom/items.js';
import type { Lent } from '../lent.js';
import { type Inherited, inherit, OPAQUE, PAGE } from '../snapshot/inherited.js';
import { layoutOf, sightInSkippable } from '../snapshot/sight.js';
import { TextJudge } from '../snapshot/text-judge.js';
import { areDrawnApart } from '../snapshot/word-gaps.js';
import { formulaOf } from './formula.js';
import type { Scope } from './main-content.js';
import { meaningOf } from './meaning.js';

const UNDRAWN = /^(?:script|style|template|noscript|head|datalist|title|defs|desc|rt|rp)$/;
const INLINE_KINDS = /^(?:link|image|checkbox|strong|emphasis|struck|code|sup|sub)$/;
const WORDED_BUTTON_PLACES = 'h1, h2, h3, h4, h5, h6, [role=heading], th, [role=columnheader], p, dt';

/** A sign beside a heading that only links to that heading. */
function isPermalink(element: Element): boolean {
  return element.matches('a[href^="#"]') && /^\s*[#¶§🔗]\s*$/u.test(element.textContent ?? '');
}

function isControl(element: Element): boolean {
  return element.matches('button') && !element.closest(WORDED_BUTTON_PLACES);
}

/** A flex row makes blocks of what reads as one line, such as an author and a date. */
function isInFlexRow(element: Element): boolean {
  const parent = element.localName === 'p' ? undefined : parentOf(element);
  const style = parent && getComputedStyle(parent);
  return style?.display.endsWith('flex') === true && style.flexDirection === 'row';
}

function isInLine(node: ArticleNode): boolean {
  return typeof node === 'string' || (INLINE_KINDS.test(node.kind) && node.children.every(isInLine));
}

/** A style may strike out an old price or raise its cents, which changes the sense as the tags for that do. */
function styled(children: ArticleNode[], style: CSSStyleDeclaration, meaning: Meaning | undefined): ArticleNode[] {
  if (!children.length || /^(?:struck|sup|sub|table|row|list)$/.test(meaning?.kind ?? '')) return children;
  if (style.textDecorationLine.includes('line-through')) return [{ kind: 'struck', children }];
  return style.verticalAlign === 'super' && children.every(isInLine) ? [{ kind: 'sup', children }] : children;
}

export class ArticleWalk {
  readonly frames: ChildFrame[] = [];
  readonly roots: Element[];
  readonly #roots: Set<Element>;
  readonly #judge = new TextJudge();
  #last: { text: string; holder: Element } | undefined;

  constructor(
    private readonly lent: Lent,
    private readonly scan: Scan,
    private readonly scope: Scope,
  ) {
    this.roots = scope.roots;
    this.#roots = new Set(scope.roots);
  }

  /** The walk starts at the top, since an ancestor of the content may hide it. */
  read(): ArticleNode[] {
    const nodes: ArticleNode[] = [];
    this.#visit(document.documentElement, PAGE, false, nodes);
    return nodes;
  }

  #visit(element: Element, outer: Inherited, isInRoot: boolean, into: ArticleNode[]): void {
    const isRoot = this.#roots.has(element);
    const isWanted = isRoot || isInRoot;
    if (UNDRAWN.test(element.localName)) return;
    const style = getComputedStyle(element);
    if (style.display === 'none') return;
    if (isInRoot && !isRoot && (this.scope.isClutter(element) || isPermalink(element) || isControl(element))) return;
    const here = inherit(element, style, layoutOf(style, style.display), outer);
    const isShown =
      isWanted && style.visibility === 'visible' && !here.collapsed && !here.isParked && !here.isTransparent;
    if (isShown && element.matches('iframe, frame, object, embed')) this.#addFrame(element, into);

    if (element.localName === 'math') {
      if (isShown && this.#judge.isSeen(element.getBoundingClientRect(), here))
        into.push({ kind: 'code', children: [formulaOf(element)] });
      return;
    }

    const meaning = isWanted ? meaningOf(element) : undefined;
    const isLeaf = meaning !== undefined && /^(?:image|checkbox|rule|break)$/.test(meaning.kind);
    if (
      isLeaf &&
      !(isShown && (/rule|break/.test(meaning.kind) || this.#judge.isSeen(element.getBoundingClientRect(), here)))
    )
      return;
    const children = isLeaf ? [] : styled(this.#childrenOf(element, style, here, isWanted, isShown), style, meaning);
    const isInline = /^(?:inline|contents|ruby)/.test(style.display) && !isRoot;
    const nodes = meaning ? [{ ...meaning, children }] : children;
    if (isWanted && !isInline && (!meaning || INLINE_KINDS.test(meaning.kind))) {
      if (!nodes.length) return;
      const gap = /^pre/.test(style.whiteSpace) ? '' : ' ';
      if (!isRoot && isInFlexRow(element) && nodes.every(isInLine)) into.push(gap, ...nodes, gap);
      else into.push({ kind: 'block', children: nodes });
    } else for (const node of nodes) into.push(node);
  }

  #addFrame(element: Element, into: ArticleNode[]): void {
    const region = this.scan.frames.find((each) => each.element === element && !each.isUnseen);
    const frame = region && this.lent.describeFrame(region);
    if (frame) into.push({ kind: 'frame', index: this.frames.push(frame) - 1, children: [] });
  }

  #childrenOf(
    element: Element,
    style: CSSStyleDeclaration,
    here: Inherited,
    isWanted: boolean,
    isShown: boolean,
  ): ArticleNode[] {
    const children: ArticleNode[] = [];
    const skipping = /^(?:inline|table-row|contents)$/.test(style.display) ? 'visible' : style.contentVisibility;
    if (OPAQUE.has(element.localName) || skipping === 'hidden') return children;
    const inner = skipping === 'auto' ? { ...here, sight: sightInSkippable(here.sight) } : here;
    const root = this.lent.shadowOf(element);
    if (root) rememberClosedRoot(root);
    const isFolded = element.matches('details:not([open])');
    forEachChild(element, (child) => {
      if (child instanceof Element) {
        if (!isFolded || child.localName === 'summary') this.#visit(child, inner, isWanted, children);
      } else if (isShown && !isFolded && child instanceof Text) {
        const counts = !/\S/.test(child.data) || this.#judge.counts(child, element, style, inner);
        this.#addText(counts ? child.data : ' ', element, style, children);
      }
    });
    return children;
  }

  #addText(text: string, holder: Element, { whiteSpace }: CSSStyleDeclaration, into: ArticleNode[]): void {
    const last = this.#last;
    if (last && areDrawnApart(last.text, last.holder, text, holder)) into.push(' ');
    this.#last = { text, holder };
    // A line break that is left in the text is one that the page draws.
    into.push(/^(?:pre|break-spaces)/.test(whiteSpace) ? text : text.replace(/\s+/g, ' '));
  }
}
