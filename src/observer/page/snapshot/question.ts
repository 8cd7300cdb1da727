// Reads what a button answers: the text of its dialog, or the text that leads up to it in the page.

import type { PageBeforePress, Question } from '../../question.js';
import { closest, contains, forEachChild, isRendered, matches, parentOf, squeeze } from '../dom/dom.js';
import { elementOf } from '../dom/registry.js';
import { isDialog } from '../dom/roles.js';
import { formOf } from './element-state.js';
import { isSensitive } from './sensitive.js';
import { signsOf } from './signs.js';

const BUTTON = 'button, [role=button], input:is([type=submit], [type=button], [type=image], [type=reset])';
const FIELD = 'input:not([type=hidden]), select, textarea, [role=textbox], [role=combobox]';
const HEADING = 'h1, h2, h3, h4, h5, h6, [role=heading], legend:only-of-type:is(fieldset:only-of-type > *)';
const CARD_FIELD = /cc-?num|card.?(?:number|no\b)/i;
const QUESTION_MARK = /[?？؟]/;
const MOST_LINES = 60;
const MOST_NEIGHBOURS = 500;
/** A larger part of the page is no one question, and would take long to read before each press. */
const MOST_ELEMENTS = 3_000;

type Part = { kind: 'text' | 'heading' | 'label'; text: string } | { kind: 'button' | 'field'; element: Element };

/** What is drawn in `root`, in order. A block's text is one part, whatever inline markup it has. */
function partsOf(root: Element): Part[] {
  const parts: Part[] = [];
  let line: { kind: 'text' | 'heading' | 'label'; text: string } | undefined;
  const visit = (node: Node, kind: 'text' | 'heading' | 'label'): void => {
    if (node instanceof Text) {
      if (line?.kind === kind) line.text += node.data;
      else if (node.data.trim()) {
        line = { kind, text: node.data };
        parts.push(line);
      }
      return;
    }
    if (!(node instanceof Element) || !isRendered(node)) return;
    const control = matches(node, BUTTON) ? 'button' : matches(node, FIELD) ? 'field' : undefined;
    const isBlock = control || matches(node, 'br') || !/^(?:inline|contents)$/.test(getComputedStyle(node).display);
    if (isBlock) line = undefined;
    if (control) parts.push({ kind: control, element: node });
    else {
      const inner = matches(node, HEADING) ? 'heading' : matches(node, 'label, legend') ? 'label' : kind;
      forEachChild(node, (child) => visit(child, inner));
    }
    if (isBlock) line = undefined;
  };
  visit(root, 'text');
  return parts;
}

function textsOf(parts: Part[], ...kinds: Part['kind'][]): string[] {
  return parts.flatMap((part) => ('text' in part && kinds.includes(part.kind) ? squeeze(part.text) : []));
}

function describe(place: Question['place'], title: string | undefined, parts: Part[]): Question {
  const fields = parts.flatMap((part) => (part.kind === 'field' ? part.element : []));
  const signs = fields.flatMap((field) =>
    ['autocomplete', 'name', 'id', 'aria-label'].map((name) => field.getAttribute(name)),
  );
  return {
    place,
    title,
    lines: textsOf(parts, 'text', 'heading')
      .filter((text) => text !== title)
      .slice(0, MOST_LINES),
    buttons: parts.filter(({ kind }) => kind === 'button').length,
    fields: fields.length,
    takesCard: CARD_FIELD.test([...signs, ...textsOf(parts, 'label')].join(' ')),
  };
}

/** The parts of `scope` that lead up to the button. Text before another form's button belongs to that button. */
function leadingUpTo(button: Element, scope: Element): { parts: Part[]; isWhole: boolean } {
  const form = formOf(button);
  const parts = partsOf(scope);
  const at = parts.findIndex((part) => 'element' in part && contains(part.element, button));
  const before = at < 0 ? parts : parts.slice(0, at);
  const lastText = before.findLastIndex((part) => part.kind !== 'button');
  const start = before
    .slice(0, Math.max(0, lastText))
    .findLastIndex((part) => part.kind === 'button' && !(form && formOf(part.element) === form));
  return { parts: before.slice(start + 1), isWhole: start >= 0 };
}

function questionInPage(button: Element): Question {
  let parts: Part[] = [];
  const form = closest(button, (at) => matches(at, 'form'));
  for (let scope = form ?? parentOf(button); scope; scope = parentOf(scope)) {
    if (scope.getElementsByTagName('*').length > MOST_ELEMENTS) break;
    const found = leadingUpTo(button, scope);
    parts = found.parts;
    if (
      found.isWhole ||
      parts.some((part) => part.kind === 'heading' || (part.kind === 'text' && QUESTION_MARK.test(part.text)))
    )
      break;
  }
  return describe('page', form?.ariaLabel || textsOf(parts, 'heading').at(-1), parts);
}

function questionAround(button: Element): Question {
  const dialog = closest(button, isDialog);
  if (!dialog) return questionInPage(button);
  const parts = partsOf(dialog);
  const title = dialog.ariaLabelledByElements?.[0]?.textContent ?? textsOf(parts, 'heading')[0] ?? dialog.ariaLabel;
  return describe('dialog', title ? squeeze(title) : undefined, parts);
}

function choiceBefore(button: Element): string | undefined {
  for (const start of [button, parentOf(button)]) {
    let before = start?.previousElementSibling;
    while (before && !before.checkVisibility()) before = before.previousElementSibling;
    if (!before) continue;
    const [only, other] = matches(before, FIELD) ? [before] : before.querySelectorAll(`${FIELD}, ${BUTTON}`);
    return only instanceof HTMLSelectElement && !other ? only.selectedOptions[0]?.label : undefined;
  }
  return undefined;
}

export function questionAnswered(id: number): Question {
  const button = elementOf(id);
  const icons = [...button.children].filter((part) => !part.textContent.trim()).flatMap(signsOf);
  return { ...questionAround(button), icons, choice: choiceBefore(button) };
}

function neighboursOf(control: Element): string[] {
  const neighbours: Element[] = [];
  for (let at: Element | undefined = control; at; at = parentOf(at)) {
    const { localName } = at;
    neighbours.push(
      ...[...(at.parentElement?.children ?? [])].filter((other) => other !== at && other.localName === localName),
    );
  }
  return neighbours
    .slice(0, MOST_NEIGHBOURS)
    .flatMap((other) => textsOf(partsOf(other), 'text', 'heading', 'label')[0] ?? []);
}

export function pageBeforePress(id: number): PageBeforePress {
  const texts = partsOf(document.documentElement).map((part) => {
    if ('text' in part) return part.text;
    if (part.kind === 'button') return part.element.textContent;
    return part.element instanceof HTMLInputElement && !isSensitive(part.element) ? part.element.value : '';
  });
  return { text: squeeze([document.title, ...texts].join(' ')), neighbours: neighboursOf(elementOf(id)) };
}
