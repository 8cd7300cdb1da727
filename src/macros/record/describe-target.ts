// Describes a control that was acted on as a saved target, by which replay can find the same control again.

import { CHECKABLE_ROLES, FIELD_ROLES } from '../../observer/matcher.js';
import type { PageElement } from '../../observer/model.js';
import { hasWords, wordsOf } from '../../observer/wording.js';
import { fill, placeholdersIn } from '../../runner/values.js';
import { compact, type Hints, type NamedText, type SavedTarget } from '../file/macro.js';
import { textsOfTarget } from '../file/parameters.js';
import { describedTarget, isFoundByPlace } from '../match/described.js';
import { rowNamesOf } from '../match/named-text.js';
import {
  hintsOf,
  isSiteLink,
  leadToOnePlace,
  listTitleOf,
  nameWithoutRow,
  rowTextsOf,
  sectionNamesOf,
  titlesOver,
} from '../match/surroundings.js';
import { TargetMatcher } from '../match/target-matcher.js';
import { adjacentTextOf, isProse, isSameLabel, isVolatile } from '../match/volatile-text.js';
import type { Naming } from '../step-words.js';
import { NamedTexts } from './describe-named.js';
import { withoutRandomId } from './random-ids.js';
import type { Templates } from './templates.js';

const PIECES_KEPT = 6;
const SERIAL_NUMBER = /^\D{0,20}\d{3,}\D{0,4}$/;

/** A control as it was when it was acted on. */
export interface SeenTarget {
  element: PageElement;
  /** The other controls with a similar name. Absent if the page could not be read. */
  alike?: readonly PageElement[];
  /** The caller's words for the control, given only if those words found it without a model's help. */
  wording?: string;
  /** The readings of the step that asked for the control, whoever then found it. */
  namings?: readonly Naming[];
}

const isOnlyParameter = (text: string): boolean => /^\{\{[^{}]*\}\}$/.test(text);
const hasParameter = (text: string): boolean => placeholdersIn(text).length > 0;

/**
 * The placeholder by which the caller named only a part of `text`. With q = "scarf", the wording "the {{q}} result" and
 * the text "Wool scarf" give `{{q}}`.
 */
function partOf(text: string, wording: string | undefined, templates: Templates): string | undefined {
  if (!wording || hasWords(fill(wording, templates.values), text)) return undefined;
  const asked = placeholdersIn(templates.sentence(wording));
  const name = placeholdersIn(templates.label(text, wording)).find((used) => asked.includes(used));
  const isWhole = name !== undefined && isSameLabel(text, templates.values[name] ?? '');
  return name === undefined || isWhole ? undefined : `{{${name}}}`;
}

function describeName(
  { element, wording }: SeenTarget,
  templates: Templates,
): Pick<SavedTarget, 'name' | 'partial' | 'beside'> {
  const part = partOf(element.name, wording, templates);
  if (part) return { name: part, partial: true, beside: adjacentTextOf(fill(part, templates.values), element.name) };
  const name = templates.label(element.name, wording);
  // Typing "Email" into a form does not make its Email field a parameter.
  const isChance = FIELD_ROLES.includes(element.role) && isOnlyParameter(name) && !wording?.includes(name);
  return { name: isChance ? element.name : name };
}

function describeRow(
  { element, wording }: SeenTarget,
  twins: readonly PageElement[],
  templates: Templates,
): Pick<SavedTarget, 'context' | 'within' | 'beside'> {
  const row = rowTextsOf(element);
  const holder = row.find((piece) => partOf(piece, wording, templates));
  const within = holder && partOf(holder, wording, templates);
  const isWhole = (piece: string): boolean => isOnlyParameter(templates.label(piece, wording));
  if (within && !row.some(isWhole)) {
    // Words that every row has around the value, like "Order" in "Order {{number}}", are saved with the placeholder.
    const sharedWords = wordsOf(templates.label(holder, wording).replace(within, ' '));
    const hasSharedWords = ({ row = [] }: PageElement): boolean =>
      row.some((piece) => sharedWords.every((word) => hasWords(piece, word)));
    const beside = adjacentTextOf(fill(within, templates.values), holder);
    return !beside && twins.length && twins.every(hasSharedWords)
      ? { context: [templates.label(holder, wording)] }
      : { within, beside };
  }
  const isShared = (piece: string): boolean => twins.length > 0 && twins.every((twin) => twin.row?.includes(piece));
  const pieces = row
    .map((piece) => ({ piece, saved: templates.label(piece, wording) }))
    .filter(({ piece, saved }) => hasParameter(saved) || !isVolatile(piece))
    .filter(({ piece, saved }, at) => !at || hasParameter(saved) || !(isProse(piece) || isShared(piece)))
    .map(({ saved }) => saved);
  // If a parameter chooses the row, the other cells are not saved, because they will differ for another value.
  const asked = placeholdersIn(wording ?? '');
  const chosen = pieces.filter(
    (saved, at) => hasParameter(saved) && (!at || placeholdersIn(saved).some((name) => asked.includes(name))),
  );
  const naming = chosen.some(isOnlyParameter) ? chosen.filter(isOnlyParameter) : chosen;
  return { context: naming.length ? naming : pieces.filter((saved, at) => at < PIECES_KEPT || hasParameter(saved)) };
}

/** The template for a title. Undefined if the title may depend on a value without quoting that value. */
function titleOf(
  title: string | undefined,
  { element, wording }: SeenTarget,
  templates: Templates,
): string | undefined {
  if (!title) return undefined;
  const saved = templates.label(title, wording);
  const isAsked = hasWords(wording ?? '', title);
  return hasParameter(saved) || isAsked || element.inDialog || !templates.mayFollowValue(title) ? saved : undefined;
}

/**
 * Describes the surroundings of a control that is not in a list and has no twin (another control of the same name).
 * Only the nearest titles are saved, so the rest of the page is free to change.
 */
function describeNear({ element, wording }: SeenTarget, templates: Templates): Partial<SavedTarget> {
  // A field is known by its own label, and filling it commits to nothing.
  if (element.name && FIELD_ROLES.includes(element.role)) return {};
  if (isSiteLink(element) && templates.hasUsedValue) return {};
  // "Yes" means nothing without its question.
  if (element.role === 'radio' && element.group) return { section: templates.label(element.group, wording) };
  const [lead, ...others] = rowTextsOf(element).filter((piece) => !isVolatile(piece) && !isProse(piece));
  const titles = [lead, ...others.filter((piece) => SERIAL_NUMBER.test(piece)), titlesOver(element)[0]];
  const near = [...new Set(titles)].flatMap((title) => titleOf(title, { element, wording }, templates) ?? []);
  const [name] = near.flatMap(placeholdersIn);
  if (name === undefined) return { near };
  return near.includes(`{{${name}}}`) ? { near: [`{{${name}}}`] } : { within: `{{${name}}}` };
}

/** The control's section that the fewest rivals are also in. Undefined if all rivals are in all of its sections. */
function distinguishingSection(element: PageElement, rivals: readonly PageElement[]): string | undefined {
  const sharing = (section: string): number => rivals.filter((rival) => sectionNamesOf(rival).includes(section)).length;
  const distinguishing = sectionNamesOf(element).filter((section) => sharing(section) < rivals.length);
  return distinguishing.sort((a, b) => sharing(a) - sharing(b))[0];
}

/**
 * Whether a field is told from its twins by the title of its group, like "Name" under "Sender". Its row is not saved
 * then, because that row is the whole group, and changes as soon as the group gains a second such field.
 */
function isKnownByGroup(element: PageElement, twins: readonly PageElement[]): boolean {
  const [title = ''] = rowTextsOf(element);
  const isField = [...FIELD_ROLES, ...CHECKABLE_ROLES].includes(element.role) && element.name !== '';
  return (
    isField && sectionNamesOf(element).includes(title) && !twins.some((twin) => sectionNamesOf(twin).includes(title))
  );
}

/** The hints that do not belong to one row, as a field's name "qty_kale" or a caption from the next cell does. */
function hintsForAnyRow(element: PageElement, others: readonly PageElement[]): Hints {
  const ownTexts = [...rowTextsOf(element), element.value ?? ''].filter(Boolean);
  const isGeneral = ([name, hint]: [string, string]): boolean =>
    name !== 'href' &&
    (others.length
      ? others.some((other) => hintsOf(other)[name as keyof Hints] === hint)
      : !ownTexts.some((text) => hasWords(hint, text)));
  return Object.fromEntries(Object.entries(hintsOf(element)).filter(isGeneral));
}

/** The step's words without the value that it enters into a field, which says nothing of where the field is. */
function withoutValue({ element, wording }: SeenTarget, naming: Naming | undefined): string | undefined {
  if (!wording || !naming?.value || !FIELD_ROLES.includes(element.role)) return wording;
  return [naming.label, naming.within].filter(Boolean).join(' in ');
}

/** Describes a control by the words of its step, and just strictly enough to tell it from the others on the page. */
export function describeTarget(given: SeenTarget, templates: Templates): SavedTarget {
  const { element, alike, namings = [] } = given;
  const described = describedTarget(element, (words) => templates.ownWords(words));
  if (described && isFoundByPlace(element)) return described;
  const others = (alike ?? []).filter(
    (other) =>
      other.role === element.role &&
      isSameLabel(nameWithoutRow(other), nameWithoutRow(element)) &&
      String(other.row) !== String(element.row),
  );
  const texts = new NamedTexts(element, others, templates);
  const naming = texts.bestOf(namings);
  const seen = { ...given, wording: withoutValue(given, naming) };
  const { wording } = seen;
  const fitting = (target: SavedTarget, among: readonly PageElement[]): PageElement[] => {
    const matcher = new TargetMatcher(target, templates.values);
    return among.filter((other) => matcher.fits(other) && !leadToOnePlace(element, other));
  };
  const rowNames = rowNamesOf({ named: texts.inPlace(naming?.within) });
  const isAnyRow = rowNames.some(hasParameter);
  // "Edit Kale" in the row `{{seed}}` is saved as "Edit", which the controls of all the rows share.
  const name: Pick<SavedTarget, 'name' | 'partial'> =
    isAnyRow && naming && !hasParameter(naming.label) && nameWithoutRow(element) !== element.name
      ? { name: templates.label(nameWithoutRow(element), wording) }
      : describeName(seen, templates);
  const inName = naming ? texts.inName(naming, name.partial === true) : [];
  const named = { role: element.role, ...name, named: inName, in_dialog: element.inDialog };
  const twins = isAnyRow ? [...new Set([...others, ...fitting(named, alike ?? [])])] : fitting(named, alike ?? []);
  const allHints = isAnyRow ? hintsForAnyRow(element, others) : hintsOf(element);
  const hints = withoutRandomId(allHints);
  const hasTwins = twins.some(({ role }) => role === element.role) && !isKnownByGroup(element, twins);
  const isInList = hasTwins || (element.inRow === true && (!hints.href || rowNames.length > 0));

  // A control that a parameter names may be anywhere on the next run, so its place is not saved. If a parameter chooses
  // its place, the link's address is not saved, because another value leads to another address.
  let loose: SavedTarget = named;
  if (!hasParameter(named.name)) {
    // The list's title is saved because the same item may later stand in another list, such as "Saved for later".
    const list = isInList ? titleOf(listTitleOf(element), seen, templates) : undefined;
    // If the step's own words found the row, its other cells are free to change.
    const isNamedRow = isAnyRow || (isInList && rowNames.length > 0 && wording !== undefined);
    const place = isNamedRow ? {} : isInList ? describeRow(seen, twins, templates) : describeNear(seen, templates);
    loose = textsOfTarget({ ...named, ...place }).some(hasParameter)
      ? { ...named, ...place, list, hints: compact({ ...hints, href: undefined }) }
      : { ...named, ...place, list, hints };
  }
  // A parameter that was found in the row by its text keeps its cell too.
  const found = textsOfTarget({ name: '', context: loose.context, within: loose.within }).flatMap(placeholdersIn);
  const within = isAnyRow ? [] : [...new Set(found)].map((parameter) => `{{${parameter}}}`);
  // Outside a list, the texts around a control come and go, so only a title's position says anything.
  const inPlace = texts
    .inPlace([naming?.within ?? '', ...within].join(' · '), loose)
    .map((each) => (isInList || each.position === 1 ? each : { ...each, position: undefined }));
  loose = { ...loose, named: [...inName, ...(naming ? texts.inLabel(naming) : []), ...inPlace] };
  const section = distinguishingSection(element, fitting({ ...loose, near: undefined, list: undefined }, twins));
  const placed = section ? { ...loose, section: templates.label(section, wording) } : loose;
  const exact: SavedTarget = {
    ...placed,
    context: rowTextsOf(element).map((each) => templates.label(each, wording)),
    match: 'exact',
  };
  const looseToStrict: SavedTarget[] = [
    ...(alike ? [placed] : []),
    ...(alike && !placed.context?.length ? [{ ...placed, match: 'exact' as const }] : []),
    exact,
    { ...exact, hints: allHints, match: 'hints' },
  ];
  const enough = isFeatureless(element) ? undefined : looseToStrict.find((target) => !fitting(target, twins).length);
  if (!enough && described) return described;
  return withNamed(enough ?? { ...exact, match: 'ask' }, naming);
}

/** Compacts the target, but keeps an empty `named` where replay would otherwise look for the step's words in `for`. */
function withNamed(target: SavedTarget, naming: Naming | undefined): SavedTarget {
  const named: NamedText[] | undefined = naming?.within || naming?.nth ? (target.named ?? []) : undefined;
  return { ...compact(target), ...(named && { named }) };
}

/** Whether the control has no name, hints, row or section, so that only its position identifies it. */
function isFeatureless(element: PageElement): boolean {
  const marks = [element.name, ...Object.values(hintsOf(element)), ...rowTextsOf(element), ...sectionNamesOf(element)];
  return (
    !FIELD_ROLES.includes(element.role) &&
    element.role !== 'file' &&
    element.role !== 'scroller' &&
    !marks.some(Boolean)
  );
}

/** Describes what the controls of a loop's rounds have in common, or gives undefined if they are not alike. */
export function describeEach(
  seenTargets: readonly SeenTarget[],
  items: readonly string[],
  templates: Templates,
): SavedTarget | undefined {
  const [first] = seenTargets;
  if (!first) return undefined;
  const { element, wording } = first;
  const name = nameWithoutRow(element);
  if (!seenTargets.every((other) => isSameLabel(nameWithoutRow(other.element), name))) return undefined;
  const isCommon = (text: string, textsOf: (element: PageElement) => string[]): boolean =>
    seenTargets.every((other) => textsOf(other.element).some((each) => isSameLabel(each, text)));
  const isAsked = (piece: string): boolean => hasWords(fill(wording ?? '', templates.values), piece);
  const section = titlesOver(element).find(
    (each) => isCommon(each, sectionNamesOf) && !items.some((item) => hasWords(each, item)),
  );
  const isOneList = seenTargets.every((other) => isSameLabel(listTitleOf(other.element) ?? '', section ?? ''));
  const texts = new NamedTexts(element, [], templates);
  const naming = texts.bestOf(first.namings ?? []);
  const title = section && templates.label(section, wording);
  const target: SavedTarget = {
    role: element.role,
    name: templates.label(name, wording),
    context: rowTextsOf(element)
      .filter((piece) => !naming?.within && isAsked(piece) && isCommon(piece, rowTextsOf))
      .map((piece) => templates.label(piece, wording)),
    section: title,
    list: isOneList ? title : undefined,
    in_dialog: element.inDialog,
    in_row: seenTargets.every((other) => other.element.inRow) || undefined,
    hints: name ? undefined : compact({ ...hintsOf(element), href: undefined, id: undefined }),
    match: 'each',
  };
  if (!naming) return compact(target);
  const inPlace = texts.inPlace(naming.within, target);
  const inName = texts.inName(naming, false);
  const matcher = new TargetMatcher({ ...target, named: [...inName, ...inPlace] }, templates.values);
  // Without the step's words, the loop would go on to rows that the step did not name.
  const isLost = naming.within !== undefined && !inPlace.length;
  const isHeld = !matcher.target.named?.length || seenTargets.every((each) => matcher.fits(each.element));
  return isHeld && !isLost ? withNamed(matcher.target, naming) : undefined;
}
