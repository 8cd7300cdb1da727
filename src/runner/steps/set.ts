import { Grade } from '../../observer/grades.js';
import { CHECKABLE_ROLES, FIELD_ROLES, fold, gradeLabel, gradeWithin, matchOptions } from '../../observer/matcher.js';
import type { Match, PageElement, Role } from '../../observer/model.js';
import { isDropdown } from '../../observer/model.js';
import { momentsIn } from '../../observer/moments.js';
import { isSureWithin } from '../../observer/sure.js';
import { bare, indexOfWords } from '../../observer/wording.js';
import { act } from '../act.js';
import { elementsOf, filled, gradeOf, matchAmong, matchQueries, resolveTarget, wordingOf } from '../resolve-target.js';
import type { PickStep, SetStep } from '../step.js';
import type { StepContext } from '../step-context.js';
import { fill, placeholderFor, spaced } from '../values.js';
import { listsUnder } from './by-value.js';
import { onlyFieldFor } from './only-field.js';
import { chooseEach, optionsListed } from './option-group.js';
import { choosing, OPTION_ROLES, optionAfter } from './options.js';
import { matchReadings, type ReadingsMatch, readingFor, type SetQuery } from './readings.js';
import { lookForSearchBox, SEARCH_BOX } from './search.js';
import { setValue, stateOf, typeIntoUnlisted, VALUE_ROLES } from './set-value.js';

const BUTTON_ROLES: readonly Role[] = ['button', 'clickable'];

interface FieldMatch extends ReadingsMatch {
  /** The match is the option itself and not a field, such as the button "Large" under the caption "Size". */
  isOption?: boolean;
}

/** One radio from each radio group whose name matches the label. */
export function groupsNamed(label: string, elements: readonly PageElement[]): PageElement[] {
  const named = elements.filter(
    ({ role, group }) => role === 'radio' && group && gradeLabel(label, group) >= Grade.lead,
  );
  const keyOf = ({ group, form, hints }: PageElement): string => JSON.stringify([group, form, hints?.fieldName]);
  return named.filter((radio, index) => named.findIndex((other) => keyOf(other) === keyOf(radio)) === index);
}

/** A button that drops a list down is often named by its label and its value together, as in "Country Peru" or "Peru Country". */
async function dropdownsNamed(ctx: StepContext, label: string): Promise<PageElement[]> {
  const buttons = await ctx.controls(BUTTON_ROLES, label);
  const isNamed = ({ name, aliases = [] }: PageElement): boolean =>
    indexOfWords(bare(name), bare(label)) === 0 || aliases.some((shown) => bare(name) === bare(`${shown} ${label}`));
  return buttons.filter((button) => button.opensMenu && isNamed(button));
}

/** Text with no field named goes where the focus is. */
async function lookForCaret(ctx: StepContext): Promise<Match> {
  const fields = (await ctx.controls(FIELD_ROLES)).filter(({ editable }) => editable);
  const focused = fields.filter((field) => field.focused);
  return matchAmong(focused.length ? focused : fields);
}

/**
 * Finds what a `set` step names. It tries a field, a radio group, a dropdown button, and last a section that has the
 * value among its controls.
 */
export async function lookForField(ctx: StepContext, step: SetStep): Promise<FieldMatch> {
  if (!step.queries[0]?.label) return { match: await lookForCaret(ctx), query: step.queries[0] };
  const takes = ({ value }: SetQuery): readonly Role[] =>
    stateOf(fill(value, ctx.run.values)) === undefined
      ? [...FIELD_ROLES, 'file']
      : VALUE_ROLES.filter((role) => role !== 'radio');
  const asFields = step.queries.map((query) => ({ ...query, roles: takes(query), prefer: undefined }));
  const field = await matchReadings(ctx, asFields, step.verb);
  const [first] = elementsOf(field.match);
  if (gradeOf(field.match) > Grade.part) return field;

  const radios = await ctx.controls(['radio']);
  for (const query of step.queries) {
    const groups = query.within ? [] : groupsNamed(filled(ctx, query).label, radios);
    if (groups.length) return { match: matchAmong(groups), query };
  }
  const button = await matchQueries(
    ctx,
    step.queries.map((query) => ({ ...query, roles: BUTTON_ROLES })),
  );
  const isDate = momentsIn(fill(button.query?.value ?? '', ctx.run.values)) !== undefined;
  const dropdowns = elementsOf(button.match).filter(
    (element) => isDropdown(element) || (isDate && element.opensDialog) || (step.verb === 'select' && !first),
  );
  if (dropdowns.length) return { match: matchAmong(dropdowns), query: button.query };
  // The words may stand in the name of a list's filter box, where nothing can be selected.
  const lists = !first || (step.verb === 'select' && !isDropdown(first)) ? await listsUnder(ctx, step) : undefined;
  if (lists && lists.match.kind !== 'none') return lists;
  if (first) return field;
  for (const query of step.queries.filter(({ within }) => !within)) {
    const { label } = filled(ctx, query);
    const match = SEARCH_BOX.test(label) ? await lookForSearchBox(ctx) : matchAmong(await dropdownsNamed(ctx, label));
    if (match.kind !== 'none') return { match, query };
  }
  const asOptions = step.queries
    .filter(({ within }) => !within)
    .map(({ label, value }) => ({ label: value, within: label, roles: OPTION_ROLES, value }));
  for (const { label, within } of step.verb === 'type' ? [] : asOptions.map((each) => filled(ctx, each))) {
    const element = await optionAfter(ctx, within, label);
    if (element) return { match: { kind: 'one', element }, isOption: true };
  }
  const option = await matchQueries(ctx, step.verb === 'type' ? [] : asOptions);
  const { within = '' } = option.query ? filled(ctx, option.query) : {};
  // A loose box around an option may hold other questions too.
  const isUnder = ({ inRow, sections, group, phrases }: PageElement): boolean =>
    inRow === true || isSureWithin(gradeWithin(within, { sections, group, phrases: { sections: phrases?.sections } }));
  const options = elementsOf(option.match).filter(isUnder);
  if (options.length) return { match: matchAmong(options), isOption: true };
  const only = await onlyFieldFor(ctx, step);
  if (only) return { match: matchAmong([only]), query: step.queries[0] };
  const { match, query } = field;
  // A button or a link with a similar name cannot take a value, so it is not offered as a candidate.
  const canTake = (element: PageElement): boolean => VALUE_ROLES.includes(element.role) || isDropdown(element);
  return { match: match.kind === 'none' ? { ...match, candidates: match.candidates.filter(canTake) } : match, query };
}

async function lookForOption(ctx: StepContext, step: SetStep): Promise<PageElement | undefined> {
  const { match, isOption } = await lookForField(ctx, step);
  return isOption && match.kind === 'one' ? match.element : undefined;
}

export async function doSet(ctx: StepContext, step: SetStep): Promise<void> {
  if (!step.queries[0]?.label && (await typeIntoUnlisted(ctx, valueMeant(ctx, step, undefined)))) return;
  let place: FieldMatch | undefined;
  let several: PageElement[] = [];
  const found = await resolveTarget(ctx, {
    op: step.verb === 'select' ? 'select' : 'type',
    wanted: wordingOf(ctx, step.queries),
    roles: step.verb === 'type' ? FIELD_ROLES : VALUE_ROLES,
    orAlso: isDropdown,
    look: async () => {
      place = await lookForField(ctx, step);
      several = place.match.kind === 'none' ? await optionsListed(ctx, step, (one) => lookForOption(ctx, one)) : [];
      return several.length ? matchAmong(several.slice(0, 1)) : place.match;
    },
  });
  if (!found) return;
  if (several.length) await chooseEach(ctx, several);
  else if (place?.isOption) await act(ctx, { ...found, op: choosing(found.element) });
  else {
    const value = valueMeant(ctx, step, place && (await readingFor(ctx, place, found.element)));
    await setValue(ctx, found, keepsFullStop(step, value, found.element) ? `${value}.` : value, step.verb);
  }
}

/** A sentence keeps its full stop in a field that is made for prose. */
function keepsFullStop({ hasFullStop, text }: SetStep, value: string, { multiline }: PageElement): boolean {
  return hasFullStop === true && text.endsWith(value) && (multiline === 'plain' || multiline === 'rich');
}

/**
 * The text to enter. If the run has a value named `password`, "type the password into …" means that value and not the
 * words "the password".
 */
export function valueMeant({ run: { values } }: StepContext, step: SetStep, query: SetQuery | undefined): string {
  const { value = '' } = query ?? step.queries[0] ?? {};
  const words = fold(value.replace(/^(?:the|my)\s+/i, ''));
  const name = step.isLiteral
    ? undefined
    : Object.keys(values).find((each) => fold(spaced(each)) === words || each === value);
  return name === undefined ? value : placeholderFor(name, values);
}

/** An option whose field is not named: a control of its own, or an entry of one of the page's selects. */
export async function lookForChoice(ctx: StepContext, step: PickStep): Promise<Match> {
  const queries = step.target.queries.map((query) => ({
    prefer: [...CHECKABLE_ROLES, 'option'] as const,
    ...query,
  }));
  const { match } = await matchQueries(ctx, queries);
  if (elementsOf(match).some(({ role }) => !FIELD_ROLES.includes(role))) return match;
  const label = fill(queries[0]?.label ?? '', ctx.run.values);
  const selects = await ctx.controls(['combobox', 'listbox']);
  return matchAmong(selects.filter(({ options = [] }) => matchOptions(label, 'label', options).length === 1));
}

export async function doChoose(ctx: StepContext, step: PickStep): Promise<void> {
  const { queries } = step.target;
  const found = await resolveTarget(ctx, {
    op: 'select',
    wanted: wordingOf(ctx, queries),
    look: () => lookForChoice(ctx, step),
  });
  if (!found) return;
  if (found.element.options) await setValue(ctx, found, queries[0]?.label ?? '', 'select');
  else await act(ctx, { ...found, op: choosing(found.element) });
}
