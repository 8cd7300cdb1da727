// Where a dropdown shows what has been chosen: as its value, as a chip in its box, or in the page beside it.
import { bare, fold, hasWords } from '../../../wording.js';
import { visibleText } from '../../dom/accessible-name.js';
import { closest, contains, isRendered, matches, parentOf, squeeze } from '../../dom/dom.js';
import { elementOf, findElement } from '../../dom/registry.js';
import { declaredRole, isTextInput } from '../../dom/roles.js';
import { checkedOf, rawValueOf } from '../../snapshot/element-state.js';
import { wrapperOf } from '../../snapshot/geometry.js';
import { LIST, listsNamedBy, popupOf } from './popup.js';

const REMOVER = 'button, [role=button], svg, i, [aria-label]';
const CROSS = /^[×✕✖⨯]|[×✕✖⨯]$/g;
const NO_CHOICE = `${LIST}, [role=option], [role=alert], [role=status], [aria-live], label, legend`;
const FIELD = 'input:not([type=hidden]), select, textarea, [role=combobox]';
const LEVELS_AROUND = 3;

/** The control and the boxes around it, up to the first that holds another field. */
function boxesAround(control: Element): Element[] {
  const boxes = [control];
  const popup = popupOf(control);
  const isOther = (field: Element): boolean =>
    !contains(control, field) && !contains(field, control) && !(popup && contains(popup, field)) && isRendered(field);
  for (let at = parentOf(control); at && boxes.length <= LEVELS_AROUND; at = parentOf(at)) {
    if (matches(at, 'body, main, form') || [...at.querySelectorAll(FIELD)].some(isOther)) break;
    boxes.push(at);
  }
  return boxes;
}

/** The elements around the control that hold words of their own, apart from its list and its label. */
function wordHoldersAround(control: Element): Element[] {
  const area = boxesAround(control).at(-1) ?? control;
  const lists = [popupOf(control), ...listsNamedBy(control, control)];
  const isLeftOut = (at: Element): boolean => !contains(at, control) && (matches(at, NO_CHOICE) || lists.includes(at));
  return [...area.querySelectorAll('*')].filter(
    (element) => ownWords(element) !== '' && isRendered(element) && !closest(element, isLeftOut),
  );
}

function ownWords({ childNodes }: Element): string {
  const texts = [...childNodes].flatMap((node) => (node instanceof Text ? node.data : []));
  return squeeze(squeeze(texts.join('')).replace(CROSS, ''));
}

/** The words of the chips in the control's box. A chip has a way to remove it, which a placeholder lacks. */
export function chipsOf(control: Element): string[] {
  const isChip = (holder: Element): boolean => {
    const chip = closest(holder, (at) => contains(at, control) || at.querySelector(REMOVER) !== null || hasCross(at));
    if (!chip || contains(chip, control)) return false;
    // Inside a control, one value beside an arrow looks the same, but there the box does not wrap.
    return bare(visibleText(chip).replace(CROSS, '')) === bare(ownWords(holder)) && isInChipRow(control, chip);
  };
  return wordHoldersAround(control).filter(isChip).map(ownWords);
}

function hasCross(element: Element): boolean {
  const text = squeeze(element.textContent ?? '');
  return text.search(CROSS) >= 0 && text.length > 1;
}

function isInChipRow(control: Element, chip: Element): boolean {
  if (!isTextInput(control)) return hasCross(chip) || chip.querySelector('button, [role=button]') !== null;
  return (chip.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
}

export interface Echoes {
  isChip: boolean;
  /** How often the words stand by themselves around the control, outside its list. */
  count: number;
}

/** `names` are the ways to write one option. */
export function echoesOf(id: number, names: string[]): Echoes {
  const control = elementOf(id);
  const isName = (words: string): boolean => names.some((name) => fold(name) === fold(words));
  return {
    isChip: chipsOf(control).some(isName),
    count: wordHoldersAround(control).map(ownWords).filter(isName).length,
  };
}

/**
 * Whether the control now shows the choice: as its value, as a chip beside it, or by the option's own state. `longer`
 * are other options that have its words, such as "Platform tools" for "Platform".
 */
export function showsChoice(
  controlId: number,
  optionId: number | null,
  label: string,
  longer: string[] = [],
): boolean | null {
  const option = optionId === null ? undefined : findElement(optionId);
  const role = option && declaredRole(option);
  if (option && role && checkedOf({ element: option, role })) return true;
  const control = findElement(controlId);
  if (!control) return null;
  if (chipsOf(control).some((chip) => fold(chip) === fold(label))) return true;
  if (role === 'radio' || (contains(control, option ?? document.documentElement) && option?.checkVisibility()))
    return false;
  const popup = popupOf(control);
  const isListInside = (box: Element): boolean => popup !== undefined && isRendered(popup) && contains(box, popup);
  const isOwnListOpen = isListInside(control);
  const value = isOwnListOpen
    ? ''
    : (rawValueOf({ element: control, role: declaredRole(control) ?? 'combobox' }) ?? '');
  const wrapper = wrapperOf(control) ?? parentOf(control);
  const beside =
    wrapper &&
    !wrapper.querySelector('[role=option]')?.checkVisibility() &&
    !(option?.checkVisibility() && contains(wrapper, option)) &&
    wrapper !== document.body
      ? visibleText(wrapper, isListInside(wrapper) ? popup : wrapper)
      : '';
  // A field often keeps a shorter form of the option, such as "Zurich" or "ZRH" for "Zurich (ZRH)".
  const isShortForm = squeeze(value) !== '' && hasWords(label, value) && !option?.checkVisibility();
  const withoutLonger = (text: string): string =>
    longer.reduce((rest, other) => rest.replaceAll(fold(other), ' '), fold(text));
  const texts = [value, visibleText(control, isOwnListOpen ? popup : control), beside];
  return isShortForm || texts.some((text) => hasWords(withoutLonger(text), label));
}
