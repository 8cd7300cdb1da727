// Finds the words of a step in its control's name, row and sections, so that the saved target keeps them.

import { Grade } from '../../observer/grades.js';
import { elementGrader, FIELD_ROLES } from '../../observer/matcher.js';
import type { PageElement } from '../../observer/model.js';
import { hasWords } from '../../observer/wording.js';
import { fill, placeholdersIn } from '../../runner/values.js';
import { type CellPart, compact, type NamedText, type SavedTarget } from '../file/macro.js';
import { ANY_WORDS, hasWholeWords, isWholeText, partsOf } from '../match/cell-parts.js';
import { cellsOf, isBesideBadge } from '../match/named-text.js';
import { rowTextsOf, sectionNamesOf, titlesOver } from '../match/surroundings.js';
import { hasVolatilePart } from '../match/volatile-text.js';
import { isFiller, type Naming, tokensOf } from '../step-words.js';
import type { Templates } from './templates.js';

/** More words than this are a sentence for a model, and name no cell. */
const MOST_TOKENS = 40;

/** Calls `find` on runs of the words, longest first, and gives what it found. No word is used twice. */
function findRuns<T>(words: string, find: (run: string) => T | undefined): T[] {
  const search = (tokens: string[]): T[] => {
    for (let length = tokens.length; length > 0; length--) {
      for (let at = 0; at + length <= tokens.length; at++) {
        const found = find(tokens.slice(at, at + length).join(' '));
        if (found !== undefined) return [...search(tokens.slice(0, at)), found, ...search(tokens.slice(at + length))];
      }
    }
    return [];
  };
  return words.split(' · ').flatMap((phrase) => search(tokensOf(phrase).slice(0, MOST_TOKENS)));
}

/** Describes which of a control's texts some words name. `others` are the controls like it in other rows. */
export class NamedTexts {
  constructor(
    readonly element: PageElement,
    readonly others: readonly PageElement[],
    readonly templates: Templates,
  ) {}

  /** The reading that the control fits best: by its label, and then by how much of the place it has. */
  bestOf(namings: readonly Naming[]): Naming | undefined {
    const scored = namings.map((naming) => {
      const grade = elementGrader(this.#filled(naming.label))(this.element);
      const placed = this.inPlace(naming.within).map(({ text }) => text);
      return { naming, grade: grade < Grade.part ? 0 : Math.min(grade, Grade.same), placed: placed.join('').length };
    });
    return scored.sort((a, b) => b.grade - a.grade || b.placed - a.placed)[0]?.naming;
  }

  /** The words that the saved name would not hold on to: a number or a date, or any word beside a `partial` name. */
  inName({ label, value = '' }: Naming, isPartial: boolean): NamedText[] {
    const { name, role } = this.element;
    return [label, FIELD_ROLES.includes(role) ? '' : value]
      .flatMap((words) => findRuns(words, (run) => (hasWholeWords(name, this.#filled(run)) ? run : undefined)))
      .filter((run) => !isFiller(run) && !/^\{\{[^{}]*\}\}$/.test(run) && (isPartial || hasVolatilePart(run)))
      .map((run) => ({ text: this.templates.ownWords(run), in: 'name' }));
  }

  /** The column or group that a label names, as "Packets" does for a nameless field under that heading. */
  inLabel({ label }: Naming): NamedText[] {
    const words = this.#filled(label);
    const isTitle = !hasWords(this.element.name, words) && titlesOver(this.element).some((t) => isWholeText(t, words));
    return isTitle ? [{ text: this.templates.ownWords(label), in: 'section' }] : [];
  }

  /** The cells and sections that the words of a place name. `titles` are those that the target has saved. */
  inPlace(within: string = '', titles: Partial<SavedTarget> = {}): NamedText[] {
    const cells = cellsOf(this.element, titles);
    const sections = sectionNamesOf(this.element);
    return findRuns(within, (run): NamedText | undefined => {
      const words = this.#filled(run);
      const text = this.templates.ownWords(run);
      const tokens = tokensOf(run);
      const describe = (holds: (text: string) => boolean, isPart: boolean): NamedText | undefined => {
        const cell = cells.find((each) => holds(each.text));
        const holder = cell?.text ?? sections.find(holds);
        if (holder === undefined) return undefined;
        const part = isPart ? this.#partOf(words, holder, placeholdersIn(text).length > 0) : undefined;
        const isHeading = holder === titlesOver(this.element)[0];
        const place = cell
          ? compact({ in: isHeading ? 'heading' : 'row', column: cell.column, position: cell.position } as const)
          : ({ in: 'section' } as const);
        return { text, ...place, ...(part && { part }) };
      };
      const whole = describe((each) => isWholeText(each, words) || isBesideBadge(each, words, this.element), false);
      if (whole || isFiller(tokens[0] ?? '') || isFiller(tokens.at(-1) ?? '')) return whole;
      return (
        describe((each) => hasWholeWords(each, words), true) ??
        describe((each) => partsOf(words, each).length > 0, true)
      );
    });
  }

  /**
   * Where the words stand in their cell. Beside a parameter, only words that the other rows have too are kept, like
   * "Order" in "Order {{number}}". The rest belongs to this row, and will differ for another value.
   */
  #partOf(words: string, cell: string, isParameter: boolean): CellPart {
    const parts = partsOf(words, cell);
    const { isJoined, ...part } = parts.find((each) => !each.isJoined) ?? parts[0] ?? { isJoined: false };
    if (!isParameter || isJoined) return compact(part);
    const rows = this.others.map((other) => [...rowTextsOf(other), ...sectionNamesOf(other)]);
    const isShared = (text: string): boolean =>
      rows.length ? rows.every((row) => row.some((each) => hasWords(each, text))) : !words.includes('@');
    const side = (text: string | undefined, at: 0 | -1): string | undefined => {
      if (text === undefined || isShared(text)) return text;
      const nearest = text.split(' ').at(at) ?? '';
      if (!isShared(nearest)) return ANY_WORDS;
      return at ? `${ANY_WORDS} ${nearest}` : `${nearest} ${ANY_WORDS}`;
    };
    return compact({ ...part, before: side(part.before, -1), after: side(part.after, 0) });
  }

  #filled(words: string): string {
    return fill(words, this.templates.values).trim();
  }
}
