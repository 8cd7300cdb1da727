// Accessible names, over the flattened tree.
import { clip } from '../../../core/text.js';
import type { Role } from '../../model.js';
import { forEachChild, isRendered, isTrue, referencedBy, squeeze, tagOf } from './dom.js';
import { hasInk } from './ink.js';
import type { Control } from './items.js';
import { declaredRole } from './roles.js';

/** Far longer than what a reply shows, so that the server can redact a whole secret before it shortens the text. */
export const LONGEST_TEXT_SENT = 600;

const NAMED_BY_AUTHOR = new Set<Role>([
  'textbox',
  'searchbox',
  'combobox',
  'spinbutton',
  'slider',
  'listbox',
  'scroller',
  'file',
]);
const NO_PART_OF_A_NAME = /^(?:script|style|noscript|template|select|textarea|input|desc|defs)$/;
const CAPTION_TAGS = new Map([
  ['fieldset', 'legend'],
  ['table', 'caption'],
  ['details', 'summary'],
  ['figure', 'figcaption'],
]);
const ARIA_LABELLED_FIELD =
  ':is(input, textarea, [role=combobox], [role=textbox], [role=radiogroup], [aria-haspopup])[aria-labelledby]';
const DEFAULT_CAPTIONS: Record<string, string> = { submit: 'Submit', reset: 'Reset', image: 'Submit' };

let labelsByRoot = new WeakMap<Node, Map<Element, HTMLLabelElement[]>>();
let labelIdsByRoot = new WeakMap<Node, Set<string>>();

export function forgetLabels(): void {
  labelsByRoot = new WeakMap();
  labelIdsByRoot = new WeakMap();
}

/**
 * The element's labels. `element.labels` searches the whole document on each use, so all labels are indexed at once.
 */
export function labelsOf(element: Element): HTMLLabelElement[] {
  const root = element.getRootNode() as ParentNode;
  let labels = labelsByRoot.get(root);
  if (!labels) {
    labels = new Map();
    labelsByRoot.set(root, labels);
    for (const label of root.querySelectorAll('label')) {
      if (label.control) labels.set(label.control, [...(labels.get(label.control) ?? []), label]);
    }
  }
  return labels.get(element) ?? [];
}

/** Whether another element that is a field names this one in `aria-labelledby`. All such ids are indexed at once. */
export function isAriaLabelOfField(element: Element): boolean {
  if (!element.id) return false;
  const root = element.getRootNode() as ParentNode;
  let ids = labelIdsByRoot.get(root);
  if (!ids) {
    const idsOf = (field: Element): string[] =>
      (field.getAttribute('aria-labelledby') ?? '').split(/\s+/).filter((id) => id !== field.id);
    ids = new Set([...root.querySelectorAll(ARIA_LABELLED_FIELD)].flatMap(idsOf));
    labelIdsByRoot.set(root, ids);
  }
  return ids.has(element.id);
}

function generatedText(element: Element, pseudo: string): string {
  // The browser draws no generated content in SVG.
  if (element instanceof SVGElement) return '';
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (!content.endsWith('"') || style.display === 'none') return '';
  // A hidden copy of a link's words, in bold, keeps its width the same when it becomes the current one.
  if (style.visibility !== 'visible' && getComputedStyle(element).visibility === 'visible') return '';
  // The last string is the alternative text, where there is one. Icon fonts use private code points.
  return (/"((?:[^"\\]|\\.)*)"$/.exec(content)?.[1] ?? '').replace(/\\[\da-f]+ ?|\p{Co}/gu, '').replace(/\\(.)/g, '$1');
}

interface NameWalk {
  /** The control that is being named, which adds nothing to its own label. */
  subject: Element;
  /** Collect the text that a sighted reader sees, and ignore what ARIA says. */
  isVisual?: boolean;
  /** The text comes from a hidden element, such as a hidden label, so its hidden children count too. */
  isHidden?: boolean;
  isReferenced?: boolean;
  /** Leave out text of no size or colour. Only a declared control keeps such text, as its name for screen readers. */
  needsInk?: boolean;
}

function authoredName(element: Element, walk: NameWalk): string {
  const sources = walk.isReferenced ? [] : (element.ariaLabelledByElements ?? referencedBy(element, 'aria-labelledby'));
  const referenced = sources.map((source) => {
    const inner = { ...walk, isReferenced: true, isHidden: !isRendered(source) };
    return (
      source.getAttribute('aria-label')?.trim() ||
      (source === element && isChoice(element) ? '' : contentOf(source, inner))
    );
  });
  return squeeze(referenced.join(' ')) || (element.getAttribute('aria-label')?.trim() ?? '');
}

function isChoice(element: Element): boolean {
  return element instanceof HTMLSelectElement || element.getAttribute('role') === 'combobox';
}

function partOf(element: Element, walk: NameWalk): string {
  const tag = tagOf(element);
  // A grid cell that holds a field takes that field's name. In any other name, a nested field is left out.
  const isNamedField = tag === 'input' && declaredRole(walk.subject) === 'gridcell';
  if (element === walk.subject || (NO_PART_OF_A_NAME.test(tag) && !isNamedField)) return ' ';
  if (tag === 'title') return walk.isVisual ? '' : (element.textContent ?? '');
  const { display, visibility } = getComputedStyle(element);
  const isHidden = display === 'none' || visibility !== 'visible' || (!walk.isVisual && isTrue(element, 'aria-hidden'));
  if (isHidden && !walk.isHidden) return '';
  // A submenu or subtree is not part of its item's name.
  if (
    /^(?:menu|group|listbox|tree|tooltip)$/.test(element.getAttribute('role') ?? '') &&
    element.querySelector('[role]')
  )
    return ' ';
  if (tag === 'br') return ' ';
  const authored = walk.isVisual
    ? ''
    : authoredName(element, walk) || (tag === 'img' ? element.getAttribute('alt') : '');
  if (authored) return ` ${authored} `;
  const content = contentOf(element, walk);
  const text = content.trim() || walk.isVisual ? content : (element.getAttribute('title') ?? content);
  return display === 'inline' || display === 'contents' ? text : ` ${text} `;
}

function contentOf(element: Element, walk: NameWalk): string {
  let text = generatedText(element, '::before');
  forEachChild(element, (child) => {
    if (text.length > LONGEST_TEXT_SENT * 8) return;
    if (child instanceof Element) text += partOf(child, walk);
    else if (child.nodeType === Node.TEXT_NODE) text += !walk.needsInk || hasInk(element) ? child.nodeValue : ' ';
  });
  text += generatedText(element, '::after');
  // A sign that CSS draws in a box is its tick, and not its name.
  return element.localName === 'input' && !/[\p{L}\p{N}]/u.test(text) ? '' : text;
}

function tidy(text: string): string {
  return clip(squeeze(text), LONGEST_TEXT_SENT);
}

export function visibleText(element: Element, leaveOut: Element = element): string {
  return tidy(contentOf(element, { subject: leaveOut, isVisual: true, needsInk: true }));
}

export function labelText(element: Element): string {
  const texts = labelsOf(element).map(
    (label) => label.getAttribute('aria-label') ?? contentOf(label, { subject: element, isHidden: !isRendered(label) }),
  );
  return tidy(texts.join(' '));
}

/** The name of a dialog, group or other container. */
export function containerName(element: Element): string {
  // A selector would search the whole subtree, which in a long table costs more than all the rest of a read.
  const captionTag = CAPTION_TAGS.get(element.localName);
  const caption = captionTag && [...element.children].find(({ localName }) => localName === captionTag);
  return tidy(authoredName(element, { subject: element })) || (caption ? visibleText(caption) : '');
}

/** The hidden native select that a widget is drawn in place of. */
export function replacedSelect(element: Element): HTMLSelectElement | undefined {
  let at: Element | null = element;
  for (let depth = 0; at && depth < 4; depth++, at = at.parentElement) {
    const twin = at.previousElementSibling;
    if (twin instanceof HTMLSelectElement) return twin.clientHeight < 3 ? twin : undefined;
  }
  return undefined;
}

/** A widget that replaces a hidden native select goes by that select's label. */
function replacedSelectName(element: Element): string {
  const twin = replacedSelect(element);
  return twin ? labelText(twin) || containerName(twin) : '';
}

export function accessibleName(element: Element, role: Role | undefined = declaredRole(element)): string {
  const walk = { subject: element };
  const attribute = (name: string): string => squeeze(element.getAttribute(name) ?? '');
  const isLabelable = 'labels' in element || tagOf(element).includes('-');
  let name = role === 'combobox' && !(element instanceof HTMLSelectElement) ? replacedSelectName(element) : '';
  name ||= authoredName(element, walk) || (isLabelable ? labelText(element) : '');
  if (!name && element instanceof HTMLInputElement && /^(?:button|submit|reset|image)$/.test(element.type)) {
    name = attribute('alt') || element.value || attribute('title') || (DEFAULT_CAPTIONS[element.type] ?? '');
  }
  if (!name && !(role && NAMED_BY_AUTHOR.has(role)))
    name = attribute('alt') || squeeze(contentOf(element, { ...walk, needsInk: role === 'clickable' }));
  return tidy(
    name ||
      attribute('title') ||
      attribute('placeholder') ||
      attribute('aria-placeholder') ||
      attribute('data-placeholder'),
  );
}

export function nameOf(control: Control): string {
  control.name ??= accessibleName(control.element, control.role);
  return control.name;
}
