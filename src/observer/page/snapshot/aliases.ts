// The other words that a control goes by, besides its name.
import { clip } from '../../../core/text.js';
import { LONGEST_TEXT_SENT, labelsOf, nameOf, visibleText } from '../dom/accessible-name.js';
import { closest, contains, matches, referencedBy, squeeze } from '../dom/dom.js';
import type { Control, Scan, TextBlock } from '../dom/items.js';
import { declaredRole, isEditableCell, takesText } from '../dom/roles.js';
import { isDrawnChoice, isNamedByValue, isPictureList } from './captions.js';
import { captionsOf, legendOf, regionNameOf } from './field-names.js';
import { isPaintedField } from './painted-grid.js';
import { pairNamesOf } from './pairs.js';
import { headsCheckboxes } from './positions.js';
import { isSeen } from './seen.js';
import { isSensitive } from './sensitive.js';
import { glyphOf, signsOf, tooltipOf, wordsOfToken } from './signs.js';
import { columnOf, iconOf } from './surroundings.js';
import { wholeFieldNames } from './whole-field.js';

export const CHECKABLE = /^(?:checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/;
const MOST_PARTS = 12;

type Words = (string | undefined)[];

function isField({ element, role }: Control): boolean {
  return element.matches('input, select, textarea') || takesText(element) || /^(?:combobox|slider|listbox)$/.test(role);
}

/** Whether the part is drawn as a badge, a shortcut or a note, and so adds to a title without changing it. */
function isAside(part: Element, control: Element): boolean {
  if (matches(part, 'kbd, sup, small')) return true;
  const [own, outer] = [getComputedStyle(part), getComputedStyle(control)];
  const isBoxed =
    own.paddingLeft !== '0px' && (own.backgroundColor !== 'rgba(0, 0, 0, 0)' || own.borderLeftWidth !== '0px');
  const isSmaller = Number.parseFloat(own.fontSize) < Number.parseFloat(outer.fontSize) * 0.9;
  return (
    isBoxed || isSmaller || own.float === 'right' || /\b(?:badge|pill|chip)\b/i.test(part.getAttribute('class') ?? '')
  );
}

/** The control's own words, without the badges and the other controls inside it. */
function titleOf(element: Element): string | undefined {
  const parts = [...element.querySelectorAll('*')].slice(0, MOST_PARTS);
  const asides = parts.filter((part) => part.textContent?.trim() && (declaredRole(part) || isAside(part, element)));
  const hasPicture = parts.some((part) => matches(part, '[aria-label], [alt], [title], title'));
  if (!asides.length && !hasPicture) return undefined;
  const outermost = asides.filter((part) => !asides.some((other) => other !== part && other.contains(part)));
  let title = visibleText(element);
  // Only what stands at an end is dropped: a word in the middle is part of the sentence.
  for (const words of [...outermost, ...outermost.toReversed()].map((part) => visibleText(part)).filter(Boolean)) {
    if (title.endsWith(words)) title = squeeze(title.slice(0, -words.length));
    else if (title.startsWith(words)) title = squeeze(title.slice(words.length));
  }
  return /\p{L}/u.test(title) ? title : undefined;
}

function selectAllOf(checkbox: Element): string | undefined {
  return headsCheckboxes(checkbox) ? 'select all' : undefined;
}

/** The names of the controls that a press in the middle of a plain box would reach, which the guards have to judge. */
function namesReachedIn(scan: Scan, box: Element): string[] {
  const { x, y, width, height } = box.getBoundingClientRect();
  const inside = box.firstElementChild ? scan.controls.filter(({ element }) => contains(box, element)) : [];
  const isInMiddle = ({ element }: Control): boolean => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return left <= x + width / 2 && right >= x + width / 2 && top <= y + height / 2 && bottom >= y + height / 2;
  };
  return (inside.length === 1 ? inside : inside.filter(isInMiddle)).map(nameOf);
}

/** The first option of a select whose label does not show, if that option is a prompt and stands for no value. */
function promptOf(field: Element): string | undefined {
  const first = field instanceof HTMLSelectElement ? field.options[0] : undefined;
  const isPrompt = first !== undefined && (first.disabled || first.value === '' || first.value === '-1');
  return isPrompt && !labelsOf(field).some(isSeen) ? squeeze(first.label) : undefined;
}

/** The words of a field's one visible label, where ARIA gives it another name. */
function labelShownOf(field: Element): string | undefined {
  const [label, other] = field.hasAttribute('aria-label') ? labelsOf(field).filter(isSeen) : [];
  return label && !other && !contains(label, field) ? visibleText(label) : undefined;
}

/** A link that saves a file goes by that, whatever it shows. */
function downloadNamesOf(link: Element): string[] {
  const file = link.matches('a[href]') ? link.getAttribute('download') : null;
  return file === null ? [] : [`download ${file}`.trim(), 'download'];
}

function aliasesOfField(
  scan: Scan,
  control: Control,
  isUnlabelled: boolean,
  value: () => string | undefined,
): [Words, Words] {
  const { element } = control;
  const captions =
    isUnlabelled && !isPictureList(control) ? [...captionsOf(scan, control), ...pairNamesOf(scan, control)] : [];
  const isForAll = CHECKABLE.test(control.role) && /\ball\b/i.test(nameOf(control));
  if (nameOf(control)) return [captions, [isForAll ? selectAllOf(element) : promptOf(element), labelShownOf(element)]];
  if (CHECKABLE.test(control.role)) return [captions, [tooltipOf(element), selectAllOf(element)]];
  const region = captions.length ? undefined : regionNameOf(scan, control);
  // A dropdown that is no input often shows what it is for, until something is chosen.
  const showsWords = !captions.length || (control.role === 'combobox' && !element.matches('input, select'));
  const held = showsWords && !isSensitive(element, '') ? value()?.slice(0, 100) : undefined;
  const tokens = captions.length ? [] : ['name', 'data-testid'].map((name) => element.getAttribute(name) ?? '');
  return [captions, [region, held, tooltipOf(element), ...tokens.map((token) => wordsOfToken(token).join(' '))]];
}

function aliasesOfPress(scan: Scan, control: Control): Words {
  const { element, role } = control;
  const name = nameOf(control);
  const aliases: Words = downloadNamesOf(element);
  if (element.hasAttribute('aria-label') || element.hasAttribute('aria-labelledby') || !name)
    aliases.push(visibleText(element));
  // A drop zone keeps a button out of sight for the keyboard, which has the zone's words as a part of its name.
  if (/\bdrop/i.test(name))
    aliases.push(...referencedBy(element, 'aria-labelledby').map((label) => visibleText(label)));
  if (!name) {
    const icon = CHECKABLE.test(role) ? undefined : iconOf(element);
    const isCaptioned = CHECKABLE.test(role) || (role === 'clickable' && !icon && isDrawnChoice(element));
    aliases.push(icon, ...(isCaptioned ? captionsOf(scan, control) : []));
  }
  // A card's name is all of its text; it also goes by its heading, or else by any one of its lines.
  const lines = scan.items
    .slice(control.index + 1, control.index + 6)
    .filter((item): item is TextBlock => item.kind === 'text' && contains(element, item.element));
  const heading = lines.find(({ level }) => level);
  const isOwn = (line: TextBlock): boolean => {
    const holder = closest(line.element, (at) => at === element || declaredRole(at) === 'button');
    return holder === element;
  };
  if (lines.length > 1) aliases.push(...(heading ? [heading] : lines.filter(isOwn)).map(({ text }) => text));
  if (control.isPlain) return [...aliases, ...namesReachedIn(scan, element)];
  if (name) return [...aliases, element.firstElementChild ? titleOf(element) : undefined];
  if (CHECKABLE.test(role)) return [...aliases, selectAllOf(element)];
  return [...aliases, tooltipOf(element), ...signsOf(element)];
}

/** `value` reads what a field holds, by which it goes if it has no other words. */
export function aliasesWith(scan: Scan, control: Control, value: () => string | undefined): string[] {
  if (isPaintedField(control.element) || isEditableCell(control.element))
    return [columnOf(control.element)].filter(Boolean);
  const name = nameOf(control);
  const hints = ['placeholder', 'title'].map((attribute) => control.element.getAttribute(attribute) ?? undefined);
  const [before, after] = isField(control)
    ? aliasesOfField(scan, control, !name || hints.includes(name) || isNamedByValue(control), value)
    : [[], control.role === 'scroller' ? [] : aliasesOfPress(scan, control)];
  const whole = isField(control) || control.role === 'spinbutton' ? wholeFieldNames(scan, control) : [];
  return [...new Set([...before, ...whole, ...hints, ...after, legendOf(scan, control)])]
    .filter((alias): alias is string => !!alias && alias !== name)
    .map((alias) => clip(alias, LONGEST_TEXT_SENT));
}

/** The names of the picture on a control that shows no words. */
export function iconsOf(control: Control): string[] | undefined {
  const { element, role } = control;
  if (control.isPlain || isField(control) || !/^(?:button|link|clickable|menuitem|tab)$/.test(role)) return undefined;
  const text = visibleText(element);
  const glyph = text && glyphOf(element, text);
  const icons = glyph ? [glyph] : text ? [] : [iconOf(element) ?? [], signsOf(element)].flat();
  return icons.length ? icons : undefined;
}
