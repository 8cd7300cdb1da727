// Finds the values that a page shows under a label: in a line, a table, a description list or a pair of boxes.
import { Grade } from '../../grades.js';
import { inlineValues } from '../../inline-values.js';
import { labelGrader } from '../../matcher.js';
import type { FoundText } from '../../scope.js';
import { bare, fold } from '../../wording.js';
import { visibleText } from '../dom/accessible-name.js';
import { closest, contains, isRendered, matches, parentOf } from '../dom/dom.js';
import type { Scan, TextBlock } from '../dom/items.js';
import { columnOf } from './surroundings.js';

export interface PlacedText extends FoundText {
  element: Element;
}

const ROW = 'tr, [role=row]';
const BODY_CELL = 'td, [role=cell], [role=gridcell]';
const CELL = `${BODY_CELL}, th, [role=rowheader], [role=columnheader]`;
const TABLE = 'table, [role=table], [role=grid], [role=treegrid]';
const RECORD = `${ROW}, li, article, section, fieldset, [role=listitem]`;
const MARKED = 'b, strong, code, em, mark, a, span, output, time, samp, kbd';
const AMOUNT = /^(?:\p{Sc} ?[\d.,]+|[\d., ]+ ?(?:\p{Sc}|EUR|USD|GBP|CHF))$/u;
const LIVE_REGION = '[role=alert], [role=status]';

const ancestor = (element: Element, selector: string): Element | undefined =>
  closest(element, (at) => matches(at, selector));

function shown(element: Element, label: string, isUnsure?: boolean): PlacedText[] {
  const row = ancestor(element, ROW);
  const text = visibleText(element);
  // A field's value is not its text, and is found by the field's own label.
  if (!isRendered(element) || element.querySelector('input, select, textarea')) return [];
  return [{ element, text, context: row ? visibleText(row) : `${label} ${text}`, isUnsure }];
}

function inTable(cell: Element, label: string): PlacedText[] {
  const row = ancestor(cell, ROW);
  const table = row && ancestor(row, TABLE);
  if (!row || !table) return [];
  if (
    matches(cell, 'thead *, [role=columnheader], [scope=col]') ||
    !row.querySelector(BODY_CELL) ||
    isOverColumn(row)
  ) {
    const under = [...table.querySelectorAll(BODY_CELL)].filter(
      (each) => ancestor(each, TABLE) === table && bare(columnOf(each)) === bare(label),
    );
    return under.flatMap((each) => shown(each, label));
  }
  const cells = [...row.querySelectorAll(CELL)];
  const later = cells.slice(cells.indexOf(cell) + 1);
  const end = later.findIndex((each) => !matches(each, BODY_CELL) || visibleText(each).endsWith(':'));
  const values = later.slice(0, end < 0 ? undefined : end).filter((each) => visibleText(each));
  // A first row of plain cells may be a header that is not marked as one.
  const mayBeHeader = matches(cell, BODY_CELL) && table.querySelector(ROW) === row && !/[:\d]/.test(visibleText(row));
  return values.flatMap((each) => shown(each, label, values.length > 1 || mayBeHeader));
}

/** A header row may have an empty plain cell in its corner. */
function isOverColumn(row: Element): boolean {
  return (
    row.querySelectorAll('th').length > 1 && ![...row.querySelectorAll(BODY_CELL)].some((each) => visibleText(each))
  );
}

function inDescriptionList(term: Element, label: string): PlacedText[] {
  const values: PlacedText[] = [];
  for (let at = term.nextElementSibling; at && matches(at, 'dd'); at = at.nextElementSibling)
    values.push(...shown(at, label));
  return values;
}

/** The block beside a label. It is sure if the two have a box to themselves, or a colon or a heading ties them. */
function beside({ blocks }: Scan, at: number): PlacedText[] {
  const label = blocks[at] as TextBlock;
  const [before, after, further] = [blocks[at - 1], blocks[at + 1], blocks[at + 2]];
  const box = closest(label.element, (each) => [before, after].some((other) => other && contains(each, other.element)));
  const isInBox = (block?: TextBlock): block is TextBlock => !!block && !!box && contains(box, block.element);
  const found = ({ element, text }: TextBlock, isSure: boolean): PlacedText[] =>
    /[:：]$/.test(text) ? [] : [{ element, text, context: `${label.text} ${text}`, isUnsure: !isSure }];
  if (!isInBox(after)) return isInBox(before) && /\d/.test(before.text) ? found(before, !isInBox(blocks[at - 2])) : [];
  if (after.owner === 'control' || (after.level > 0 && label.level > 0 && after.level <= label.level)) return [];
  const isPair = !isInBox(before) && !isInBox(further);
  const endsThere = !isInBox(further) || further.level > 0 || /[:：]$/.test(further.text);
  const isTied = /[:：]$/.test(label.text) || (label.level > 0 && endsThere);
  return found(after, isPair || isTied);
}

function underLabel(scan: Scan, label: string): PlacedText[] {
  const grade = labelGrader(label);
  const wanted = fold(label);
  return scan.blocks.flatMap((block, at): PlacedText[] => {
    const { element, text, owner } = block;
    if (text.length < label.length + 20 && grade(text) >= Grade.same) {
      const holder = ancestor(element, `dt, ${CELL}`);
      if (holder && grade(visibleText(holder)) >= Grade.same)
        return matches(holder, 'dt') ? inDescriptionList(holder, text) : inTable(holder, text);
      return owner === 'page' ? beside(scan, at) : [];
    }
    if (owner === 'control' || !fold(text).includes(wanted)) return [];
    const line = closest(element, (each) => !getComputedStyle(each).display.startsWith('inline')) ?? element;
    const marked = [...line.querySelectorAll(MARKED)].map((each) => visibleText(each)).filter(Boolean);
    return inlineValues(text, label, marked).map((found) => ({ ...found, element }));
  });
}

/** Prices and messages seldom have a label. */
function unlabelled({ blocks }: Scan, label: string): PlacedText[] {
  const isWanted = /^(?:price|cost)$/i.test(label)
    ? ({ text }: TextBlock): boolean => AMOUNT.test(text)
    : /^(?:(?:status )?message|alert)$/i.test(label)
      ? ({ element }: TextBlock): boolean => ancestor(element, LIVE_REGION) !== undefined
      : undefined;
  return isWanted ? blocks.filter(isWanted).map(({ element, text }) => ({ element, text })) : [];
}

/** Whether the box is one record among others, so that what lies beyond it belongs to those. */
function isRecord(box: Element): boolean {
  const isPeer = (other: Element | null): boolean =>
    other?.localName === box.localName && other.className === box.className;
  const isCard = !matches(box, CELL) && box.childElementCount > 1;
  return matches(box, RECORD) || (isCard && (isPeer(box.previousElementSibling) || isPeer(box.nextElementSibling)));
}

/** The values in the smallest box around a name. In a box of several headings, only those under its own count. */
function ofName({ headings }: Scan, name: TextBlock, values: PlacedText[]): PlacedText[] {
  const peers = headings.filter(({ level }) => level <= name.level);
  const next = peers.find(({ index }) => index > name.index);
  const follows = (element: Element, heading: TextBlock): boolean =>
    (heading.element.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
  for (let box: Element | undefined = name.element; box; box = parentOf(box)) {
    const around = box;
    const inside = values.filter(({ element }) => contains(around, element));
    if (peers.some((other) => other !== name && contains(around, other.element)))
      return inside.filter(({ element }) => follows(element, name) && !(next && follows(element, next)));
    if (isRecord(box)) return inside;
    if (inside.length) return name.level ? inside : inside.map((value) => ({ ...value, isUnsure: true }));
  }
  return [];
}

export function labelledValues(scan: Scan, label: string, within: string | undefined): PlacedText[] {
  const labelled = underLabel(scan, label);
  const values = labelled.length ? labelled : unlabelled(scan, label);
  if (!within) return values;
  const grade = labelGrader(within);
  const names = scan.blocks.filter(({ text }) => text.length < within.length + 20 && grade(text) >= Grade.same);
  return [...new Set(names.flatMap((name) => ofName(scan, name, values)))];
}
