// What the markup says that a press will do, so that twins with one effect count as one control.
import type { Effect } from '../../model.js';
import { wordsOf } from '../../wording.js';
import { isRendered } from '../dom/dom.js';
import { idOf } from '../dom/registry.js';
import { hasPressListener } from '../watch/hook-link.js';

/** Attributes that only say how a control looks or is found. Any other may change what it does. */
const INERT_ATTRIBUTE = /^(?:id|class|style|title|tabindex|accesskey|rel|href|form|aria-.*|data-(?:testid|v-.*))$/;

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
  return precedes(button, first) ? 'top' : precedes(last, button) ? 'bottom' : undefined;
}

export function effectOf(element: Element, name: string): Effect | undefined {
  const handler = element.getAttribute('onclick');
  // Equal handlers do the same thing, unless they look at the element that they are on.
  const isScripted = handler ? /\b(?:this|event)\b/.test(handler) : hasPressListener(element);
  if (element instanceof HTMLAnchorElement) {
    const address = wordsOf(element.pathname + element.search);
    const isHere = element.href === location.href;
    const namesItsTarget = address.length > 1 && wordsOf(name).every((word) => address.slice(1).includes(word));
    return isHere || (handler && isScripted)
      ? undefined
      : { key: attributesOf(element).join(' '), isScripted, namesItsTarget };
  }
  const { form, type } = element as HTMLButtonElement;
  if (!(form instanceof HTMLFormElement) || !(type === 'submit' || (type === 'button' && handler))) return undefined;
  const key = [idOf(form), type, ...attributesOf(element).filter((each) => !each.startsWith('type='))].join(' ');
  return { key, isScripted, end: endOf(element, form) };
}
