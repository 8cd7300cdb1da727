// Holds a target that has no `named` to the words of the step that it was learned from, which its `for` gives. Such a
// target may lack a number or a date that named its row, or have a parameter where the step had the value's text.

import { Grade } from '../../observer/grades.js';
import { gradeLabel } from '../../observer/matcher.js';
import type { ElementFacts } from '../../observer/model.js';
import { fold, hasWords } from '../../observer/wording.js';
import { parseStep } from '../../runner/grammar/parse.js';
import type { Values } from '../../runner/step.js';
import { fill, placeholdersIn } from '../../runner/values.js';
import type { SavedTarget } from '../file/macro.js';
import { textsOfTarget } from '../file/parameters.js';
import { isFiller, type Naming, namingsOf, ordinalsIn, tokensOf } from '../step-words.js';
import { hasWholeWords } from './cell-parts.js';
import { rowTextsOf, sectionNamesOf } from './surroundings.js';
import { hasVolatilePart, isBadge, isDate, isSameButForCounts, isSameSurrounding } from './volatile-text.js';

const withoutDigits = (text: string): string => fold(text).replace(/\d+/g, '');
const withoutPunctuation = (token: string): string => token.replace(/^["(#]+|(?:'s|[",.;:)])+$/g, '');

/** What a step said of a target. */
export class LearnedFrom {
  /** The reading of the step whose label is most like the saved name. */
  readonly naming: Naming | undefined;

  constructor(
    readonly target: SavedTarget,
    sentence: string,
  ) {
    const steps = parseStep(sentence).flatMap((step) => (step.kind === 'loop' ? step.body : [step]));
    const gradeOf = ({ label }: Naming): number =>
      gradeLabel(label, target.name || (target.hints?.caption ?? target.hints?.alias ?? ''));
    const namings = steps.flatMap(namingsOf).sort((a, b) => gradeOf(b) - gradeOf(a));
    // A step may take several actions, and its words need not be about this one, such as the option of a dropdown.
    this.naming =
      namings.find((each) => gradeOf(each) >= Grade.part) ??
      (!target.name && target.context && steps.length === 1 ? namings.find(({ within }) => within) : undefined);
  }

  fits(element: ElementFacts, values: Values): boolean {
    const { label = '', within = '' } = this.naming ?? {};
    const { name } = this.target;
    const around = [...rowTextsOf(element), ...sectionNamesOf(element), element.name];
    const isDated = hasVolatilePart(label) && hasWholeWords(name, label) && !isSameButForCounts(name, element.name);
    return (
      (!isDated || hasWholeWords(element.name, fill(label, values))) &&
      this.#placeWords(within).every((words) => around.some((text) => hasWholeWords(text, words)))
    );
  }

  /** The words of the step's place that the saved target does not hold replay to. */
  #placeWords(within: string): string[] {
    const tokens = tokensOf(within).filter(
      (token) => !isFiller(token) && !placeholdersIn(token).length && !ordinalsIn(token).length,
    );
    const place = tokens.join(' ');
    const saved = textsOfTarget({ ...this.target, name: '' });
    // The step said "Invoice 7" and the file says "Invoice 8", so the file was edited or healed.
    if (
      saved.some(
        (text) => /\d/.test(text) && withoutDigits(text) === withoutDigits(place) && !isSameSurrounding(text, place),
      )
    )
      return [];
    if (place && hasVolatilePart(place) && saved.some((text) => hasWholeWords(text, place))) return [place];
    const hasStrayParameter = [this.target.context ?? [], this.target.within ?? []]
      .flat()
      .flatMap(placeholdersIn)
      .some((parameter) => !placeholdersIn(within).includes(parameter));
    // A word without a digit may be a paraphrase that a model resolved, unless it is part of a date.
    const isLiteral = (token: string, at: number): boolean =>
      hasStrayParameter ||
      hasVolatilePart(token) ||
      isBadge(token) ||
      saved.some((text) => hasWords(text, token)) ||
      [`${token} ${tokens[at + 1]}`, `${tokens[at - 1]} ${token}`].some(isDate);
    return tokens.filter(isLiteral).map(withoutPunctuation);
  }
}
