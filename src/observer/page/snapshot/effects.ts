// What the markup says that a press will do, so that twins with one effect count as one control.
import type { Effect } from '../../model.js';
import { wordsOf } from '../../wording.js';
import { closest, isRendered, parentOf } from '../dom/dom.js';
import { idOf } from '../dom/registry.js';
import { hasPressListener } from '../watch/hook-link.js';
import { bulkEffectOf } from './bulk-controls.js';
import { isInRow } from './surroundings.js';

/** Attributes that only say how a control looks or is found. Any other may change what it does. */
const INERT_ATTRIBUTE = /^(?:id|class|style|title|tabindex|accesskey|rel|href|form|aria-.*|data-(?:testid|v-.*))$/;
const RECORD_PATH = /\/\d+$/;

function attributesOf(element: Element): string[] {
  const names = element.getAttributeNames().filter((name) => !INERT_ATTRIBUTE.test(name));
  return names.sort().map((name) => `${name}=${element.getAttribute(name)}`);
}

/** Whether the button stands before all the fields of its form, or after them. */
function endOf(button: Element, form: HTMLFormElement): Effect['end'] {
  const FIELD = 'input:not([type=submit], [type=button], [type=reset], [type=image]), select, textarea';
  const fields = [...form.querySelectorAll(FIELD)];
  const [first, last] = [fields.find(isRendered), fields.findLast(isRendered)];
  const precedes = (one: Element, other: Element): boolean =>
    (one.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
  if (!first || !last) return undefined;
  // The line over a table of fields may have a title or a filter before its button.
  const next = fields.find((field) => precedes(button, field) && isRendered(field));
  const isOverTable = button.parentElement?.contains(first) && next?.closest('table')?.contains(button) === false;
  return precedes(button, first) || isOverTable ? 'top' : precedes(last, button) ? 'bottom' : undefined;
}

/** The nearest box that has a name for its id, and that no box beside it is built like, as cards are. */
function regionOf(link: Element): string | undefined {
  const buildOf = (box: Element): string => `${box.localName} ${box.firstElementChild?.localName}`;
  const isRepeated = (box: Element): boolean =>
    [...(box.parentElement?.children ?? [])].some(
      (other) =>
        other !== box &&
        (buildOf(other) === buildOf(box) || (box.classList.length > 0 && other.classList[0] === box.classList[0])),
    );
  const box = closest(parentOf(link), (at) => at.id !== '');
  return box && !/\d/.test(box.id) && !isRepeated(box) ? box.id : undefined;
}

/** Whether the link is a command for the record that the page shows, as `/orders/4/edit` is on `/orders/4`. */
function isForShownRecord(link: HTMLAnchorElement): boolean {
  const { pathname } = location;
  const isBarOfRecord = link.parentElement?.parentElement?.querySelector(':scope > :is(h1, h2)') != null;
  return RECORD_PATH.test(pathname) && link.pathname.startsWith(`${pathname}/`) && isBarOfRecord && !isInRow(link);
}

/** The effect of a control in a record's bar of commands, if the page has that bar over the record and again under it. */
function effectInRepeatedBar(element: Element): Effect | undefined {
  const linksOf = (box: Element): HTMLAnchorElement[] => [...box.querySelectorAll<HTMLAnchorElement>(':scope > a')];
  if (!RECORD_PATH.test(location.pathname)) return undefined;
  const bar = closest(parentOf(element), (at) => linksOf(at).some(isForShownRecord));
  if (!bar?.parentElement) return undefined;
  const contentOf = (box: Element): string => `${box.textContent} ${linksOf(box).map(({ href }) => href)}`;
  const copies = [...bar.parentElement.children].filter((box) => contentOf(box) === contentOf(bar));
  const key = `${idOf(bar.parentElement)} ${contentOf(bar)}`;
  return copies.length === 2 ? { key, end: copies[0] === bar ? 'top' : 'bottom' } : undefined;
}

export function effectOf(element: Element, name: string): Effect | undefined {
  if (element.matches('select, input[type=checkbox]')) return bulkEffectOf(element);
  const handler = element.getAttribute('onclick');
  // Equal handlers do the same thing, unless they look at the element that they are on.
  const isScripted = handler ? /\b(?:this|event)\b/.test(handler) : hasPressListener(element);
  if (element instanceof HTMLAnchorElement) {
    const address = wordsOf(element.pathname + element.search);
    const isHere = element.href === location.href;
    const hasName = address.length > 1 && wordsOf(name).every((word) => address.slice(1).includes(word));
    const namesItsTarget = hasName || isForShownRecord(element);
    return isHere || (handler && isScripted)
      ? undefined
      : {
          key: attributesOf(element).join(' '),
          isScripted,
          namesItsTarget,
          region: isScripted ? undefined : regionOf(element),
        };
  }
  const { form, type } = element as HTMLButtonElement;
  if (!(form instanceof HTMLFormElement) || !(type === 'submit' || (type === 'button' && handler)))
    return effectInRepeatedBar(element);
  const key = [idOf(form), type, ...attributesOf(element).filter((each) => !each.startsWith('type='))].join(' ');
  return { key, isScripted, end: endOf(element, form) };
}
