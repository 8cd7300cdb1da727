// Matches a label against elements' names, and gives one clear match, several equal matches, or none.
import { type Evidence, Grade, Within } from './grades.js';
import type { Description, ElementFacts, Match, PageElement, Role } from './model.js';
import { bare, fold, hasWords, indexOfWords, wordsOf } from './wording.js';

export { fold, hasWords };

export const FIELD_ROLES: readonly Role[] = ['textbox', 'searchbox', 'combobox', 'spinbutton', 'slider', 'listbox'];
export const CHECKABLE_ROLES: readonly Role[] = ['checkbox', 'switch', 'radio', 'menuitemcheckbox', 'menuitemradio'];

export const CANDIDATES_LISTED = 8;

const FIELD_MARKS = /(?<=\S) ?[*:][ *:]*$/;
const ICON = /[\p{So}←-⇿]/u;
/**
 * An aside at the end of a name, as in "Zurich (ZRH)" or "Apron, €24". Words after a conjunction are not an aside,
 * because they add a second action: "Cancel, and lose my order".
 */
const ASIDE = / ?[([].*$|(?: [-|·•]|,) (?!(?:and|but|or|then) ).*$/;
const TRAILING_COUNT = / \d{1,3}\+?$/;
const CONTAINER_WORD = /^the | (?:row|section|dialog|modal|form|card|panel|group|menu|list|table|frame|item)$/g;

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
  const plain = bare(label);
  const words = wordsOf(label);
  const icon = ICON.exec(folded)?.[0];
  const gradeRespelled = respellingGrader(plain);
  return (name) => {
    const foldedName = fold(name);
    if (!foldedName || !folded) return Grade.none;
    if (foldedName === folded || foldedName.replace(FIELD_MARKS, '') === folded) return Grade.exact;
    if (!plain) return foldedName.includes(folded) ? Grade.resembles : Grade.none;
    const plainName = bare(foldedName);
    const hasOtherIcon = icon !== undefined && ICON.test(foldedName) && !foldedName.includes(icon);
    if (plainName === plain) return hasOtherIcon ? Grade.resembles : Grade.same;
    if (indexOfWords(plainName, plain) >= 0) {
      const leads = [foldedName.replace(ASIDE, ''), plainName.replace(TRAILING_COUNT, '')];
      return leads.some((lead) => bare(lead) === plain) ? Grade.lead : Grade.part;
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

type Named = Pick<ElementFacts, 'name' | 'aliases'>;

/** As `labelGrader`, over an element's name and aliases. */
export function elementGrader(label: string): (element: Named) => Grade {
  const grade = labelGrader(label);
  return ({ name, aliases = [] }) =>
    Math.max(grade(name), ...aliases.map((alias) => Math.min(grade(alias), Grade.alias))) as Grade;
}

type Placed = Pick<ElementFacts, 'row' | 'sections' | 'context' | 'group'>;

/** How well the element's row or sections carry the words of `within`. */
export function gradeWithin(within: string, element: Placed): Within {
  const row = element.row ?? [];
  const sections = [...(element.sections ?? []), element.group ?? ''];
  const grade = (words: string): Within => {
    const wanted = bare(words) || fold(words);
    const isWhole = (piece: string): boolean => wanted !== '' && (bare(piece) || fold(piece)) === wanted;
    const printed = words.split(' · ').map(bare);
    if ([...row, element.context ?? ''].some(isWhole)) return Within.row;
    if (printed.length > 1 && printed.every((part) => row.some((piece) => bare(piece) === part))) return Within.row;
    if (sections.some(isWhole)) return Within.section;
    if (row.some((piece) => hasWords(piece, words))) return Within.rowPart;
    if (sections.some((section) => hasWords(section, words))) return Within.sectionPart;
    return isScattered(wordsOf(words), [...row, ...sections]) ? Within.scattered : Within.none;
  };
  const asTyped = grade(within);
  const shortened = fold(within).replace(CONTAINER_WORD, '');
  return asTyped >= Within.section || shortened === fold(within)
    ? asTyped
    : (Math.max(asTyped, grade(shortened)) as Within);
}

/**
 * Whether every word is somewhere in the pieces. A number counts only next to the word before it, so "Invoice 7" does
 * not match the row of invoice 8 that has a 7 in another cell.
 */
function isScattered(words: string[], pieces: string[]): boolean {
  const text = pieces.map((piece) => wordsOf(piece).join(' ')).join(' ');
  const terms = words.map((word, index) => (/^\d+$/.test(word) && index ? `${words[index - 1]} ${word}` : word));
  return terms.length > 1 && terms.every((term) => indexOfWords(text, term) >= 0);
}

function keepBest<T>(items: T[], score: (item: T) => number): T[] {
  const scores = items.map(score);
  const best = Math.max(...scores);
  return items.filter((_, index) => scores[index] === best);
}

/**
 * The lowest grade that counts as a match. A wrong press cannot be undone, so only a field matches by a part of its
 * name.
 */
function lowestClearGrade(element: ElementFacts): Grade {
  return FIELD_ROLES.includes(element.role) && !element.plain ? Grade.part : Grade.lead;
}

/** Whether the elements are all links to one address with the same context, so that any of them will do. */
function leadToOnePlace([first, ...rest]: PageElement[]): boolean {
  const href = first?.href;
  return (
    href !== undefined &&
    /^https?:[^#]*(#.+)?$/.test(href) &&
    rest.every((other) => other.href === href && other.context === first?.context)
  );
}

/** Matches the description against `elements`, which have to be in page order. */
export function matchElement(description: Description, elements: readonly PageElement[]): Match {
  const { label, roles, prefer, within } = description;
  const gradeOf = elementGrader(label);
  const graded = elements
    .map((element) => ({ element, grade: label ? gradeOf(element) : Grade.exact }))
    .filter(({ grade }) => grade > Grade.none);
  let clear = graded.filter(
    ({ element, grade }) =>
      grade >= lowestClearGrade(element) &&
      (roles?.includes(element.role) ?? true) &&
      (!within || gradeWithin(within, element) > Within.none),
  );
  if (!clear.length) {
    const nearest = graded.toSorted((a, b) => b.grade - a.grade).slice(0, CANDIDATES_LISTED);
    return { kind: 'none', candidates: nearest.map(({ element }) => element) };
  }
  clear = keepBest(clear, ({ grade }) => grade);
  if (within) clear = keepBest(clear, ({ element }) => gradeWithin(within, element));
  if (prefer) clear = keepBest(clear, ({ element }) => Number(prefer.includes(element.role)));
  if (clear.some(({ element }) => element.inDialog && !element.covered)) {
    clear = clear.filter(({ element }) => element.inDialog || !element.covered);
  }
  const found = clear.map(({ element }) => element);
  // The filters above leave only elements of one grade.
  const { element: best, grade } = clear[0] as (typeof clear)[number];
  const evidence: Evidence = { grade, within: within ? gradeWithin(within, best) : undefined };
  const [first] = keepBest(found, (element) => Number(!element.offscreen && !element.covered));
  if (first && (found.length === 1 || leadToOnePlace(found))) {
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

/**
 * The options that `wanted` names. Only a result of exactly one option is a match. By `label`, labels are tried before
 * values. Callers often pass a label as `value` by mistake, so a `value` that is one option's value and another
 * option's label returns both options.
 */
export function matchOptions<T extends Choice>(wanted: string, by: 'label' | 'value', options: readonly T[]): T[] {
  const grade = labelGrader(wanted);
  const gradeOf = (option: T): number => {
    if (option.label === wanted.trim()) return Grade.exact + 1;
    return Math.max(
      grade(option.label),
      option.group ? Math.min(grade(`${option.label} (${option.group})`), Grade.alias) : 0,
    );
  };
  const byValue = options.filter((option) => option.value === wanted);
  const byLabel = keepBest([...options], gradeOf).filter((option) => gradeOf(option) >= Grade.lead);
  const wholeLabels = byLabel.filter((option) => gradeOf(option) >= Grade.same);
  const isSame = (option: T): boolean => gradeOf(option) >= Grade.exact;
  if (by === 'label' && wholeLabels.length) return wholeLabels;
  if (!byValue.length) return byLabel;
  return byValue.some(isSame) ? byValue : [...new Set([...byValue, ...wholeLabels.filter(isSame)])];
}
