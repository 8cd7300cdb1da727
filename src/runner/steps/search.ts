import { FIELD_ROLES } from '../../observer/matcher.js';
import type { Match, PageElement, Role } from '../../observer/model.js';
import type { Observation } from '../../observer/observation.js';
import { act } from '../act.js';
import { contentKeyOf } from '../page-state.js';
import { matchAmong, resolveTarget } from '../resolve-target.js';
import type { PhraseStep } from '../step.js';
import type { StepContext } from '../step-context.js';

const SEARCH_WORD =
  /\b(?:search|find|such(?:e|en)|recherche[rz]?|buscar|búsqueda|cerca|pesquisar?|zoeken|szukaj)\b|поиск|搜索|搜尋|検索|검색/i;
const SEARCH_PARAMETER = /^(?:q|s|k|query|keywords?|search(?:[_-]?(?:query|terms?|text))?)$/i;
const SEARCH_BUTTON = /^(?:(?:open|show|toggle) )?search(?: (?:the )?(?:site|docs))?\W*$|^(?:go|find)\W*$/i;
/** The words by which a step names the search box, whatever the box's own label is. */
export const SEARCH_BOX = /^(?:the )?search(?: (?:box|bar|field|input))?$/i;
const BOX_ROLES: readonly Role[] = ['searchbox', 'textbox', 'combobox'];

type FieldTest = (field: PageElement) => boolean;

/** The signs of a search box, surest first. */
const SIGNS: FieldTest[] = [
  ({ role, inSearch }) => role === 'searchbox' || inSearch === true,
  ({ name, aliases = [] }) => [name, ...aliases].some((words) => SEARCH_WORD.test(words)),
  ({ hints }) => SEARCH_PARAMETER.test(hints?.fieldName ?? ''),
];
const PREFERENCES: FieldTest[] = [
  ({ covered }) => !covered,
  ({ inDialog }) => inDialog === true,
  ({ role }) => role === 'searchbox',
];

interface SearchControls {
  boxes: PageElement[];
  buttons: PageElement[];
}

async function searchControls(ctx: StepContext): Promise<SearchControls> {
  const controls = await ctx.controls([...FIELD_ROLES, 'button', 'clickable']);
  const fields = controls.filter(({ role }) => FIELD_ROLES.includes(role));
  const links = fields.length ? [] : await ctx.controls(['link'], 'Search');
  const buttons = [...controls, ...links].filter(
    ({ role, name }) => !FIELD_ROLES.includes(role) && SEARCH_BUTTON.test(name),
  );
  // A form of one field whose button says "Search" is a search form.
  const isAlone: FieldTest = (field) =>
    buttons.some(({ form, role }) => role === 'button' && form === field.form) &&
    fields.filter(({ form }) => form === field.form).length === 1;
  const typed = fields.filter(({ role, editable, sensitive }) => BOX_ROLES.includes(role) && editable && !sensitive);
  const boxes = [...SIGNS, isAlone].map((sign) => typed.filter(sign)).find((found) => found.length) ?? [];
  return { boxes: PREFERENCES.reduce((left, keeps) => (left.some(keeps) ? left.filter(keeps) : left), boxes), buttons };
}

/** Boxes of the same name and parameter, as in a header and a footer, run the same search. */
function matchBoxes(boxes: PageElement[]): Match {
  const [first] = boxes;
  const parameter = first?.hints?.fieldName;
  const areSame = parameter && boxes.every(({ name, hints }) => name === first.name && hints?.fieldName === parameter);
  return matchAmong(areSame ? boxes.slice(0, 1) : boxes);
}

export async function lookForSearchBox(ctx: StepContext): Promise<Match> {
  return matchBoxes((await searchControls(ctx)).boxes);
}

/** Presses the button that opens a hidden search box, if need be. Returns whether the page then has a search box. */
export async function revealSearch(ctx: StepContext): Promise<boolean> {
  const look = async (): Promise<SearchControls | undefined> => {
    const controls = await searchControls(ctx);
    return controls.boxes.length || controls.buttons.length ? controls : undefined;
  };
  const { boxes = [], buttons = [] } = (await look()) ?? (await ctx.poll(0, look)) ?? {};
  const [opener, other] = buttons.filter(({ submits, form, name }) => !submits && !form && /search/i.test(name));
  if (boxes.length || !opener || other || opener.expanded) return boxes.length > 0;
  await act(ctx, { op: { op: 'click' }, element: opener, by: 'local' });
  return ctx.attempt(async () => (await searchControls(ctx)).boxes.length > 0);
}

export async function doSearch(ctx: StepContext, step: PhraseStep): Promise<void> {
  const look = (): Promise<Match> => lookForSearchBox(ctx);
  const found = await resolveTarget(ctx, {
    op: 'type',
    wanted: 'a search',
    roles: BOX_ROLES,
    whenNone: 'no_control',
    look,
  });
  if (!found) return;
  const before = await ctx.snapshot();
  ctx.run.beforeSearch = before;
  const { url, fromUrl } = await act(ctx, { ...found, op: { op: 'type', text: step.words, submit: true } });
  if (url !== fromUrl || found.element.form) return;
  // Outside a form, Enter may do nothing, and the button beside the box runs the search.
  const aroundBox = (page: Observation): string =>
    contentKeyOf({ ...page, elements: page.elements.filter(({ ref }) => ref !== found.element.ref) });
  await ctx.attempt(async () => {
    if (aroundBox(before) !== aroundBox(await ctx.snapshot())) return;
    const [button, other] = (await searchControls(ctx)).buttons.filter(
      ({ role, expanded }) => role !== 'link' && !expanded,
    );
    if (button && !other) await act(ctx, { op: { op: 'click' }, element: button, by: 'local' });
  });
}
