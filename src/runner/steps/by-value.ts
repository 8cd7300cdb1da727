// Lets a step's value say which field is meant, where its words fit several or name only a section.
import { Within } from '../../observer/grades.js';
import { gradeWithin, matchOptions } from '../../observer/matcher.js';
import { isDropdown, type Match, type PageElement } from '../../observer/model.js';
import { isSureWithin } from '../../observer/sure.js';
import { filled, matchAmong } from '../resolve-target.js';
import type { SetStep } from '../step.js';
import type { StepContext } from '../step-context.js';
import { fill } from '../values.js';

/** A hidden value does not count, since another field could as well be meant. */
function offers({ options = [], choices }: PageElement, value: string): boolean {
  const labels = (choices ?? options.map(({ label }) => label)).map((label) => ({ label }));
  return matchOptions(value, 'label', labels).length > 0;
}

/** False only where the field is known not to take the value. */
function mayTake(field: PageElement, value: string): boolean {
  const { options, optionCount = 0, role, multiple } = field;
  if (field.choices && !multiple) return offers(field, value);
  if (options)
    return offers(field, value) || optionCount > options.length || (multiple === true && /,| and /.test(value));
  return (role !== 'spinbutton' && role !== 'slider') || !/\p{L}{2}/u.test(value) || /\d/.test(value);
}

/** Narrows fields with one label, such as the number and the unit after "Every", to the one that the value is for. */
export function narrowByValue(match: Match, value: string, verb: SetStep['verb']): Match {
  if (match.kind !== 'ambiguous' || match.count > match.candidates.length) return match;
  const isList = (field: PageElement): boolean => isDropdown(field) || field.options !== undefined;
  let fields = match.candidates.filter((field) => mayTake(field, value));
  const prefer = (test: (field: PageElement) => boolean): void => {
    if (fields.some(test)) fields = fields.filter(test);
  };
  if (verb === 'type') prefer(({ editable }) => editable === true);
  const list = fields.find((field) => offers(field, value));
  // A text box in another row or section may be a field of its own that happens to have the same label.
  const placeOf = ({ sections, inRow, row }: PageElement): string => String([sections, inRow && row?.[0]]);
  const isOneField = list !== undefined && fields.every((field) => placeOf(field) === placeOf(list));
  if (verb === 'select' || isOneField) prefer(isList);
  return fields.length && fields.length < match.count ? matchAmong(fields, match.evidence) : match;
}

/** Whether a list with no label is in the row that the words name, as the lists of "the Status filter" are. */
function isInRowOf(label: string, { name, inRow, row, options }: PageElement): boolean {
  const title = label.replace(/\s(?:filter|condition|rule)$/i, '');
  return !name && inRow === true && options !== undefined && gradeWithin(title, { row }) === Within.row;
}

/** The lists that have the value and stand under a heading that the step names, as in "select Spade in Spare tools". */
export async function listsUnder(
  ctx: StepContext,
  { queries, verb }: SetStep,
): Promise<{ match: Match; query?: SetStep['queries'][number] }> {
  const lists = verb === 'type' ? [] : await ctx.controls(['combobox', 'listbox']);
  for (const query of queries.filter(({ within, nth, kind }) => !within && !nth && !kind)) {
    const { label } = filled(ctx, query);
    const isUnder = ({ sections, phrases }: PageElement): boolean =>
      isSureWithin(gradeWithin(label, { sections: sections?.slice(0, 1), phrases: { sections: phrases?.sections } }));
    // A list with a label of its own is something else than the field that "set" names.
    // A list that the page draws does not tell its options here. The op refuses if it lacks the value.
    const mayOffer = (list: PageElement): boolean =>
      list.options ? offers(list, fill(query.value, ctx.run.values)) : verb === 'select' && !list.name;
    const found = lists.filter(
      (list) => (verb === 'select' || !list.name) && (isUnder(list) || isInRowOf(label, list)) && mayOffer(list),
    );
    if (found.length) return { match: matchAmong(found), query };
  }
  return { match: matchAmong([]) };
}
