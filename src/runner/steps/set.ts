import {
  CHECKABLE_ROLES,
  elementGrader,
  FIELD_ROLES,
  fold,
  Grade,
  gradeLabel,
  gradeWithin,
  hasWords,
  matchOptions,
  Within,
} from '../../observer/matcher.js';
import type { Match, PageElement, Role } from '../../observer/model.js';
import { act } from '../act.js';
import { elementsOf, filled, find, matchAmong, matchReadings, wordingOf } from '../resolve-target.js';
import type { PickStep, SetStep } from '../step.js';
import type { Turn } from '../step-context.js';
import { fill, placeholderFor, spaced } from '../values.js';
import { choosing, OPTION_ROLES, optionAfter } from './options.js';
import { lookForSearchBox, SEARCH_BOX } from './search.js';
import { giveValue, isDropdown, stateOf, VALUE_ROLES } from './set-value.js';

const BUTTON_ROLES: readonly Role[] = ['button', 'clickable'];

type SetReading = SetStep['readings'][number];

interface Place {
  match: Match;
  reading?: SetReading;
  /** The match is the value's own control, inside something that the field's name stands for. */
  isOption?: boolean;
}

/** One radio stands for each group that has the name. */
export function groupsNamed(label: string, elements: readonly PageElement[]): PageElement[] {
  const named = elements.filter(
    ({ role, group }) => role === 'radio' && group && gradeLabel(label, group) >= Grade.lead,
  );
  const keyOf = ({ group, form, hints }: PageElement): string => JSON.stringify([group, form, hints?.fieldName]);
  return named.filter((radio, index) => named.findIndex((other) => keyOf(other) === keyOf(radio)) === index);
}

/** A button that drops a list down is often named by its label and its value together, as in "Country Peru". */
async function dropdownsNamed(turn: Turn, label: string): Promise<PageElement[]> {
  return (await turn.controls(BUTTON_ROLES, label)).filter(
    (button) => button.opensMenu && hasWords(button.name, label),
  );
}

/** Text with no field named goes where the focus is. */
async function lookForCaret(turn: Turn): Promise<Match> {
  const fields = (await turn.controls(FIELD_ROLES)).filter(({ editable }) => editable);
  const focused = fields.filter((field) => field.focused);
  return matchAmong(focused.length ? focused : fields);
}

/** A field; else a radio group, a button that drops a list down, or a section with the value among its controls. */
export async function lookForField(turn: Turn, step: SetStep): Promise<Place> {
  if (!step.readings[0]?.label) return { match: await lookForCaret(turn), reading: step.readings[0] };
  const takes = ({ value }: SetReading): readonly Role[] =>
    stateOf(fill(value, turn.run.values)) === undefined
      ? [...FIELD_ROLES, 'file']
      : VALUE_ROLES.filter((role) => role !== 'radio');
  const asFields = step.readings.map((reading) => ({ ...reading, roles: takes(reading), prefer: undefined }));
  const field = await matchReadings(turn, asFields);
  const [first] = elementsOf(field.match);
  if (first && field.reading && elementGrader(filled(turn, field.reading).label)(first) > Grade.part) return field;

  const radios = await turn.controls(['radio']);
  for (const reading of step.readings) {
    const groups = reading.within ? [] : groupsNamed(filled(turn, reading).label, radios);
    if (groups.length) return { match: matchAmong(groups), reading };
  }
  const button = await matchReadings(
    turn,
    step.readings.map((reading) => ({ ...reading, roles: BUTTON_ROLES })),
  );
  const dropdowns = elementsOf(button.match).filter(
    (element) => isDropdown(element) || (step.verb === 'select' && !first),
  );
  if (dropdowns.length) return { match: matchAmong(dropdowns), reading: button.reading };
  if (first) return field;
  for (const reading of step.readings.filter(({ within }) => !within)) {
    const { label } = filled(turn, reading);
    const match = SEARCH_BOX.test(label) ? await lookForSearchBox(turn) : matchAmong(await dropdownsNamed(turn, label));
    if (match.kind !== 'none') return { match, reading };
  }
  const asOptions = step.readings
    .filter(({ within }) => !within)
    .map(({ label, value }) => ({ label: value, within: label, roles: OPTION_ROLES, value }));
  for (const { label, within } of step.verb === 'type' ? [] : asOptions.map((each) => filled(turn, each))) {
    const element = await optionAfter(turn, within, label);
    if (element) return { match: { kind: 'one', element }, isOption: true };
  }
  const option = await matchReadings(turn, step.verb === 'type' ? [] : asOptions);
  const { within = '' } = option.reading ? filled(turn, option.reading) : {};
  // A loose box around an option may hold other questions too.
  const isUnder = ({ inRow, sections, group }: PageElement): boolean =>
    inRow === true || gradeWithin(within, { sections, group }) > Within.none;
  const options = elementsOf(option.match).filter(isUnder);
  if (options.length) return { match: matchAmong(options), isOption: true };
  const { match, reading } = field;
  // A button or a link of a like name is no near miss for a field.
  const canTake = (element: PageElement): boolean => VALUE_ROLES.includes(element.role) || isDropdown(element);
  return { match: match.kind === 'none' ? { ...match, candidates: match.candidates.filter(canTake) } : match, reading };
}

export async function doSet(turn: Turn, step: SetStep): Promise<void> {
  let place: Place | undefined;
  const found = await find(turn, {
    op: step.verb === 'select' ? 'select' : 'type',
    wanted: wordingOf(turn, step.readings),
    roles: step.verb === 'type' ? FIELD_ROLES : VALUE_ROLES,
    orAlso: isDropdown,
    look: async () => {
      place = await lookForField(turn, step);
      return place.match;
    },
  });
  if (!found) return;
  if (place?.isOption) await act(turn, { ...found, op: choosing(found.element) });
  else await giveValue(turn, found, valueMeant(turn, step, place?.reading), step.verb);
}

/** With a value named `password`, "type the password into …" does not mean those two words. */
function valueMeant({ run: { values } }: Turn, step: SetStep, reading: SetReading | undefined): string {
  const { value = '' } = reading ?? step.readings[0] ?? {};
  const words = fold(value.replace(/^(?:the|my)\s+/i, ''));
  const name = step.isLiteral
    ? undefined
    : Object.keys(values).find((each) => fold(spaced(each)) === words || each === value);
  return name === undefined ? value : placeholderFor(name, values);
}

/** An option whose field is not named: a control of its own, or an entry of one of the page's selects. */
export async function lookForChoice(turn: Turn, step: PickStep): Promise<Match> {
  const readings = step.target.readings.map((reading) => ({
    prefer: [...CHECKABLE_ROLES, 'option'] as const,
    ...reading,
  }));
  const { match } = await matchReadings(turn, readings);
  if (elementsOf(match).some(({ role }) => !FIELD_ROLES.includes(role))) return match;
  const label = fill(readings[0]?.label ?? '', turn.run.values);
  const selects = await turn.controls(['combobox', 'listbox']);
  return matchAmong(selects.filter(({ options = [] }) => matchOptions(label, 'label', options).length === 1));
}

export async function doChoose(turn: Turn, step: PickStep): Promise<void> {
  const { readings } = step.target;
  const found = await find(turn, {
    op: 'select',
    wanted: wordingOf(turn, readings),
    look: () => lookForChoice(turn, step),
  });
  if (!found) return;
  if (found.element.options) await giveValue(turn, found, readings[0]?.label ?? '', 'select');
  else await act(turn, { ...found, op: choosing(found.element) });
}
