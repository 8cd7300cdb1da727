// Describes the goal, the page and the history in the words that a model reads.

import { plural } from '../core/text.js';
import { CHECKABLE_ROLES, FIELD_ROLES } from '../observer/matcher.js';
import type { PageElement, Role } from '../observer/model.js';
import type { Delta, Notice } from '../observer/observation.js';
import { fold } from '../observer/wording.js';
import type { PastAction, Situation } from '../runner/decider.js';
import { fill } from '../runner/values.js';
import type { Mask } from './masking/mask.js';
import { mostRelevant, related } from './relevance.js';
import { TOKEN_BUDGETS, takeWithin } from './tokens.js';

const CHARACTERS = { goal: 4_000, name: 100, context: 100, row: 80, value: 80, address: 120, block: 240, brief: 50 };
const SHOWN = { actions: 10, fields: 25, controls: 25, headings: 6, changes: 3, values: 100 };
/** An element's context holds shortened pieces of its row, so a piece is recognised there by this many characters. */
const PIECE_START = 40;
/** On a huge page only the highest-ranking controls compete for a place in the state. */
const CONTROLS_WEIGHED = 500;

const ROLE_WORDS: Partial<Record<Role, string>> = {
  textbox: 'text field',
  searchbox: 'search field',
  combobox: 'dropdown',
  spinbutton: 'number field',
  file: 'file input',
  clickable: 'clickable item',
  scroller: 'scrolling area',
  gridcell: 'cell',
};

type PageSection = string | false | undefined;
const joined = (separator: string, ...parts: PageSection[]): string => parts.filter(Boolean).join(separator);
const quoted = (text: string): string => `"${text.replaceAll('"', "'")}"`;
const listed = <Item>(items: Item[]): Item[] | undefined => (items.length ? items : undefined);

/** For a control that has a context, the texts of its row that the context lacks, such as a price or an owner. */
const restOfRow = ({ context, row = [] }: PageElement): string[] =>
  context ? row.filter((piece) => !context.includes(piece.slice(0, PIECE_START))) : [];

export const wordsOn = (element: PageElement): string =>
  joined(' ', element.name, element.group, element.context, ...restOfRow(element));

/** Puts one situation into words for a model. All text for a model comes from here, and passes through the mask. */
export class Describer {
  /** The current step with its values filled in. It ranks options by relevance, and is never sent to a model. */
  readonly wanted: string;
  readonly #mask: Mask;
  readonly #situation: Situation;
  readonly #valueNames: Map<string, string>;
  readonly #lines = new Map<PageElement, string>();

  constructor(mask: Mask, situation: Situation) {
    const { step, values } = situation;
    mask.learn(situation);
    this.#mask = mask;
    this.#situation = situation;
    const brief = Object.entries(values).filter(([, text]) => text.trim() && text.length <= CHARACTERS.name);
    this.#valueNames = new Map(brief.map(([name, text]) => [fold(text), name]));
    this.wanted = [fill(step, Object.fromEntries(brief)), ...brief.flat()].join(' ');
  }

  /** Masks text that the caller wrote, such as the goal. */
  own(text: string): string {
    return this.#mask.typed(text, CHARACTERS.goal);
  }

  block(text: string, max: number = CHARACTERS.block): string {
    return this.#mask.shown(text, max);
  }

  address(url: string): string {
    return this.#mask.address(url, CHARACTERS.address);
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
    const { role, name, inputType, editable, group, context } = element;
    const kind = role === 'combobox' && editable ? 'text field with suggestions' : (ROLE_WORDS[role] ?? role);
    const place = joined(' · ', group, context !== group && context);
    return joined(
      ' ',
      role === 'textbox' && inputType ? `${this.block(inputType, CHARACTERS.brief)} field` : kind,
      name ? this.label(name) : 'with no name',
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
    const { href, name, context, invalid } = element;
    const needsAddress = href && (context || name.length < 3);
    return joined(
      ', ',
      joined(' with ', this.name(element), this.#row(element)),
      needsAddress && `to ${this.#mask.address(href, CHARACTERS.brief, this.#situation.page.url)}`,
      this.#content(element),
      element.expanded ? 'open' : element.opensMenu && 'opens a menu',
      element.required && 'required',
      invalid !== undefined && joined(': ', 'invalid', this.block(invalid, CHARACTERS.value)),
      element.disabled && 'disabled',
      element.covered && 'covered',
      element.inDialog && 'inside the dialog',
    );
  }

  /**
   * The `state` of a request: the goal, the values' names, the page and the history, which every question refers to.
   */
  state(): Record<string, unknown> {
    const { goal, step, values, entered, history } = this.#situation;
    const names = Object.keys(values).slice(0, SHOWN.values);
    const earlier = Math.max(0, history.length - SHOWN.actions);
    return {
      goal: this.own(step),
      goal_is_a_step_of: goal && goal !== step ? this.own(goal) : undefined,
      values: listed(names.map((name) => `{{${name}}}: ${entered.has(name) ? 'entered' : 'not entered yet'}`)),
      page: this.#page(),
      history: history.slice(earlier).map((past, index) => `${earlier + index + 1}. ${this.#past(past)}`),
    };
  }

  #row(element: PageElement): string {
    const pieces = restOfRow(element);
    const isLong = pieces.join().length > CHARACTERS.row;
    const shown: string[] = [];
    for (const piece of isLong ? mostRelevant(this.wanted, pieces, String) : pieces) {
      if (shown.join().length < CHARACTERS.row) shown.push(this.label(piece, CHARACTERS.brief));
    }
    return shown.join(' ');
  }

  #content({ role, value, checked, editable, sensitive }: PageElement): string | undefined {
    if (checked !== undefined && CHECKABLE_ROLES.includes(role)) return checked ? 'checked' : 'not checked';
    if (checked) return 'selected';
    if (role === 'scroller') return undefined;
    if (!value) return editable ? 'empty' : undefined;
    if (sensitive) return 'filled';
    return `now ${quoted(editable ? this.#mask.typed(value, CHARACTERS.value) : this.block(value, CHARACTERS.value))}`;
  }

  #page(): Record<string, unknown> {
    const { url, title, dialog, overlay, headings, elements, httpStatus, loadError, loading } = this.#situation.page;
    const byRank = elements.toSorted((a, b) => a.rank - b.rank).slice(0, CONTROLS_WEIGHED);
    const ranked = mostRelevant(this.wanted, byRank, wordsOn).filter(({ role }) => role !== 'scroller');
    const isField = ({ role, checked, context }: PageElement): boolean =>
      checked === true ||
      role === 'file' ||
      FIELD_ROLES.includes(role) ||
      (role !== 'radio' && !context && CHECKABLE_ROLES.includes(role));
    const brief = ({ name, group, context }: PageElement): string =>
      this.block(joined(': ', group, name || context), CHARACTERS.brief);
    const placed = (field: PageElement): string =>
      joined(' in ', brief(field), field.name && field.context && this.block(field.context, CHARACTERS.brief));
    // A question cannot see another question's options, so the state names the controls for questions such as
    // `goal_met`.
    const fields = ranked.filter(isField).slice(0, SHOWN.fields);
    const controls = ranked.filter((element) => element.name && !isField(element)).slice(0, SHOWN.controls);
    return {
      url: this.address(url),
      title: this.block(title, CHARACTERS.name),
      status: loadError ?? (httpStatus && httpStatus >= 400 ? `HTTP ${httpStatus}` : loading ? 'loading' : undefined),
      dialog: dialog ? `${dialog.type}: ${this.block(dialog.message)}` : overlay && this.block(overlay),
      headings: listed(headings.slice(0, SHOWN.headings).map((heading) => this.block(heading, CHARACTERS.name))),
      text: this.#text(),
      fields: listed(fields.map((field) => joined(': ', placed(field), this.#content(field) ?? 'empty'))),
      controls: listed([...new Set(controls.map((one) => brief(one) + (one.disabled ? ' (disabled)' : '')))]),
    };
  }

  #text(): string {
    const { text, headings } = this.#situation.page;
    const shownHeadings = headings.slice(0, SHOWN.headings);
    const blocks = text.filter((block) => !shownHeadings.includes(block));
    const cost = (block: string): string => `${block.slice(0, CHARACTERS.block)} | `;
    const leading = takeWithin(blocks, TOKEN_BUDGETS.leadingText, cost);
    const further = related(this.wanted, blocks.slice(leading.length), String);
    const shown = [...leading, ...takeWithin(further, TOKEN_BUDGETS.relatedText, cost)];
    return shown.map((block) => this.block(block)).join(' | ');
  }

  #past({ action: { op, element, dropOn }, result, delta }: PastAction): string {
    const target = element ?? result.element;
    const typed = (text: string): string => quoted(this.#mask.typed(text, CHARACTERS.value));
    const subject =
      (op.op === 'click' && (op.button === 'right' ? 'with the right button' : op.count === 2 && 'twice')) ||
      (op.op === 'tab' && op.action) ||
      (op.op === 'type' && (target?.sensitive ? 'text into' : `${typed(op.text ?? '')} into`)) ||
      (op.op === 'select' && `${typed(op.label ?? op.value ?? op.values?.join(', ') ?? '')} in`) ||
      (op.op === 'keys' && joined(' ', typed(op.key ?? op.keys?.join(' ') ?? ''), target && 'in')) ||
      (op.op === 'toggle' && op.state !== undefined && (op.state ? 'on' : 'off')) ||
      (op.op === 'scroll' && op.dir) ||
      (op.op === 'dialog' && (op.accept === false ? 'dismissed' : 'accepted')) ||
      (op.op === 'nav' && `to ${this.address(result.url)}`);
    const did = joined(' ', op.op, subject, target && this.name(target), dropOn && `onto ${this.name(dropOn)}`);
    if (result.failure) return `${did} → failed: ${result.failure.code}`;
    const effects = joined(
      '; ',
      result.url !== result.fromUrl && op.op !== 'nav' && `went to ${this.address(result.url)}`,
      result.dialog && `a dialog opened: ${this.label(result.dialog.message)}`,
      ...result.notices.map((notice) => this.#notice(notice)),
      ...(delta ? this.#changes(delta) : []),
    );
    return `${did} → ${effects || (delta || result.unchanged ? 'nothing changed' : 'done')}`;
  }

  #notice(notice: Notice): PageSection {
    if (notice.kind === 'download') return `downloaded ${this.label(notice.download.name)}`;
    return { new_tab: 'a tab opened', tab_closed: 'the tab closed', blocked: 'not allowed', note: '' }[notice.kind];
  }

  #changes({ added, removed, changed, textAdded, textRemoved, reordered, scrolled }: Delta): PageSection[] {
    const some = (what: string, texts: string[]): PageSection => {
      const shown = texts.slice(0, SHOWN.changes).map((text) => quoted(this.block(text, CHARACTERS.value)));
      const more = texts.length - shown.length;
      return texts.length > 0 && `${what} ${shown.join(', ')}${more ? ` and ${more} more` : ''}`;
    };
    const names = (elements: PageElement[]): string[] => elements.map(({ name, role }) => name || role);
    const states = changed
      .slice(0, SHOWN.changes)
      .map(({ before, after }) =>
        before.disabled && !after.disabled
          ? `${this.label(after.name, CHARACTERS.brief)} enabled`
          : `${this.label(after.name, CHARACTERS.brief)} ${this.#content(after) ?? 'changed'}`,
      );
    return [
      ...states,
      some('new text', textAdded),
      some('new controls', names(added)),
      removed.length > 0 && `${plural(removed.length, 'control')} gone`,
      textAdded.length === 0 && some('text gone', textRemoved),
      reordered && 'the order changed',
      scrolled && 'the view moved',
    ];
  }
}
