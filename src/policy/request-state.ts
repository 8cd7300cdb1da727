// The `state` of a request: the goal, the values' names, the page and the history, which every question refers to.

import { CHECKABLE_ROLES, FIELD_ROLES } from '../observer/matcher.js';
import type { PageElement } from '../observer/model.js';
import type { Situation } from '../runner/decider.js';
import { describeUnsent, unsentEdits } from '../runner/unsent-edits.js';
import { CHARACTERS, captionOf, type Describer, joined } from './describer.js';
import { historyLines } from './history-lines.js';
import { mostRelevant, related } from './relevance.js';
import { STATE_BUDGETS, type StateBudget, takeWithin } from './tokens.js';

const SHOWN = { headings: 6, values: 100, unsent: 3 };
/** On a huge page only the highest-ranking controls compete for a place in the state. */
const CONTROLS_WEIGHED = 500;

const listed = <Item>(items: Item[]): Item[] | undefined => (items.length ? items : undefined);

/** The text at the top of the view, and then the text further on that shares words with the goal. */
function textOf(describer: Describer, { page }: Situation, budget: StateBudget): string {
  const headings = page.headings.slice(0, SHOWN.headings);
  const blocks = page.text.filter((block) => !headings.includes(block) && /[\p{L}\p{N}\p{S}]/u.test(block));
  const cost = (at: number): string => `${blocks[at]?.slice(0, CHARACTERS.block)} | `;
  const places = [...blocks.keys()];
  const leading = takeWithin(places, budget.leadingText, cost);
  // A short block, such as a name in a row, means little without the next, such as its price.
  const withNext = (at: number): number[] =>
    cost(at).length + cost(at + 1).length < CHARACTERS.name ? [at, at + 1] : [at];
  const further = related(describer.wanted, places.slice(leading.length), (at) => blocks[at] ?? '').flatMap(withNext);
  const shown = new Set([...leading, ...takeWithin(new Set(further), budget.relatedText, cost)]);
  return places.flatMap((at) => (shown.has(at) ? describer.block(blocks[at] ?? '') : [])).join(' | ');
}

function pageOf(describer: Describer, situation: Situation, budget: StateBudget): Record<string, unknown> {
  const { url, title, dialog, overlay, headings, elements, httpStatus, loadError, loading } = situation.page;
  const byRank = elements.toSorted((a, b) => a.rank - b.rank).slice(0, CONTROLS_WEIGHED);
  const touched = new Set(situation.history.map(({ action }) => action.element?.ref));
  const ranked = mostRelevant(describer.wanted, byRank, describer.wordsOn).filter(({ role }) => role !== 'scroller');
  const isField = (element: PageElement): boolean =>
    (element.checked === true && describer.content(element) !== 'highlighted') ||
    element.role === 'file' ||
    FIELD_ROLES.includes(element.role) ||
    (element.role !== 'radio' && !element.context && CHECKABLE_ROLES.includes(element.role));
  const brief = (element: PageElement): string =>
    describer.block(joined(': ', element.group, captionOf(element).replace(/:$/, '')), CHARACTERS.brief);
  const placed = (field: PageElement): string => {
    const place = field.multiline || field.context?.includes(captionOf(field)) ? undefined : field.context;
    return joined(' in ', brief(field), place && describer.block(place, CHARACTERS.brief));
  };
  // A question cannot see another question's options, so the state names the controls for questions such as
  // `goal_met`.
  const fields = ranked
    .filter(isField)
    .sort((a, b) => Number(touched.has(b.ref)) - Number(touched.has(a.ref)))
    .map((field) => `${placed(field)}: ${describer.content(field) ?? 'empty'}`);
  const forms = new Set(situation.history.map(({ action }) => action.element?.form));
  const isAtHand = ({ submits, form, inDialog }: PageElement): boolean =>
    inDialog === true || (submits === true && forms.has(form));
  const controls = ranked
    .filter((element) => element.name && !isField(element))
    .sort((a, b) => Number(isAtHand(b)) - Number(isAtHand(a)))
    .map((one) => brief(one) + (one.disabled ? ' (disabled)' : ''));
  const within = (lines: string[], tokens: number): string[] | undefined =>
    listed(takeWithin(new Set(lines), tokens, (line) => `"${line}",`));
  return {
    url: describer.address(url),
    title: describer.block(title, CHARACTERS.name),
    status: loadError ?? (httpStatus && httpStatus >= 400 ? `HTTP ${httpStatus}` : loading ? 'loading' : undefined),
    dialog: dialog ? `${dialog.type}: ${describer.block(dialog.message)}` : overlay && describer.block(overlay),
    headings: listed(headings.slice(0, SHOWN.headings).map((heading) => describer.block(heading, CHARACTERS.name))),
    text: textOf(describer, situation, budget),
    fields: within(fields, budget.fields),
    controls: within(controls, budget.controls),
  };
}

export function stateOf(
  describer: Describer,
  situation: Situation,
  budget: StateBudget = STATE_BUDGETS.full,
): Record<string, unknown> {
  const { goal, step, values, entered, history, page } = situation;
  const names = Object.keys(values).slice(0, SHOWN.values);
  const unsent = unsentEdits(history, page).slice(-SHOWN.unsent);
  return {
    goal: describer.own(step),
    goal_is_a_step_of: goal && goal !== step ? describer.own(goal) : undefined,
    values: listed(names.map((name) => `{{${name}}}: ${entered.has(name) ? 'entered' : 'not entered yet'}`)),
    page: pageOf(describer, situation, budget),
    history: historyLines(describer, history),
    unsent: listed(
      unsent.map((edit) => describeUnsent(edit, describer.label(captionOf(edit.field), CHARACTERS.brief))),
    ),
  };
}
