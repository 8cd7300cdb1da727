// Walks the flattened tree, and lists the controls, text, frames and dialogs that are drawn, in page order.

import { clip } from '../../../core/text.js';
import { LONGEST_TEXT_SENT, labelsOf } from '../dom/accessible-name.js';
import { assignedTo, firstChildOf, isTrue, matches, shadowOf, squeeze, tagOf } from '../dom/dom.js';
import { type Control, type Item, newControl, type TextBlock } from '../dom/items.js';
import { declaredRole, isDialog } from '../dom/roles.js';
import { noteIfHidingRoot } from '../watch/closed-roots.js';
import { type Changes, takeChanges, watch } from '../watch/mutations.js';
import {
  areasOf,
  hiddenInputOf,
  isDelegating,
  isScroller,
  type PressSign,
  pictureWords,
  pressSign,
} from './clickable.js';
import { boxesOf } from './geometry.js';
import { type Inherited, inherit, inside, OPAQUE, PAGE } from './inherited.js';
import { paintedCellsOf } from './painted-grid.js';
import { layoutOf, sightInSkippable } from './sight.js';
import { hasLikeSibling } from './surroundings.js';
import { TextJudge } from './text-judge.js';
import { areDrawnApart } from './word-gaps.js';

const UNDRAWN = new Set([
  'script',
  'style',
  'template',
  'noscript',
  'head',
  'datalist',
  'title',
  'defs',
  'desc',
  'area',
  'rt',
  'rp',
]);
/** However these tags are laid out, their text does not run on into the words beside them. */
const TEXT_BREAKS = new Set(['br', 'li', 'section', 'article', 'aside', 'fieldset']);
const FRAMES = new Set(['iframe', 'frame', 'object', 'embed']);
/** Below this many elements a page is read afresh each time, which is cheap and can miss nothing. */
const BIG_PAGE = 2500;
const LONG_LIST = 24;
const BIG_SUBTREE = 120;
const LONGEST_CLICKABLE_TEXT = 400;
const VIEWPORT_MARGIN_PX = 200;

/** The result of a subtree's last scan. It is reused while the subtree is unchanged and far from the viewport. */
interface Memo {
  items: Item[];
  elements: number;
  width: number;
  height: number;
}

let memos = new WeakMap<Element, Memo>();

class Walk {
  readonly items: Item[] = [];
  elements = 0;
  hasReused = false;
  readonly #changes: Changes = takeChanges();
  readonly #listedInputs = new Set<Element>();
  /** The first item of each fixed box. A fixed box shows wherever its ancestors are, so those are never cached. */
  readonly #pinned = new Set<Item>();
  readonly #viewportHeight = innerHeight;
  #run: TextBlock | undefined;
  readonly #judge = new TextJudge();
  /** The latest piece of text, and the element that holds it. */
  #lastText = '';
  #lastHolder: Element | undefined;

  visit(element: Element, outer: Inherited, isInLongList: boolean): void {
    const isStale = outer.isStale || this.#changes.restyled.has(element);
    if (!isStale && this.#reuse(element)) return;
    const [start, elementsBefore, displacedBefore] = [this.items.length, this.elements++, this.#judge.displaced];
    const isBlock = this.#read(element, isStale === outer.isStale ? outer : { ...outer, isStale });
    const elements = this.elements - elementsBefore;
    if (!isBlock || this.#judge.displaced > displacedBefore || (!isInLongList && elements < BIG_SUBTREE)) {
      memos.delete(element);
      return;
    }
    const box = element.getBoundingClientRect();
    const items = this.items.slice(start);
    // A box of no height says nothing of where its content is drawn.
    if (box.height === 0 || items.some((item) => item.kind === 'dialog' || this.#pinned.has(item))) {
      memos.delete(element);
      return;
    }
    memos.set(element, { items, elements, width: box.width, height: box.height });
    if (this.#isFarFromViewport(box)) for (const item of items) item.isFar = true;
  }

  endRun(): void {
    const run = this.#run;
    this.#run = undefined;
    if (run) run.text = squeeze(run.text);
  }

  #isFarFromViewport({ top, bottom }: DOMRect): boolean {
    return bottom < -VIEWPORT_MARGIN_PX || top > this.#viewportHeight + VIEWPORT_MARGIN_PX;
  }

  #reuse(element: Element): boolean {
    const memo = memos.get(element);
    if (!memo || this.#changes.touched.has(element)) return false;
    const box = element.getBoundingClientRect();
    if (
      !this.#isFarFromViewport(box) ||
      Math.abs(box.height - memo.height) > 1 ||
      Math.abs(box.width - memo.width) > 40
    )
      return false;
    this.endRun();
    this.elements += memo.elements;
    this.hasReused = true;
    for (const item of memo.items) {
      item.isFar = true;
      this.items.push(item);
    }
    return true;
  }

  #addText(text: string, element: Element, { owner, level }: Inherited, node?: Node): void {
    const isBlank = !/\S/.test(text);
    if (this.#run) {
      const isApart = areDrawnApart(this.#lastText, this.#lastHolder ?? element, text, element);
      this.#run.text += isApart ? ` ${text}` : text;
      if (owner === 'page' && !isBlank) this.#run.owner = owner;
    } else if (!isBlank) {
      this.#run = { kind: 'text', element, index: 0, isFar: false, text, owner, level, node };
      this.items.push(this.#run);
    }
    this.#lastText = text;
    this.#lastHolder = element;
  }

  #addPicture(element: Element, tag: string, inner: Inherited): void {
    const words = pictureWords(element, tag);
    if (!words || !this.#judge.isSeen(element.getBoundingClientRect(), inner)) return;
    const text = `[${clip(words, LONGEST_TEXT_SENT)}]`;
    this.items.push({ kind: 'text', element, index: 0, isFar: false, text, owner: 'page', level: 0, isPicture: true });
  }

  /** Returns whether the element is a block of its own. */
  #read(element: Element, outer: Inherited): boolean {
    const tag = tagOf(element);
    if (UNDRAWN.has(tag) || (outer.inControl && isBareShape(element))) return false;
    const style = getComputedStyle(element);
    const display = style.display;
    if (display === 'none') return false;
    const layout = layoutOf(style, display);
    const isInline = display.startsWith('inline') || display === 'contents' || display === 'ruby';
    const here = inherit(element, style, layout, outer);
    const isShown = style.visibility === 'visible' && !here.collapsed && !here.isParked;
    const isFadedOut = here.isTransparent && style.pointerEvents === 'none' && !isStyledInput(element, outer);
    const isUsable = isShown && !here.isInert && !isFadedOut;
    const declared = isUsable ? this.#declaredControl(element, tag) : undefined;
    const breaksText = !isInline || TEXT_BREAKS.has(tag) || (declared !== undefined && declared.role !== 'link');
    if (breaksText) this.endRun();
    else if (this.#run && display !== 'inline' && display !== 'contents') this.#run.text += ' ';

    const start = this.items.length;
    if (isShown && FRAMES.has(tag)) {
      const isUnseen = here.isTransparent || !this.#judge.isSeen(element.getBoundingClientRect(), here);
      this.items.push({ kind: 'frame', element, index: 0, isFar: false, isUnseen });
    }
    if (isShown && isDialog(element)) this.items.push({ kind: 'dialog', element, index: 0, isFar: false });
    const scrolls = isUsable && !declared && !isInline && isScroller(element, style);
    const sign = isUsable && !declared && !scrolls ? pressSign(element, tag, here, outer) : undefined;
    const delegates = sign !== undefined && isDelegating(element, tag, sign);
    const control = declared ?? (scrolls ? newControl(element, 'scroller') : undefined);
    if (control) this.items.push(control);

    const inner = inside(element, tag, control, here, outer, delegates);
    const showsText = isShown && !here.isTransparent;
    if (control?.role === 'button' && tag === 'input' && showsText && this.#judge.namesSeenControl(inner))
      this.#addText((element as HTMLInputElement).value, element, inner);
    if (isUsable && tag === 'img') this.items.push(...areasOf(element).map((area) => newControl(area, 'link')));
    if (isUsable && showsText && tag === 'canvas') this.items.push(...paintedCellsOf(element));
    // Most cells of a big table have no attributes, and so cannot be pictures.
    if (showsText && inner.owner === 'page' && element.hasAttributes()) this.#addPicture(element, tag, inner);
    // The property does not apply to a run of text or to the rows of a table.
    const skipping = display === 'inline' || display === 'table-row' ? 'visible' : style.contentVisibility;
    const forChildren = skipping === 'auto' ? { ...inner, sight: sightInSkippable(inner.sight) } : inner;
    if (!OPAQUE.has(tag) && (skipping !== 'hidden' || display === 'contents'))
      this.#readChildren(element, tag, style, forChildren, showsText);
    if (breaksText) this.endRun();
    if (sign && !delegates) this.#addClickable(element, sign, start);
    if (this.items.length > start && layout.position === 'absolute' && isFarBeyondPage(element))
      for (const item of this.items.slice(start)) item.isAway = true;
    if (!isInline && this.items.length > start && layout.position === 'fixed')
      this.#pinned.add(this.items[start] as Item);
    return !isInline;
  }

  #declaredControl(element: Element, tag: string): Control | undefined {
    const input = tag === 'label' ? hiddenInputOf(element as HTMLLabelElement) : undefined;
    if (input && !this.#listedInputs.has(input)) {
      this.#listedInputs.add(input);
      return newControl(input, declaredRole(input) ?? 'checkbox');
    }
    const role = declaredRole(element, tag);
    // A widget may keep a hidden native field for its form's sake. A person operates the widget, so the field is
    // skipped.
    const isTwin =
      role &&
      (isTrue(element, 'aria-hidden') || (tag === 'select' && isInHiddenSpeck(element))) &&
      element.getAttribute('tabindex') === '-1' &&
      (element.clientHeight < 30 || (tag === 'textarea' && element.hasAttribute('readonly'))) &&
      !/^(?:button|link)$/.test(role);
    return role && !isTwin ? newControl(element, role) : undefined;
  }

  #readChildren(element: Element, tag: string, style: CSSStyleDeclaration, inner: Inherited, showsText: boolean): void {
    const root = shadowOf(element);
    if (root) watch(root);
    else if (!element.firstChild || tag.includes('-')) noteIfHidingRoot(element);
    const isFolded = tag === 'details' && !element.hasAttribute('open');
    const isLongList = element.childElementCount >= LONG_LIST;
    // A plain loop, since a callback at each level would overflow the stack on a deep page.
    const assigned = assignedTo(element);
    let child = assigned ? assigned.shift() : firstChildOf(element);
    for (; child; child = assigned ? assigned.shift() : child.nextSibling) {
      if (child instanceof Element) {
        if (!isFolded || child.localName === 'summary') this.visit(child, inner, isLongList);
      } else if (showsText && !isFolded && child.nodeType === Node.TEXT_NODE) {
        const text = child.nodeValue ?? '';
        const counts = !/\S/.test(text) || this.#judge.counts(child, element, style, inner);
        this.#addText(counts ? text : ' ', element, inner, child);
      }
    }
  }

  /**
   * Lists the element as clickable once its content is known, unless it only wraps other controls or fills much of the
   * page.
   */
  #addClickable(element: Element, sign: PressSign, start: number): void {
    if (this.items.length - start > 40) return;
    const content = this.items.slice(start);
    const ownText = content.filter((item): item is TextBlock => item.kind === 'text' && item.owner === 'page');
    const holdsControls = content.some((item) => item.kind !== 'text');
    const holdsDeclared = content.some((item) => item.kind === 'control' && item.role !== 'clickable');
    if (holdsControls && (!/cursor|listener/.test(sign) || !ownText.length)) return;
    if (ownText.reduce((sum, { text }) => sum + text.length, 0) > LONGEST_CLICKABLE_TEXT) return;
    const [{ width = 0, height = 0 } = {}] = boxesOf(element);
    if (
      width < 2 ||
      height < 2 ||
      ((sign !== 'cursor' || holdsControls) && width * height > innerWidth * innerHeight * 0.4)
    )
      return;
    if (
      holdsControls &&
      sign === 'listener' &&
      (height > 120 || content.some(isField) || (!isListed(element) && (holdsDeclared || content.some(isWideControl))))
    )
      return;
    this.items.splice(start, 0, newControl(element, 'clickable'));
    // A short label shows in the control's row, so it is dropped from the page's text. Longer text shows in both.
    const [only] = ownText;
    const isLabel = only && ownText.length === 1 && only.text.length < 80 && only !== this.#run;
    if (isLabel && (sign === 'cursor' || only.element.localName !== 'p')) only.owner = 'link';
  }
}

/**
 * Whether the element is a row of a list. Any other box that holds controls and has a listener is seldom a control
 * itself.
 */
function isListed(element: Element): boolean {
  return (
    matches(element, 'tr, li, [role=row], [role=listitem]') || (element.classList.length > 0 && hasLikeSibling(element))
  );
}

/** A stroke of an icon, which adds nothing to the control that it is drawn on. */
function isBareShape(element: Element): boolean {
  return element instanceof SVGGeometryElement && !element.firstChild && !element.hasAttribute('role');
}

function isFarBeyondPage(element: Element): boolean {
  const { right, bottom } = element.getBoundingClientRect();
  return right + scrollX < -innerWidth || bottom + scrollY < -innerHeight;
}

/** Whether the element is in a box that is hidden from both the eye and screen readers. */
function isInHiddenSpeck(element: Element): boolean {
  const box = element.closest('[aria-hidden=true]');
  return box !== null && box.clientWidth < 3;
}

/** Whether this is the real, transparent input under a drawn control, and not a field of a panel that has faded out. */
function isStyledInput(element: Element, outer: Inherited): boolean {
  if (element.localName !== 'input') return false;
  return !outer.isTransparent || labelsOf(element).some((label) => label.checkVisibility({ opacityProperty: true }));
}

/** Whether the item is a control that is wider than the icon buttons that a row may have. */
function isWideControl({ kind, element }: Item): boolean {
  return kind === 'control' && element.clientWidth > (element.parentElement?.clientWidth ?? 0) / 2;
}

function isField(item: Item): boolean {
  return item.kind === 'control' && /box$/.test(item.role) && item.role !== 'checkbox';
}

/** On a big page, parts that are unchanged and out of sight are not read again, unless `whole`. */
export function walkPage(whole: boolean): Pick<Walk, 'items' | 'hasReused'> {
  if (whole) memos = new WeakMap();
  const walk = new Walk();
  if (document.documentElement) walk.visit(document.documentElement, PAGE, false);
  walk.endRun();
  if (walk.elements < BIG_PAGE) memos = new WeakMap();
  return walk;
}
