// Matches a label against elements' names, and gives one clear match, several equal matches, or none.

import { type Evidence, Grade, Within } from './grades.js';
import { type Description, type ElementFacts, FIELD_ROLES, type Match, type PageElement, type Role } from './model.js';
import { meaningsOf } from './naming/icons.js';
import { fitAsKind, isNamesake } from './naming/kinds.js';
import { haveOneEffect, inFront, inOpenList } from './naming/rivals.js';
import { hasSameAccents, isSpelledOtherwise } from './spelling.js';
import { goesOnToDescribe, isSure, isSureWithin } from './sure.js';
import { gradeWithin, isTitleOfRow, namesPlace } from './within.js';
import { bare, fold, hasWords, indexOfWords, wordsOf } from './wording.js';

export { FIELD_ROLES, fold, gradeWithin, hasWords };

export const CHECKABLE_ROLES: readonly Role[] = ['checkbox', 'switch', 'radio', 'menuitemcheckbox', 'menuitemradio'];

export const CANDIDATES_LISTED = 8;

const FIELD_MARKS = /(?<=\S) ?[*:][ *:]*$/;
const ICON = /[\p{So}←-⇿]/u;
/**
 * An aside at the end of a name, as in "Zurich (ZRH)" or "Apron, €24". Words after a conjunction are not an aside,
 * because they add a second action: "Cancel, and lose my order".
 */
const ASIDE = / ?[([].*$|(?: [-|·•]|,) (?!(?:and|but|or|then) ).*$/;
/** A mailbox, as in "Ann Lee <ann@example.com>", goes by its name and by its address. */
const MAILBOX = /^(.+) <(\S+@\S+)>$/;
/** The number that a record has before its title, as in "Bug #12 (New): Crash on start". */
const RECORD_NUMBER = /^(?:\p{L}+ )?#\d+(?: \([^)]*\))?: /u;
const TRAILING_COUNT = / \d{1,3}\+?$/;
const OPTION_ROLES: readonly Role[] = ['option', 'radio', 'menuitemradio'];

/**
 * Grades names that spell the label joined, hyphenated or apart: "email" for "E-mail", "Log in" for "Login". The label
 * and the names must have been through `bare`.
 */
function respellingGrader(label: string): (name: string) => Grade {
  const letters = label.replaceAll(' ', '');
  if (!/^[a-z]{4,40}$/.test(letters)) return () => Grade.none;
  const asWords = new RegExp(`(?:^| )${[...letters].join(' ?')}(?: |$)`);
  return (name) => {
    const found = asWords.exec(name)?.[0];
    return found === undefined ? Grade.none : found === name ? Grade.lead : Grade.part;
  };
}

/** Grades many names against one label, which is prepared once. */
export function labelGrader(label: string): (name: string) => Grade {
  const folded = fold(label);
  const plain = bare(folded.replaceAll(' & ', ' and '));
  const words = wordsOf(label);
  const icon = ICON.exec(folded)?.[0];
  const gradeRespelled = respellingGrader(plain);
  return (name) => {
    const foldedName = fold(name);
    if (!foldedName || !folded) return Grade.none;
    if (foldedName === folded || foldedName.replace(FIELD_MARKS, '') === folded) return Grade.exact;
    if (!plain) return foldedName.includes(folded) ? Grade.resembles : Grade.none;
    const [, person, address] = MAILBOX.exec(foldedName) ?? [];
    if (folded === address) return Grade.alias;
    if (folded === person) return Grade.lead;
    const plainName = bare(foldedName.replaceAll(' & ', ' and '));
    const hasOtherIcon = icon !== undefined && ICON.test(foldedName) && !foldedName.includes(icon);
    if (plainName === plain) return hasOtherIcon || isSpelledOtherwise(label, name) ? Grade.resembles : Grade.same;
    if (indexOfWords(plainName, plain) >= 0) {
      const leads = [
        foldedName.replace(ASIDE, ''),
        plainName.replace(TRAILING_COUNT, ''),
        foldedName.replace(RECORD_NUMBER, ''),
      ];
      if (isSpelledOtherwise(label, name)) return Grade.resembles;
      return leads.some((lead) => bare(lead.replaceAll(' & ', ' and ')) === plain) ? Grade.lead : Grade.part;
    }
    const respelled = gradeRespelled(plainName);
    if (respelled) return respelled;
    const shared = words.filter((word) => plainName.includes(word.slice(0, Math.max(4, word.length - 2))));
    const overlaps = shared.length > 0 && shared.length * 2 >= words.length && shared.join('').length > 1;
    return overlaps || indexOfWords(plain, plainName) >= 0 ? Grade.resembles : Grade.none;
  };
}

export function gradeLabel(label: string, name: string): Grade {
  return labelGrader(label)(name);
}

type Named = Pick<ElementFacts, 'name' | 'aliases' | 'icons'>;

/** Whether one of the element's icons goes by the label. Words of its own outrank its picture, unless `isIcon`. */
export function isIconOf(label: string, { name, icons = [] }: Named, isIcon: boolean = false): boolean {
  const isPictureOnly = !/\p{L}/u.test(name) || icons[0] === name.replaceAll('_', ' ');
  return (isIcon || isPictureOnly) && icons.some((icon) => meaningsOf(icon).includes(bare(label)));
}

/** As `labelGrader`, over an element's name and aliases. */
export function elementGrader(label: string): (element: Named) => Grade {
  const grade = labelGrader(label);
  // An icon's text may repeat the words beside it, and then those words are the whole name.
  const most = (alias: string, name: string): Grade => (name === `${alias} ${alias}` ? Grade.exact : Grade.alias);
  return ({ name, aliases = [] }) =>
    Math.max(grade(name), ...aliases.map((alias) => Math.min(grade(alias), most(alias, name)))) as Grade;
}

/** Whether the name is the label and then the place, as "More options for Oak" is in the row of Oak. */
function isLabelForPlace(label: string, within: string, name: string): boolean {
  const [start, words] = [`${bare(label)} for `, bare(name)];
  return words.startsWith(start) && namesPlace(within)(words.slice(start.length).replace(/^'(.+)'$/, '$1'));
}

function keepBest<T>(items: T[], score: (item: T) => number): T[] {
  const scores = items.map(score);
  const best = Math.max(...scores);
  return items.filter((_, index) => scores[index] === best);
}

interface Graded extends Evidence {
  element: PageElement;
  /** Only the meaning of its icon has the label. */
  isByIcon?: boolean;
}

/** Near misses, best first. Those in a row or section that has some of the words come before the rest. */
function nearest(graded: Graded[]): PageElement[] {
  const nearness = ({ grade, within = Within.none }: Graded): number =>
    (grade >= Grade.part && within ? 100 : 0) + grade * 10 + within;
  const sorted = graded.toSorted((a, b) => nearness(b) - nearness(a));
  return sorted.slice(0, CANDIDATES_LISTED).map(({ element }) => element);
}

function gradeAll({ label, kind, isIcon, within }: Description, elements: readonly PageElement[]): Graded[] {
  const gradeOf = elementGrader(label);
  const hasNamesake = kind !== undefined && elements.some((element) => isNamesake(kind, element));
  const byWords = (element: PageElement): Grade => {
    if (!kind) return label ? gradeOf(element) : Grade.exact;
    if (!fitAsKind(kind, element) && !isNamesake(kind, element)) return Grade.none;
    return hasNamesake ? Grade.resembles : Grade.lead;
  };
  return elements.flatMap((element): Graded[] => {
    const worded = byWords(element);
    const isByIcon = !kind && worded < Grade.lead && isIconOf(label, element, isIcon);
    const isForPlace = worded === Grade.part && !!within && isLabelForPlace(label, within, element.name);
    const grade = isByIcon || isForPlace ? Grade.lead : worded;
    return grade ? [{ element, grade, isByIcon, within: within ? gradeWithin(within, element) : undefined }] : [];
  });
}

/** What is drawn outranks what only the markup says: three bars are "the menu", and not an arrow of the class `menu`. */
function withoutOutdrawn(graded: Graded[], label: string): Graded[] {
  const isDrawn = ({ name, icons = [] }: PageElement): boolean => isIconOf(label, { name, icons: icons.slice(0, 1) });
  if (!graded.some(({ element }) => isDrawn(element) && !element.covered)) return graded;
  const isOnlyMarked = (element: PageElement): boolean =>
    !element.name && !isDrawn(element) && element.icons?.includes(bare(label)) === true;
  return graded.filter(({ element, within }) => within !== undefined || !isOnlyMarked(element));
}

/** The sure matches. An icon's meaning is not sure beside a control that has the word: "+" beside "Add to basket". */
function sureAmong(graded: Graded[], { label, roles, prefer, isIcon, inDialog }: Description): Graded[] {
  const isWorded = ({ element, grade, isByIcon, within = Within.row }: Graded): boolean =>
    !isByIcon && grade >= Grade.part && isSureWithin(within) && ((prefer ?? roles)?.includes(element.role) ?? true);
  const trustsIcons = isIcon || !graded.some(isWorded);
  return graded.filter(
    (each) =>
      (roles?.includes(each.element.role) ?? true) &&
      (!inDialog || each.element.inDialog) &&
      (trustsIcons || !each.isByIcon) &&
      isSure(label, each.element, each),
  );
}

function keepElements(graded: Graded[], narrow: (elements: PageElement[]) => PageElement[]): Graded[] {
  const kept = narrow(graded.map(({ element }) => element));
  return graded.filter(({ element }) => kept.includes(element));
}

/** Matches the description against `elements`, which have to be in page order. Only a sure match counts. */
export function matchElement(description: Description, elements: readonly PageElement[]): Match {
  const { kind, prefer, within, nth } = description;
  const label = kind ? '' : description.label;
  const graded = gradeAll(description, elements);
  const isUnaccented = ({ name }: PageElement): boolean => hasWords(name, label) && !hasSameAccents(label, name);
  let clear = sureAmong(withoutOutdrawn(graded, description.label), description);
  if (!clear.length) return { kind: 'none', candidates: nearest(graded) };
  // With a place named, a looser label in the row "Milk" beats a better one in the row "Milk, oat".
  clear = keepBest(clear, (each) => Number((each.within ?? Within.row) >= Within.section));
  if (!nth && !prefer?.includes('button') && !prefer?.includes('link')) {
    // An entry's picture or count may spoil its name, so any whole name will do for the list that has just been opened.
    const whole = clear.filter(({ grade }) => grade >= Grade.alias);
    const opened = keepElements(whole, inOpenList);
    if (opened.length < whole.length) clear = opened;
  }
  if (prefer?.includes('file') && clear.some(({ element, grade }) => element.role === 'file' && grade >= Grade.alias)) {
    // A link or a tab that has the name of a file input leads away from it.
    clear = clear.filter(({ element }) => element.role !== 'link' && element.role !== 'tab');
  }
  clear = keepBest(clear, ({ grade }) => grade);
  clear = keepBest(clear, (each) => each.within ?? Within.none);
  clear = keepBest(clear, ({ element }) => Number(!isUnaccented(element)));
  if (prefer) clear = keepBest(clear, ({ element }) => Number(prefer.includes(element.role)));
  if (prefer?.includes('tab')) {
    const fitAsTab = ({ role, isTablike, inTabRow }: PageElement): number =>
      role === 'tab' || isTablike ? 2 : Number(!!inTabRow);
    clear = keepBest(clear, ({ element }) => fitAsTab(element));
  }
  clear = keepElements(clear, inFront);
  if (kind) clear = keepBest(clear, ({ element }) => fitAsKind(kind, element));
  // The filters above leave only elements of one grade.
  const { element: best, isByIcon: _isByIcon, ...evidence } = clear[0] as Graded;
  const { grade } = evidence;
  if (grade === Grade.lead && OPTION_ROLES.includes(best.role)) {
    // "Korea" fits "South Korea" as well as it fits "Korea, North".
    const isRival = (each: Graded): boolean =>
      each.grade === Grade.part && each.element.role === best.role && each.within === evidence.within;
    clear = graded.filter((each) => clear.includes(each) || isRival(each));
  }
  if (grade === Grade.part && goesOnToDescribe(label, best.name)) {
    // "Shop name" fits "Shop name suffix" as well as it fits "Shop name as customers see it".
    const startsAlike = ({ element, within: placed }: Graded): boolean =>
      FIELD_ROLES.includes(element.role) &&
      placed === evidence.within &&
      bare(element.name).startsWith(`${bare(label)} `);
    clear = graded.filter((each) => clear.includes(each) || startsAlike(each));
  }
  if (within && !isTitleOfRow(within, best)) {
    // A name that is the buyer in one row and the seller in another names neither of them more.
    clear = graded.filter((each) => clear.includes(each) || (each.element.mention === within && each.grade === grade));
  }
  const equals = clear.map(({ element }) => element);
  const found = nth ? equals.slice(nth > 0 ? nth - 1 : -1).slice(0, 1) : equals;
  if (!found.length) return { kind: 'none', candidates: equals.slice(0, CANDIDATES_LISTED) };
  const [first] = keepBest(found, (element) => Number(!element.offscreen && !element.covered));
  if (first && (found.length === 1 || haveOneEffect(found))) {
    const isByLine = first.role === 'clickable' && label !== '' && grade > gradeLabel(label, first.name);
    return { kind: 'one', element: isByLine ? { ...first, matchedLine: label } : first, evidence };
  }
  return { kind: 'ambiguous', candidates: found.slice(0, CANDIDATES_LISTED), count: found.length, evidence };
}

export interface Choice {
  label: string;
  value?: string;
  group?: string;
}

function numberIn(text: string): number | undefined {
  return /^\d{1,9}$/.test(text.trim()) ? Number(text) : undefined;
}

/**
 * Whether a person who gives `wanted` as a label could mean something else than the option that has it as its hidden
 * value. The value 2 often belongs to "3 adults", or to March.
 */
function isValueMisleading(wanted: string, option: Choice, options: readonly Choice[]): boolean {
  const grade = labelGrader(wanted);
  // A short code, such as DE, resembles many labels by chance.
  const lowest = wanted.length > 3 ? Grade.resembles : Grade.part;
  const own = grade(option.label);
  if (options.some((other) => other !== option && grade(other.label) >= Math.max(lowest, own))) return true;
  if (numberIn(wanted) === undefined || own >= Grade.part) return false;
  return /\d/.test(option.label) || options.some(({ value, label }) => value === '0' && /^jan|^sun|^mon/i.test(label));
}

/**
 * The options that `wanted` names. Only a result of exactly one option is a match. By `label`, a hidden value counts
 * only where no label could be meant. Callers often pass a label as `value` by mistake, so a `value` that is one
 * option's value and another option's label returns both options.
 */
export function matchOptions<T extends Choice>(wanted: string, by: 'label' | 'value', options: readonly T[]): T[] {
  const grade = labelGrader(wanted);
  const gradeOf = (option: T): number => {
    if (option.label === wanted.trim()) return Grade.exact + 1;
    if (numberIn(wanted) !== undefined && numberIn(wanted) === numberIn(option.label)) return Grade.same;
    return Math.max(
      grade(option.label),
      option.group ? Math.min(grade(`${option.label} (${option.group})`), Grade.alias) : 0,
    );
  };
  const byValue = options.filter((option) => option.value === wanted);
  const best = keepBest([...options], gradeOf).filter((option) => gradeOf(option) >= Grade.lead);
  const wholeLabels = best.filter((option) => gradeOf(option) >= Grade.same);
  // "Korea" fits "South Korea" as well as it fits "Korea, North".
  const isByLead = best.some((option) => gradeOf(option) === Grade.lead);
  const byLabel = isByLead ? options.filter((option) => gradeOf(option) >= Grade.part) : best;
  const isSame = (option: T): boolean => gradeOf(option) >= Grade.exact;
  if (by === 'label') {
    return byLabel.length ? byLabel : byValue.filter((option) => !isValueMisleading(wanted, option, options));
  }
  if (!byValue.length) return byLabel;
  return byValue.some(isSame) ? byValue : [...new Set([...byValue, ...wholeLabels.filter(isSame)])];
}
