// Searches the whole frame, past the cap on rows. A search only makes a shortlist, from which the server's matcher
// picks.

import { Failure } from '../../../core/failure.js';
import { clip } from '../../../core/text.js';
import { Grade, Within } from '../../grades.js';
import { gradeWithin, labelGrader } from '../../matcher.js';
import type { Description } from '../../model.js';
import { positionedPlace, standsAt } from '../../naming/positions.js';
import { selectorIn } from '../../naming/selectors.js';
import type { Box, FrameRow, FrameSearch } from '../../page-protocol.js';
import { isOtherSubject } from '../../row-context.js';
import type { FrameScope } from '../../scope.js';
import { type Structure, selectorOf } from '../../structures.js';
import { placeFilter } from '../../within.js';
import { bare, fold, hasWords } from '../../wording.js';
import { containerName, LONGEST_TEXT_SENT, nameOf, visibleText } from '../dom/accessible-name.js';
import { closest, contains, isRendered, matches, parentOf } from '../dom/dom.js';
import type { Control, Scan } from '../dom/items.js';
import { elementOf, findElement } from '../dom/registry.js';
import { declaredRole } from '../dom/roles.js';
import { mutationCount, watchedShadowRoots } from '../watch/mutations.js';
import { effectOf } from './effects.js';
import { addSurroundings, describe, groupOf, rawValueOf } from './element-state.js';
import { isNamedAfterLink } from './field-names.js';
import { describeFrame } from './frames.js';
import { type Graded, gradeControls } from './graded-controls.js';
import { mentionTest } from './mentions.js';
import { plainControl, plainControls } from './plain-controls.js';
import { positionsOf } from './positions.js';
import { textAsShown } from './read.js';
import { distanceFrom, isJustOpened, openerOf } from './recent.js';
import { columnsOf } from './row-columns.js';
import { scanAround, scanPage, withCurrentScan } from './scan.js';
import { scopeTest } from './scope.js';
import { isOutOfReach, isSeen } from './seen.js';
import { isSensitive } from './sensitive.js';
import { MOST_ROW_ITEMS, placeNamesOf, placeTextsOf, rowOf, subjectOf } from './surroundings.js';
import { isInTabRow } from './tab-row.js';
import { isInToolbar } from './undeclared-places.js';
import { Visibility } from './visibility.js';

export interface SearchRequest {
  description: Description;
  most: number;
  /** `text` looks at plain text and named regions in place of controls; `groups` at the names of radio groups. */
  among?: 'text' | 'groups' | Structure;
  view?: Box | null;
  /** Leave out what a person cannot see, such as a button on the next slide. */
  seenOnly?: boolean;
  /** The id of a field, from which each row gets its `distance`. */
  beside?: number;
  scope?: FrameScope;
}

function groupedRadios(scan: Scan, label: string): Control[] {
  const grade = labelGrader(label);
  const radios = scan.controls.filter(({ role }) => role === 'radio');
  // A group with no markup of its own goes by the words just before its first radio.
  const captioned = radios.filter((radio) => {
    const before = scan.items.slice(Math.max(0, radio.index - 2), radio.index);
    return (
      !groupOf(radio.element) &&
      before.some((item) => item.kind === 'text' && item.owner === 'page' && grade(item.text) >= Grade.lead)
    );
  });
  const firstOfGroup = new Map<Element | undefined, Control>();
  for (const radio of radios.filter(({ element }) => grade(groupOf(element) ?? '') >= Grade.lead).reverse()) {
    firstOfGroup.set(
      closest(parentOf(radio.element), (at) => containerName(at) !== ''),
      radio,
    );
  }
  return [...firstOfGroup.values(), ...captioned];
}

/**
 * Finds structures, such as alerts, by their name or their text. A live region is on the page even while it is empty,
 * so it counts only once it has text.
 */
function structures(scan: Scan, structure: Structure, label: string, most: number): [Control[], count: number] {
  const wordsIn = (element: Element): string => element.getAttribute('alt') ?? visibleText(element);
  const found = [document, ...watchedShadowRoots()]
    .flatMap((root) => [...root.querySelectorAll(selectorOf(structure))])
    .filter((element) => {
      if (!isRendered(element) || !isSeen(element)) return false;
      if (!label) return !/^(?:alert|status)$/.test(structure) || wordsIn(element) !== '';
      return hasWords(containerName(element), label) || hasWords(wordsIn(element), label);
    });
  const asControl = (element: Element): Control =>
    plainControl(scan, element, containerName(element) || wordsIn(element));
  return [found.slice(0, most).map(asControl), found.length];
}

function report(scan: Scan, controls: Control[], count: number, view: Box | null | undefined): FrameSearch {
  const visibility = new Visibility(scan, view);
  const rows = controls.map((listed) => {
    // A name cached by an earlier scan could be out of date, and an op may act on this row with no further check.
    const control = listed.isFar && !listed.isPlain ? { ...listed, name: undefined } : listed;
    return addSurroundings(visibility.place(describe(control), control), scan, control);
  });
  return {
    rows,
    count,
    mutations: mutationCount(),
    frames: scan.frames.flatMap((frame) => describeFrame(frame) ?? []),
  };
}

export function search(request: SearchRequest): FrameSearch {
  return withCurrentScan((scan) => searchIn(scan, request));
}

function searchIn(scan: Scan, { description, most, among, view, seenOnly, beside, scope }: SearchRequest): FrameSearch {
  const { roles, within } = description;
  const label = description.kind || selectorIn(description.label) ? '' : description.label;
  const isInScope = scopeTest(scope);
  if (among === 'text' || among === 'groups') {
    const named = among === 'text' ? plainControls(scan, label) : groupedRadios(scan, label);
    const found = named.filter(({ element }) => isInScope(element));
    return withPositions(report(scan, found.slice(0, most), found.length, view), within);
  }
  if (among) return report(scan, ...structures(scan, among, label, most), view);
  const graded = gradeControls(scan, description).filter(({ control }) => isInScope(control.element));
  // A wrapper and the control inside it, under one label, are one thing to a person.
  const innermost = graded.filter(({ control, grade }, index) => {
    if (seenOnly && !isSeen(control.element)) return false;
    const next = graded[index + 1];
    const isSame = next && next.grade >= grade && (roles?.includes(next.control.role) ?? true) && label;
    return !(isSame && contains(control.element, next.control.element));
  });
  if (within && innermost.length > most) {
    const mayBeNamed = placeFilter(within);
    const place = positionedPlace(within);
    const gradeOfPlace = ({ control }: Graded): Within => {
      const positions = place && positionsOf(control.element);
      const mayFit = (place && standsAt(place, positions)) || mayBeNamed(placeTextsOf(scan, control));
      if (!mayFit) return Within.none;
      const names = placeNamesOf(scan, control);
      const columns = within.includes(' = ') ? columnsOf(scan, control, names.row) : undefined;
      return gradeWithin(within, { ...names, columns, positions });
    };
    const named = innermost.filter(({ grade }) => grade >= Grade.part);
    // The best match for `within` is a whole cell of a row, so in a long list controls near such a cell are tried
    // first.
    const wanted = bare(within);
    const cells = scan.blocks
      .filter(({ text }) => text.length < within.length + 20 && bare(text) === wanted)
      .slice(0, most);
    const near = named.filter(({ control }) =>
      cells.some(({ index }) => Math.abs(index - control.index) <= MOST_ROW_ITEMS),
    );
    const isSettled =
      cells.length < most && near.some((entry) => entry.grade === Grade.exact && gradeOfPlace(entry) === Within.row);
    for (const entry of isSettled ? near : named) {
      const placed = gradeOfPlace(entry);
      if (placed) entry.score += 20 + placed / 10;
    }
  }
  const best = innermost.sort((a, b) => b.score - a.score);
  // Near misses serve only as suggestions, so a few are enough.
  const kept = best.filter(({ grade }, place) => place < most && (grade > Grade.resembles || place < 12));
  const found = report(
    scan,
    kept.map(({ control }) => control),
    best.filter(({ grade, control }) => grade >= Grade.part && (roles?.includes(control.role) ?? true)).length,
    view,
  );
  const isMention = within ? mentionTest(scan, within) : undefined;
  const field = beside === undefined ? undefined : findElement(beside);
  for (const [index, { control, grade }] of kept.entries()) {
    const row = found.rows[index] as FrameRow;
    if (isMention?.(control)) row.mention = within;
    const places = within ? [openerOf(control) ?? [], isInToolbar(control.element) ? 'toolbar' : []].flat() : [];
    if (places.length) row.phrases = { ...row.phrases, sections: [...(row.phrases?.sections ?? []), ...places] };
    if (grade < Grade.lead || !description.label) continue;
    row.unseen = (row.offscreen && isOutOfReach(control.element)) || undefined;
    if (kept.length === 1 && !scope) continue;
    row.effect = effectOf(control.element, row.name);
    row.namedAfterLink = isNamedAfterLink(control) || undefined;
    row.justOpened = isJustOpened(control) || undefined;
    row.inTabRow = (description.prefer?.includes('tab') && isInTabRow(scan, control)) || undefined;
    row.distance = field && distanceFrom(field, control);
  }
  return withPositions(found, within);
}

function withPositions(found: FrameSearch, within: string | undefined): FrameSearch {
  if (within && positionedPlace(within)) for (const row of found.rows) row.positions = positionsOf(elementOf(row.id));
  return found;
}

/** The controls that `find` lists: those with the words in their name or value, then those in a row that has them. */
export function findControls(words: string, most: number, view?: Box | null): FrameSearch {
  const scan = scanPage();
  const wanted = fold(words);
  const grade = labelGrader(words);
  const has = (text: string | null | undefined): boolean => !!text && fold(text).includes(wanted);
  const named = scan.controls.filter((control) => {
    const { element } = control;
    if (has(nameOf(control)) || has(element.getAttribute('placeholder'))) return true;
    return (
      (element.matches('input, select, textarea') &&
        !isSensitive(element, nameOf(control)) &&
        has(rawValueOf(control))) ||
      (element instanceof HTMLSelectElement && has(element.textContent))
    );
  });
  const found = new Set(named.sort((a, b) => grade(nameOf(b)) - grade(nameOf(a))));
  for (const block of scan.blocks.filter(({ owner, text }) => owner !== 'control' && has(text)).slice(0, most)) {
    for (const item of scan.items.slice(Math.max(0, block.index - 12), block.index + 16)) {
      if (item.kind !== 'control' || !rowOf(scan, item).some(has)) continue;
      // A link that shares only the body, `main` or `nav` with a matching link is not in that link's row.
      const box = closest(item.element, (at) => contains(at, block.element));
      if (block.owner === 'page' || (box && !matches(box, 'body, main, nav'))) found.add(item);
    }
  }
  const findings = report(scan, [...found].slice(0, most), found.size, view);
  for (const row of findings.rows.slice(named.length)) row.needsContext = true;
  return findings;
}

/** The words beside a control that has the label and is not shown, or undefined if there is no such control. */
export function hiddenBeside(label: string, within: string = ''): string | undefined {
  const grade = labelGrader(label);
  const places = [...document.querySelectorAll('a[href], button, [role]')].flatMap((element) => {
    const words = element.getAttribute('aria-label') ?? element.textContent ?? '';
    if (words.length > 200 || grade(words) < Grade.same || !declaredRole(element) || isRendered(element)) return [];
    const holder = closest(element, (at) => isRendered(at) && visibleText(at) !== '');
    return [holder && holder !== document.body ? visibleText(holder) : ''];
  });
  return places.find((words) => !within || hasWords(words, within));
}

export function controlOf(scan: Scan, element: Element): Control | undefined {
  return scan.controls.find((control) => control.element === element);
}

function newSubjectOf(scan: Scan, control: Control): FrameRow['newSubject'] {
  const subject = control.role === 'button' ? subjectOf(scan, control) : undefined;
  const was = subject && textAsShown(subject);
  if (!was || !isOtherSubject(was, subject.text)) return undefined;
  return { was: clip(was, LONGEST_TEXT_SENT), now: clip(subject.text, LONGEST_TEXT_SENT) };
}

/** The element as it is now, for the re-check before input. */
export function inspect(id: number, isPlain: boolean = false): FrameRow {
  const element = elementOf(id);
  const scan = scanAround(element);
  const listed = controlOf(scan, element);
  if (!listed && !isPlain) {
    const isInert = closest(element, (at) => at.hasAttribute('inert')) !== undefined;
    if (isInert)
      throw new Failure(
        'occluded',
        'it is in a part of the page that is switched off (inert)',
        'Close the open dialog or panel first',
      );
    if (!isRendered(element) || declaredRole(element)) {
      throw new Failure(
        'hidden',
        'the element is no longer shown',
        'Open the menu or section that holds it, or observe again',
      );
    }
  }
  // The cached name could be out of date, so the name is computed again.
  const control = listed ? { ...listed, name: undefined } : plainControl(scan, element);
  return { ...addSurroundings(describe(control), scan, control), newSubject: newSubjectOf(scan, control) };
}
