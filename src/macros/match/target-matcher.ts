// Decides whether a control is the one that a saved target describes. The rules are stricter than the label matching in
// observer/matcher.ts: a caller who types a label has just seen the page, and a macro has not.

import { Within } from '../../observer/grades.js';
import { CANDIDATES_LISTED, gradeWithin } from '../../observer/matcher.js';
import type { ElementFacts, Match, PageElement, Role } from '../../observer/model.js';
import { hasWords, wordsOf } from '../../observer/wording.js';
import type { LoopRows } from '../../runner/loop-rows.js';
import type { Values } from '../../runner/step.js';
import { fill, placeholdersIn } from '../../runner/values.js';
import { type AdjacentText, HINT_NAMES, type NamedText, type SavedTarget } from '../file/macro.js';
import { hasWholeWords } from './cell-parts.js';
import type { LearnedFrom } from './learned-from.js';
import { hasNamedText, rowNamesOf } from './named-text.js';
import {
  destinationOf,
  hasCaption,
  hintsOf,
  isEqual,
  leadToOnePlace,
  nameWithoutRow,
  rowTextsOf,
  sectionNamesOf,
  titlesOver,
} from './surroundings.js';
import {
  adjacentTextOf,
  isProse,
  isSameLabel,
  isSameSurrounding,
  isVolatile,
  withoutAmounts,
} from './volatile-text.js';

/** Roles that a redesign swaps for one another without changing what the control does. */
const INTERCHANGEABLE_ROLES: readonly (readonly Role[])[] = [
  ['button', 'link', 'menuitem', 'tab', 'clickable'],
  ['textbox', 'searchbox', 'combobox', 'spinbutton'],
  ['combobox', 'listbox'],
  ['checkbox', 'switch', 'menuitemcheckbox'],
  ['radio', 'menuitemradio'],
  ['option', 'menuitem'],
];

/** jev-ultrafast-mcp cut a row's text at this length, through a word if need be. */
const ROW_TEXT_CUT = 120;

type Comparison = (one: string, other: string) => boolean;

export function rolesLike(role: Role): Role[] {
  return [...new Set([role, ...INTERCHANGEABLE_ROLES.filter((family) => family.includes(role)).flat()])];
}

/** Matches controls against one saved target, with the values of one run. */
export class TargetMatcher {
  readonly #isExact: boolean;

  /** `exactNames` refuses a changed count or date in a name, whatever the target allows. */
  constructor(
    readonly target: SavedTarget,
    readonly values: Values,
    readonly exactNames: boolean = false,
    readonly learnedFrom?: LearnedFrom,
  ) {
    this.#isExact = target.match !== undefined && target.match !== 'each';
  }

  fits(element: ElementFacts): boolean {
    const { role, match, name } = this.target;
    const needsHints = match === 'hints' || !name;
    return (
      (!role || element.role === role || (!this.#isExact && name !== '' && rolesLike(role).includes(element.role))) &&
      this.#fitsName(element) &&
      this.#fitsPlace(element) &&
      this.#hasNamed(element, true) &&
      (this.learnedFrom?.fits(element, this.values) ?? true) &&
      (!needsHints || this.#agreeingHints(element) === Object.keys(this.target.hints ?? {}).length)
    );
  }

  /** The controls that may be the target under another name, likeliest first, for a caller to choose from. */
  standIns(elements: readonly PageElement[]): PageElement[] {
    const score = (element: PageElement): number =>
      this.#agreeingHints(element) * 2 + Number(element.role === this.target.role);
    return elements
      .filter((element) => !element.disabled && this.#fitsPlace(element))
      .sort((a, b) => score(b) - score(a))
      .slice(0, CANDIDATES_LISTED);
  }

  /** Picks the target from `elements`, which must be sorted best first, and in page order where names are equal. */
  pick(elements: readonly PageElement[], rows?: LoopRows): Match {
    const { near, match, partial, within } = this.target;
    let found = elements.filter((element) => this.fits(element));
    if (rows && match === 'each') found = rows.among(found, this.target.in_row);
    if (!found.length) return { kind: 'none', candidates: this.#closest(elements) };
    const prefer = (isBetter: (element: PageElement) => boolean): void => {
      if (found.some(isBetter)) found = found.filter(isBetter);
    };
    if (near) prefer((element) => this.#isNear(element));
    if (match !== 'each') {
      if (partial || within) prefer((element) => this.#fitsBeside(element, 'amounts'));
      prefer((element) => element.role === this.target.role);
      prefer((element) => this.#agreeingHints(element) > 0);
    }
    const [first, ...rest] = found;
    const isClear =
      first && (match === 'each' ? !rows?.isUnclear(found) : rest.every((other) => leadToOnePlace(first, other)));
    if (isClear && match !== 'ask') return { kind: 'one', element: first };
    return { kind: 'ambiguous', candidates: found.slice(0, CANDIDATES_LISTED), count: found.length };
  }

  /** The candidates to show when none fits: first those with the target's name, then by likeness to the saved row. */
  #closest(elements: readonly PageElement[]): PageElement[] {
    const { context, within, near } = this.target;
    const wanted = [rowNamesOf(this.target), context, within, near]
      .flat()
      .flatMap((text) => wordsOf(fill(text ?? '', this.values)));
    const likeness = (element: PageElement): number => {
      const row = rowTextsOf(element).join(' ');
      const isNamed = this.#fitsName(element) ? wanted.length + 1 : 0;
      return isNamed + wanted.filter((word) => hasWords(row, word)).length + this.#agreeingHints(element);
    };
    const scored = elements.map((element) => ({ element, score: likeness(element) }));
    return scored
      .sort((a, b) => b.score - a.score)
      .slice(0, CANDIDATES_LISTED)
      .map(({ element }) => element);
  }

  /**
   * Whether a saved text matches the page's text. `isSame` may tolerate a changed date or count, but a parameter's
   * value has to be there in full, because the caller asked for that very value.
   */
  #agrees(saved: string, actual: string, isSame: Comparison): boolean {
    const asked = placeholdersIn(saved).map((name) => this.values[name]?.trim());
    return (
      (this.#isExact ? isEqual : isSame)(fill(saved, this.values), actual) &&
      asked.every((value) => !value || hasWords(actual, value))
    );
  }

  #fitsName(element: ElementFacts): boolean {
    const { name, partial, match } = this.target;
    if (partial) return this.#hasValue([element.name], name) && this.#fitsBeside(element, this.target.beside);
    const isForAnyRow = match === 'each' || rowNamesOf(this.target).some((text) => placeholdersIn(text).length > 0);
    const names = isForAnyRow ? [element.name, nameWithoutRow(element)] : [element.name];
    // jev-ultrafast-mcp named a select that has no label by its options.
    if (!element.name && element.options) names.push(element.options.map(({ label }) => label).join(' '));
    return names.some((actual) => this.#agrees(name, actual, this.exactNames ? isEqual : isSameLabel));
  }

  /** Whether one of the texts has the words. An address or a file's name must not be the end or start of another. */
  #hasValue(texts: readonly string[], template: string): boolean {
    const words = fill(template, this.values);
    return texts.some((text) => (/\S[@.]\S/.test(words) ? hasWholeWords : hasWords)(text, words));
  }

  /** Checks the named texts of the control's name, or else those of its place. */
  #hasNamed(element: ElementFacts, isOfName: boolean): boolean {
    return (this.target.named ?? [])
      .filter((named) => (named.in === 'name') === isOfName)
      .every((named) => hasNamedText(named, element, this.target, this.values));
  }

  #fitsPlace(element: ElementFacts): boolean {
    return (
      this.#hasNamed(element, false) &&
      (!this.target.in_dialog || element.inDialog === true) &&
      this.#fitsRow(element) &&
      this.#fitsSection(element) &&
      this.#fitsList(element) &&
      this.#fitsWithin(element)
    );
  }

  #fitsWithin(element: ElementFacts): boolean {
    const { within, beside } = this.target;
    if (!within) return true;
    const words = fill(within, this.values);
    const holders = [...rowTextsOf(element), ...sectionNamesOf(element)].filter((text) => hasWords(text, words));
    return (
      gradeWithin(words, element) > Within.scattered &&
      (!holders.length || this.#hasValue(holders, within)) &&
      this.#fitsBeside(element, beside)
    );
  }

  /**
   * Whether the text next to a partial name (or else next to the words of `within`) is of a kind that `beside` allows.
   * With `amounts`, "Wool scarf" fits "Wool scarf €24" but not "Wool scarf pin".
   */
  #fitsBeside(element: ElementFacts, beside: AdjacentText | undefined): boolean {
    const { name, partial, within = '' } = this.target;
    const words = fill(partial ? name : within, this.values);
    const texts = partial ? [element.name] : [...rowTextsOf(element), ...sectionNamesOf(element)];
    return !beside || texts.some((text) => [beside, 'amounts'].includes(adjacentTextOf(words, text) ?? ''));
  }

  #fitsRow(element: ElementFacts): boolean {
    const { context, list, section } = this.target;
    if (typeof context === 'string') return this.#fitsRowText(fill(context, this.values), element);
    if (!context?.length) return true;
    const row = rowTextsOf(element);
    const isSaved = (piece: string): boolean => context.some((saved) => this.#agrees(saved, piece, isSameSurrounding));
    if (this.#isExact) {
      return row.length === context.length && context.every((saved, at) => this.#agrees(saved, row[at] ?? '', isEqual));
    }
    // A card that is left alone on a page no longer looks like a row, and is known by its heading.
    if (!row.length) return this.#isIn(context[0] ?? '', element);
    const hasAll = context.every((saved) => row.some((piece) => this.#agrees(saved, piece, isSameSurrounding)));
    // The row has to lead with a saved text, because another item's row may merely mention this item. The list's title
    // is skipped in finding the lead, because the last card left in a list has that title in its row. So is a
    // description list's term, which a saved context may lack.
    const isTitle = (piece: string): boolean =>
      [list, section].some((title) => title && this.#agrees(title, piece, isSameSurrounding));
    const lead = row.find(
      (piece) => isSaved(piece) || !(isVolatile(piece) || isTitle(piece) || piece === element.term),
    );
    return hasAll && (isSaved(lead ?? '') || context.some((saved) => placeholdersIn(saved).length > 0));
  }

  /**
   * Matches a `context` that is one string, as jev-ultrafast-mcp saved it. The saved text has to contain the row's
   * title, and the row has to contain every word of the saved text.
   */
  #fitsRowText(saved: string, element: ElementFacts): boolean {
    const text = saved.length === ROW_TEXT_CUT ? saved.replace(/\s\S*$/, '') : saved;
    const normalized = (piece: string): string => wordsOf(withoutAmounts(piece)).join(' ');
    const row = rowTextsOf(element);
    const around = row.length ? row : sectionNamesOf(element);
    const title = around.find((piece) => !isVolatile(piece));
    if (title === undefined) return normalized(text) === normalized(element.name);
    const isTitled =
      hasWords(normalized(text), normalized(title)) ||
      (text !== saved && normalized(title).startsWith(normalized(text)));
    const onPage = [...row, element.name].map(normalized).join(' ');
    // jev-ultrafast-mcp often saved a whole form as the row. For a control outside a row, only the title is compared.
    return isTitled && (!row.length || wordsOf(normalized(text)).every((word) => hasWords(onPage, word)));
  }

  #fitsSection(element: ElementFacts): boolean {
    const { section, near, hints } = this.target;
    if (section && !this.#isIn(section, element)) return false;
    if (!near || this.#isNear(element) || !(rowTextsOf(element).length || titlesOver(element).length)) return true;
    return hints?.href !== undefined && hints.href === destinationOf(element);
  }

  #fitsList(element: ElementFacts): boolean {
    const { list, context = [] } = this.target;
    if (!list) return true;
    // The only card on a page has its own heading above it, and that heading is not the list's title.
    const isOwn = (title: string): boolean =>
      element.row?.includes(title) || [context].flat().some((saved) => this.#agrees(saved, title, isSameSurrounding));
    const title = titlesOver(element).find((each) => !isOwn(each));
    return title === undefined || this.#agrees(list, title, isSameSurrounding);
  }

  #isNear(element: ElementFacts): boolean {
    const { near = [] } = this.target;
    const around = [...rowTextsOf(element), ...sectionNamesOf(element)];
    const isNamed = (title: string, text: string): boolean => this.#agrees(title, text, isSameSurrounding);
    // A control that stood under a heading is not the one in some item's row under that heading.
    const item = element.inRow ? rowTextsOf(element).find((piece) => !isVolatile(piece) && !isProse(piece)) : undefined;
    if (item && !near.some((title) => isNamed(title, item))) return false;
    return near.every((title) => around.some((each) => isNamed(title, each)));
  }

  #isIn(section: string, element: ElementFacts): boolean {
    return sectionNamesOf(element).some((actual) => this.#agrees(section, actual, isSameSurrounding));
  }

  #agreeingHints(element: ElementFacts): number {
    const actual = hintsOf(element);
    const { hints: saved = {}, named = [] } = this.target;
    // A field's `alias` is the text next to it, and its caption only where there is no such text.
    const adjacent = element.adjacentText;
    if (hasCaption(element)) actual.alias = adjacent ?? actual.caption;
    else if (element.role === 'clickable' && adjacent === saved.alias) actual.alias = adjacent;
    // A nameless field may go by several captions, such as its column and its row, and a macro saves only one.
    if (saved.caption && !element.name && element.aliases?.includes(saved.caption)) actual.caption = saved.caption;
    // A cell of a matrix is known by its row and its column. Which of its captions comes first depends on its position.
    const isCell = named.some((each) => each.in === 'section') && rowNamesOf(this.target).length > 0;
    const isNamedText = ({ text }: NamedText): boolean => isEqual(fill(text, this.values), saved.caption ?? '');
    if (isCell && named.some(isNamedText) && this.#hasNamed(element, false)) actual.caption = saved.caption;
    return HINT_NAMES.filter((name) => saved[name] !== undefined && saved[name] === actual[name]).length;
  }
}
