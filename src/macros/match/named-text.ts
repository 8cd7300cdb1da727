// Checks that a control still has the words by which a step named it, in the same cell, section or name.

import { matchElement } from '../../observer/matcher.js';
import type { ElementFacts } from '../../observer/model.js';
import { fold } from '../../observer/wording.js';
import type { Values } from '../../runner/step.js';
import { fill } from '../../runner/values.js';
import type { NamedText, SavedTarget } from '../file/macro.js';
import { ANY_WORDS, hasWholeWords, isSamePart, isWholeText } from './cell-parts.js';
import { rowTextsOf, sectionNamesOf, titlesOver } from './surroundings.js';
import { isBadge, isSameLabel, isSameSurrounding } from './volatile-text.js';

const COLUMN_NUMBER = /^#\d+$/;

export interface Cell {
  text: string;
  column?: string;
  /** The cell's place among the texts of its row, from 1. */
  position: number;
}

/**
 * The cells of the control's row. A badge takes up no position, since it comes and goes. Nor does one of the target's
 * titles, which the last card left in a list has in its row.
 */
export function cellsOf(element: ElementFacts, { list, section, near = [] }: Partial<SavedTarget>): Cell[] {
  const isTitle = (text: string): boolean =>
    [list, section, ...near].some((title) => title && isSameSurrounding(title, text));
  let position = 1;
  return (element.row ?? []).flatMap((text, at) => {
    if (fold(text) === fold(element.name)) return [];
    const cell = { text, column: element.columns?.[at] || undefined, position };
    if (!isBadge(text) && !isTitle(text)) position++;
    return [cell];
  });
}

/** Columns are compared by heading, or by number if neither has a heading. Otherwise the position in the row decides. */
function isSameCell({ column, position }: NamedText, cell: Cell): boolean {
  if (column && cell.column && COLUMN_NUMBER.test(column) === COLUMN_NUMBER.test(cell.column))
    return isSameLabel(column, cell.column);
  return position === undefined || position === cell.position;
}

/** Whether `text` is `words` and a badge that markup sets off, as in "Slack <span class=badge>New</span>". */
export function isBesideBadge(text: string, words: string, { phrases }: ElementFacts): boolean {
  const marked = [...(phrases?.row ?? []), ...(phrases?.sections ?? [])];
  return marked.some(
    (badge) =>
      isBadge(badge) &&
      ((text.endsWith(badge) && isWholeText(text.slice(0, -badge.length).trim(), words)) ||
        (text.startsWith(badge) && isWholeText(text.slice(badge.length).trim(), words))) &&
      marked.some((phrase) => isWholeText(phrase, words)),
  );
}

export function hasNamedText(named: NamedText, element: ElementFacts, target: SavedTarget, values: Values): boolean {
  const words = fill(named.text, values).trim();
  const { part } = named;
  if (named.in === 'name') return hasWholeWords(element.name, words);
  // The words beside the part are unknown, so only the matcher of steps can say that it is a whole phrase.
  if (part?.before === ANY_WORDS || part?.after === ANY_WORDS) {
    if (matchElement({ label: '', within: words }, [{ ...element, ref: '', rank: 0 }]).kind !== 'one') return false;
  }
  const holds = (text: string): boolean =>
    part ? isSamePart(part, words, text) : isWholeText(text, words) || isBesideBadge(text, words, element);
  if (named.in === 'section') return sectionNamesOf(element).some(holds);
  if (cellsOf(element, target).some((cell) => holds(cell.text) && isSameCell(named, cell))) return true;
  // A card that is left alone on a page no longer looks like a row, and is known by its heading.
  const mayUseHeading = named.in === 'heading' ? !element.inRow : !rowTextsOf(element).length;
  return mayUseHeading && titlesOver(element).slice(0, 1).some(holds);
}

/** The texts that name the target's row. */
export function rowNamesOf({ named = [] }: Pick<SavedTarget, 'named'>): string[] {
  return named.filter((each) => each.in === 'row' || each.in === 'heading').map(({ text }) => text);
}
