// What consent that is given in one round of a loop covers in the later rounds.
import { Within } from '../observer/grades.js';
import { gradeWithin } from '../observer/matcher.js';
import type { PageElement } from '../observer/model.js';
import { isSureWithin } from '../observer/sure.js';
import { stemOf } from './stem.js';
import type { Step } from './step.js';
import type { StepContext } from './step-context.js';
import { fill } from './values.js';

/** The controls that one consent covers in a loop. */
export interface ConsentScope {
  /** The scope as the pause words it. */
  words: string;
  covers(element: PageElement | undefined): boolean;
}

/** The words by which the step may name a place. */
function placesIn(step: Step): string[] {
  if (step.kind === 'recorded') return [step.target?.description.within ?? []].flat();
  const queries = step.kind === 'set' ? step.queries : 'target' in step ? step.target?.queries : [];
  return queries?.flatMap(({ within }) => within ?? []) ?? [];
}

/** Whether the step names the element's row. Words that name nothing for sure, as after a pick, may be a row's too. */
function namesRow(ctx: StepContext, element: PageElement): boolean {
  const { name, row = [], sections = [], phrases } = element;
  const lists = sections.filter((section) => section !== row[0] || !element.inRow);
  const isList = (words: string): boolean =>
    isSureWithin(gradeWithin(words, { sections: lists, phrases: { sections: phrases?.sections } }));
  // In "Remove from basket", "basket" is part of the label.
  const places = placesIn(ctx.step)
    .map((words) => fill(words, ctx.run.values))
    .filter(
      (words) => gradeWithin(words, { row: [name] }) === Within.none || gradeWithin(words, { row }) > Within.none,
    );
  return places.length > 0 && !places.some(isList);
}

/** What consent to act on `element` covers in the rounds to come. */
export function consentScopeOf(ctx: StepContext, element: PageElement | undefined): ConsentScope {
  const words = 'in every round of the loop';
  // Consent with no control is to a dialog's question. A dialog that the page draws is answered by a button in it.
  if (!element) return { words, covers: (other) => !other || (ctx.step.kind === 'clear' && other.inDialog === true) };
  const kindOf = (each: PageElement): string => `${each.role} ${stemOf(each).replace(/\d+/g, '#')}`;
  const isAlike = (other: PageElement | undefined): other is PageElement =>
    !!other && kindOf(other) === kindOf(element);
  if (!namesRow(ctx, element)) return { words: `and every control like it, ${words}`, covers: isAlike };
  // The first text says whose row it is. Numbers in the others, such as a quantity, change from round to round.
  const rowOf = ({ row: [first, ...rest] = [] }: PageElement): string =>
    [first, ...rest.map((piece) => piece.replace(/\d+/g, ''))].join('\n');
  return {
    words: `${words}, in this row only`,
    covers: (other) => isAlike(other) && rowOf(other) === rowOf(element),
  };
}
