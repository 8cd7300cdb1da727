// Describes texts and elements in the words that a model reads.

import { groupBy } from '../core/group-by.js';
import { CHECKABLE_ROLES } from '../observer/matcher.js';
import type { PageElement, Role } from '../observer/model.js';
import { JOINER } from '../observer/row-context.js';
import { fold } from '../observer/wording.js';
import type { Situation } from '../runner/decider.js';
import { fill } from '../runner/values.js';
import type { Mask } from './masking/mask.js';
import { comparesItems, mostRelevant, related } from './relevance.js';

export const CHARACTERS = {
  goal: 4_000,
  name: 100,
  context: 100,
  row: 80,
  value: 80,
  address: 120,
  block: 240,
  brief: 50,
};
/** An element's context holds shortened pieces of its row, so a piece is recognised there by this many characters. */
const PIECE_START = 40;
/** This many controls of one name belong to the items of a list, whatever its markup. */
const FEWEST_ITEMS = 3;
const PEERS_COMPARED = 60;

const ROLE_WORDS: Partial<Record<Role, string>> = {
  textbox: 'text field',
  searchbox: 'search field',
  combobox: 'dropdown',
  spinbutton: 'number field',
  file: 'file input',
  clickable: 'item',
  scroller: 'scrolling area',
  gridcell: 'cell',
};

export type Part = string | false | undefined;
export const joined = (separator: string, ...parts: Part[]): string => parts.filter(Boolean).join(separator);
export const quoted = (text: string): string => `"${text.replaceAll('"', "'")}"`;

/** What a control shows, if its name says nothing, as "[F]" does, or is missing. A field's own text is no caption. */
function aliasOf({ name, aliases, editable, value, sensitive }: PageElement): string | undefined {
  if (/\p{L}\p{L}|\p{Lo}|\d/u.test(name) || (name && sensitive)) return undefined;
  return aliases?.find((alias) => alias !== name && !(editable && isOwnText(alias, value)));
}

function isOwnText(text: string, value: string = ''): boolean {
  return value !== '' && fold(value).startsWith(fold(text.slice(0, PIECE_START)));
}

/** The shortest words for a control. */
export const captionOf = (element: PageElement): string =>
  aliasOf(element) ?? (element.name || (element.multiline ? 'text area' : (element.context ?? element.role)));

/** Puts one situation into words for a model. All text for a model comes from here, and passes through the mask. */
export class Describer {
  /** The current step with its values filled in. It ranks options by relevance, and is never sent to a model. */
  readonly wanted: string;
  readonly #mask: Mask;
  readonly #situation: Situation;
  readonly #valueNames: Map<string, string>;
  readonly #lines = new Map<PageElement, string>();
  #twins: Map<string, PageElement[]> | undefined;
  #lists: Map<number | undefined, PageElement[]> | undefined;
  readonly #rows = new Map<PageElement, string[]>();
  readonly #keys = new Map<string, string>();

  constructor(mask: Mask, situation: Situation) {
    const { step, values } = situation;
    mask.learn(situation);
    this.#mask = mask;
    this.#situation = situation;
    for (const element of situation.page.elements) this.keyOf(element);
    const brief = Object.entries(values).filter(([, text]) => text.trim() && text.length <= CHARACTERS.name);
    this.#valueNames = new Map(brief.map(([name, text]) => [fold(text), name]));
    this.wanted = [fill(step, Object.fromEntries(brief)), ...brief.flat()].join(' ');
  }

  /** The element's name among options. It counts from the top of the page, since a session's refs grow long. */
  keyOf({ ref }: PageElement): string {
    const key = this.#keys.get(ref) ?? `e${this.#keys.size + 1}`;
    this.#keys.set(ref, key);
    return key;
  }

  /** The element's unmasked words, which rank it by relevance. */
  wordsOn = (element: PageElement): string =>
    joined(' ', element.name, aliasOf(element), element.group, element.context, ...this.#restOfRow(element));

  /** Masks text that the caller wrote, such as the goal. */
  own(text: string): string {
    return this.#mask.typed(text, CHARACTERS.goal);
  }

  block(text: string, max: number = CHARACTERS.block): string {
    return this.#mask.shown(text, max);
  }

  /** Text that was typed or chosen, in quotes. */
  typed(text: string): string {
    return quoted(this.#mask.typed(text, CHARACTERS.value));
  }

  /** With `from`, an address of the same site is only its path. */
  address(url: string, from?: string): string {
    return this.#mask.address(url, CHARACTERS.address, from);
  }

  /** The name of the caller's value whose text equals `label`, if there is such a value. */
  valueNamed(label: string): string | undefined {
    return this.#valueNames.size ? this.#valueNames.get(fold(label)) : undefined;
  }

  /**
   * A label in quotes. The model cannot see values, so a label that equals a value is marked: `"Bern" (= {{city}})`.
   */
  label(text: string, max: number = CHARACTERS.name): string {
    const shown = this.#mask.shown(text, max);
    const name = this.valueNamed(text);
    return quoted(shown) + (name && !shown.includes('{{') ? ` (= {{${name}}})` : '');
  }

  /** The element's kind, name and place, such as `button "Edit" in "Invoice 12"`. */
  name(element: PageElement): string {
    const { role, name, inputType, editable, multiline, group, context, value } = element;
    const plain = multiline && !name ? 'text area' : (ROLE_WORDS[role] ?? role);
    const kind = role === 'combobox' && editable ? 'text field with suggestions' : plain;
    const alias = aliasOf(element);
    const isSaid = (piece: string): boolean =>
      piece === group || isOwnText(piece, alias) || (multiline !== undefined && isOwnText(piece, value));
    const place = joined(JOINER, group, ...(context?.split(JOINER).filter((piece) => !isSaid(piece)) ?? []));
    return joined(
      ' ',
      role === 'textbox' && inputType ? `${this.block(inputType, CHARACTERS.brief)} field` : kind,
      name && this.label(name),
      alias ? this.label(alias, CHARACTERS.brief) : !name && 'with no name',
      place && `in ${quoted(this.block(place, CHARACTERS.context))}`,
    );
  }

  /** The element on one line: what `name` gives, and then the element's state. */
  element(element: PageElement): string {
    const line = this.#lines.get(element) ?? this.#line(element);
    this.#lines.set(element, line);
    return line;
  }

  #line(element: PageElement): string {
    const { invalid } = element;
    return joined(
      ', ',
      joined(' with ', this.name(element), this.#row(element)),
      this.#destination(element),
      this.content(element),
      element.expanded ? 'open' : element.opensMenu && 'opens a menu',
      element.required && 'required',
      invalid !== undefined && joined(': ', 'invalid', this.block(invalid, CHARACTERS.value)),
      element.disabled && 'disabled',
      element.covered && 'covered',
      element.inDialog && 'inside the dialog',
    );
  }

  /** What a field holds, or whether a control is on. */
  content(element: PageElement): string | undefined {
    const { role, value, checked, editable, sensitive } = element;
    if (checked !== undefined && CHECKABLE_ROLES.includes(role)) return checked ? 'checked' : 'not checked';
    if (checked) return this.#isOnlyHighlighted(element) ? 'highlighted' : 'selected';
    if (role === 'scroller') return undefined;
    if (!value) return editable ? 'empty' : undefined;
    if (sensitive) return 'filled';
    return `now ${editable ? this.typed(value) : quoted(this.block(value, CHARACTERS.value))}`;
  }

  /** An open list marks the suggestion under its cursor as selected, though the field has not taken it. */
  #isOnlyHighlighted({ role, ref, name }: PageElement): boolean {
    const { page, history } = this.#situation;
    const last = history.at(-1)?.action;
    if (role !== 'option' || (last?.op.op === 'click' && last.element?.ref === ref)) return false;
    if (page.elements.filter((other) => other.role === 'option' && other.checked).length > 1) return false;
    const owners = page.elements.filter(
      (field) => (field.role === 'combobox' && field.expanded) || (field.editable && field.ref === last?.element?.ref),
    );
    return owners.length > 0 && !owners.some(({ editable, value }) => !editable && value === name);
  }

  /** The controls of this one's role and name, itself included. */
  #twinsOf({ role, name }: PageElement): PageElement[] {
    this.#twins ??= groupBy(this.#situation.page.elements, (one) => `${one.role} ${one.name}`);
    return this.#twins.get(`${role} ${name}`) ?? [];
  }

  /** A link's address, where nothing better tells it from its twins. */
  #destination(element: PageElement): Part {
    const { href, name, context, inRow } = element;
    const { url } = this.#situation.page;
    if (!href || (name.length >= 3 && !context)) return undefined;
    const twins = this.#twinsOf(element);
    const isItem = inRow || twins.length >= FEWEST_ITEMS;
    if (name && context && isItem && !twins.some((twin) => twin !== element && twin.context === context))
      return undefined;
    const [path, here] = [href, url].map((address) => this.#mask.address(address, CHARACTERS.brief, url));
    return path !== here && `to ${path}`;
  }

  /**
   * The texts of a control's row that its name and context lack, such as a price or an owner, and the words of the
   * row's links. What most rows have tells none apart. Outside a list, the texts around a control are its neighbours'.
   */
  #restOfRow(element: PageElement): string[] {
    const { name, context, inRow, row, listPlace } = element;
    if (!row?.length || !(context || inRow)) return [];
    const known = this.#rows.get(element);
    if (known) return known;
    this.#lists ??= groupBy(this.#situation.page.elements, (one) => one.listPlace?.list);
    const kin = context ? this.#twinsOf(element) : listPlace?.list ? (this.#lists.get(listPlace.list) ?? []) : [];
    const peers = kin.slice(0, PEERS_COMPARED).filter((one) => one.listPlace?.path === listPlace?.path);
    const most = context ? peers.length - 1 : peers.length / 2;
    const isTelling = (piece: string): boolean =>
      peers.length < 2 || peers.filter((one) => one.row?.includes(piece)).length <= most;
    const isNew = (piece: string): boolean =>
      piece !== name && piece !== aliasOf(element) && !context?.includes(piece.slice(0, PIECE_START));
    const isItem =
      peers.length > 1 || kin.length > PEERS_COMPARED || (element.columns !== undefined && context !== undefined);
    const pieces = isItem ? [...new Set(row)].filter((piece) => isNew(piece) && isTelling(piece)) : [];
    this.#rows.set(element, pieces);
    return pieces;
  }

  /** A control with a name of its own comes with its row only where the goal speaks of the row, or compares rows. */
  #row(element: PageElement): string {
    const pieces = this.#restOfRow(element);
    if (!pieces.length) return '';
    if (!element.context && !comparesItems(this.#situation.step) && !related(this.wanted, pieces, String).length)
      return '';
    const isLong = pieces.join().length > CHARACTERS.row;
    const shown: string[] = [];
    for (const piece of isLong ? mostRelevant(this.wanted, pieces, String) : pieces) {
      if (shown.join().length < CHARACTERS.row) shown.push(this.label(piece, CHARACTERS.brief));
    }
    return shown.join(' ');
  }
}
