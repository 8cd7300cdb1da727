import { quote } from '../../core/text.js';
import { TIMEOUTS } from '../../core/timeouts.js';
import { Grade } from '../../observer/grades.js';
import { FIELD_ROLES, gradeLabel, gradeWithin, hasWords } from '../../observer/matcher.js';
import type { Match, PageElement, Role } from '../../observer/model.js';
import { isSureWithin } from '../../observer/sure.js';
import { bare } from '../../observer/wording.js';
import type { Op } from '../../ops/schema.js';
import { act } from '../act.js';
import { askConsent } from '../consent.js';
import { failed, Halted } from '../interrupts.js';
import { isAbout } from '../page-state.js';
import { elementsOf, matchAmong, matchQueries, resolveTarget } from '../resolve-target.js';
import { REMOVES, stemOf } from '../stem.js';
import type { OpStep, PhraseStep } from '../step.js';
import type { StepContext } from '../step-context.js';
import { fill } from '../values.js';
import { Loop, type Perform } from './loop.js';
import { wordsWithoutCounts } from './loop-targets.js';
import { answerDrawnDialog } from './page-dialog.js';
import { rowsLeft } from './rows-left.js';
import { lookForSearchBox, SEARCH_BOX } from './search.js';

const EMPTINESS = /\b(?:empty|no \w+|nothing|0 items)\b/i;
const ACTIONS_COLUMN = /^(?:actions?|remove|delete)$/i;
const BASKETS = ['basket', 'cart', 'bag', 'trolley'];
const PRESSED_ROLES: readonly Role[] = ['button', 'link', 'clickable'];

function namesFor(words: string): string[] {
  const thing = words.replace(/^all\s+(?:the\s+)?|^shopping\s+/i, '');
  return BASKETS.includes(thing.toLowerCase()) ? BASKETS : [thing];
}

/** Counts and plurals change as rows are removed: "Basket (2 items)" becomes "Basket (1 item)". */
function withoutCountsOrPlurals(words: string): string {
  return bare(words).replace(/\d+|s\b/g, '');
}

/** The title of the list that a row belongs to: the innermost section that is neither the row nor the control's column. */
function titleOf({ sections = [], row = [] }: PageElement): string {
  return sections.find((section) => !row.includes(section) && !ACTIONS_COLUMN.test(section)) ?? '';
}

function listNameOf(element: PageElement): string {
  return withoutCountsOrPlurals(titleOf(element));
}

/** Whether one of `names` is the whole name of the control's list: "Members" is not "Former members". */
function isInList(element: PageElement, names: string[]): boolean {
  const title = titleOf(element);
  const phrases = element.phrases?.sections?.filter((phrase) => title.includes(phrase)) ?? [];
  const singular = (words: string): string => words.replace(/\bshopping |s\b/gi, '');
  const list = { sections: [title, ...phrases].map(singular) };
  return names.some(
    (name) => isSureWithin(gradeWithin(singular(name), list)) || hasWords(element.name, `from ${name}`),
  );
}

function areOfOneList(a: PageElement, b: PageElement): boolean {
  return a.role === b.role && stemOf(a) === stemOf(b) && listNameOf(a) === listNameOf(b);
}

async function saysEmpty(ctx: StepContext, names: string[]): Promise<boolean> {
  const blocks = (await ctx.driver.text(ctx.deadline)).filter((block) => block.length <= 120 && EMPTINESS.test(block));
  return names.some((name) =>
    blocks.some((block) => hasWords(withoutCountsOrPlurals(block), withoutCountsOrPlurals(name))),
  );
}

/** The page's buttons and links. Links are fetched separately, or many links would push the buttons past the cap. */
async function pressables(ctx: StepContext): Promise<PageElement[]> {
  return (await Promise.all([ctx.controls(['button', 'clickable']), ctx.controls(['link'])])).flat();
}

/** The first remove control of the list that has one of `names`. The controls of other lists are only near misses. */
async function lookForList(ctx: StepContext, names: string[]): Promise<Match> {
  const removers = (await pressables(ctx)).filter((element) => !element.disabled && REMOVES.test(stemOf(element)));
  const firstOfEach = (all: PageElement[]): PageElement[] =>
    all.filter((element, index) => all.findIndex((other) => areOfOneList(element, other)) === index);
  const firsts = firstOfEach(removers);
  const named = firstOfEach(removers.filter((element) => isInList(element, names)));
  // Beside "No drafts", a lone Delete that is in no row may belong to something else.
  const isLone = (first: PageElement): boolean =>
    !first.inRow && removers.filter((other) => areOfOneList(first, other)).length === 1;
  if (named.length && named.every(isLone) && (await saysEmpty(ctx, names))) return { kind: 'none', candidates: firsts };
  if (named.length) return matchAmong(named);
  const page = await ctx.snapshot();
  // Only a list with no name is taken for the page's own. A named list may be another, such as "Saved for later".
  const unnamed = firsts.filter((first) => first.row?.length && /^\W*(?:item|product)?\W*$/.test(listNameOf(first)));
  const isItsPage = names.some((name) => isAbout(page, name)) && !(await saysEmpty(ctx, names));
  return isItsPage && unnamed.length ? matchAmong(unnamed) : { kind: 'none', candidates: firsts };
}

/** Empties a field, presses the page's own "Clear …", or removes a list's rows one by one. */
export async function doClear(ctx: StepContext, step: PhraseStep, perform: Perform): Promise<void> {
  const first = await ctx.attempt(async () => ((await clearAtOnce(ctx, step)) ? undefined : firstRow(ctx, step)));
  if (!first) return;
  const remove: OpStep = {
    kind: 'op',
    text: step.text,
    op: { op: 'click' },
    target: { queries: [{ label: stemOf(first) }] },
  };
  const loop = new Loop(ctx, { kind: 'loop', text: step.text, body: [remove] });
  const names = namesFor(fill(step.words, ctx.run.values));
  // A list's name is compared without its numbers, so the step's own words have to tell "Team 1" from "Team 10".
  const isInSameList = (other: PageElement): boolean =>
    areOfOneList(first, other) && (isInList(other, names) || !isInList(first, names));
  // A row that is left alone under a title is read as the whole section, so its own texts include the title.
  const isLastRow = (other: PageElement): boolean =>
    listNameOf(first) !== '' && isInSameList({ ...other, row: other.row?.filter((text) => !isTitleOfList(text)) });
  const isTitleOfList = (text: string): boolean => withoutCountsOrPlurals(text) === listNameOf(first);
  loop.memory.alike.set(remove, async () =>
    (await ctx.controls([first.role], wordsWithoutCounts(stemOf(first)))).filter(
      (other) => isInSameList(other) || isLastRow(other),
    ),
  );
  loop.afterRound = answerQuestion;
  await loop.run(perform);
}

/** Empties the field of that name, or presses the page's own "Clear …". False if the page has neither. */
async function clearAtOnce(ctx: StepContext, step: PhraseStep): Promise<boolean> {
  const words = fill(step.words, ctx.run.values);
  const labels = [...new Set([step.words, step.words.replace(/\s+(?:field|box|input)$/i, '')])];
  const { match } = await matchQueries(
    ctx,
    labels.map((label) => ({ label, roles: FIELD_ROLES })),
  );
  const fields = elementsOf(match).filter(({ editable }) => editable);
  if (!fields.length && SEARCH_BOX.test(words)) fields.push(...elementsOf(await lookForSearchBox(ctx)));
  const ownLabels = namesFor(words).flatMap((name) =>
    ['Clear', 'Empty', 'Clear all', 'Reset'].map((verb) => `${verb} ${name}`),
  );
  const isOwn = ({ name }: PageElement): boolean =>
    ownLabels.some((label) => gradeLabel(label, name.replace(/\b(?:the|my|your) /i, '')) >= Grade.lead);
  const targets = fields.length ? fields : (await pressables(ctx)).filter(isOwn);
  if (!targets.length) return false;
  const op: Op = fields.length ? { op: 'type', text: '' } : { op: 'click' };
  const found = await resolveTarget(ctx, {
    op: op.op,
    wanted: `clearing ${quote(words)}`,
    look: async () => matchAmong(targets),
  });
  if (found?.element.disabled && !fields.length) return false;
  if (found) await act(ctx, { ...found, op });
  await ctx.attempt(() => answerQuestion(ctx));
  if (found && !fields.length && ctx.nextOp !== 'dialog') await ctx.attempt(() => requireNoRows(ctx, namesFor(words)));
  return true;
}

/** After the page's own "Clear …", waits for the list's rows to go. An open dialog is for the next step to answer. */
async function requireNoRows(ctx: StepContext, names: string[]): Promise<void> {
  const { dialog, overlay } = await ctx.snapshot();
  if (dialog || (overlay !== undefined && ctx.next)) return;
  let rows: PageElement[] = [];
  const isEmptied = async (): Promise<true | undefined> => {
    rows = (await pressables(ctx)).filter((each) => each.inRow && REMOVES.test(stemOf(each)) && isInList(each, names));
    return !rows.length || undefined;
  };
  if (!((await isEmptied()) ?? (await ctx.poll(TIMEOUTS.idlePage, isEmptied)))) throw new Halted(rowsLeft(rows));
}

/** The first row's control, if there is a list to work through. */
async function firstRow(ctx: StepContext, step: PhraseStep): Promise<PageElement | undefined> {
  const words = fill(step.words, ctx.run.values);
  const names = namesFor(words);
  const look = (): Promise<Match> => lookForList(ctx, names);
  if ((await look()).kind === 'none' && (await saysEmpty(ctx, names))) {
    return void ctx.alreadyDone('the page says that it is empty');
  }
  const found = await resolveTarget(ctx, {
    op: 'click',
    wanted: `clearing ${quote(words)}`,
    roles: PRESSED_ROLES,
    whenNone: 'no_control',
    look,
  });
  if (!found) return undefined;
  const element = (await pressables(ctx)).find(({ ref }) => ref === found.element.ref) ?? found.element;
  if (stemOf(element) && (element.row?.length || REMOVES.test(stemOf(element)))) return element;
  // No loop is possible. Either the picked control is in no row, so one press clears everything, or it has no name by
  // which to find the other rows' controls.
  await act(ctx, { ...found, op: { op: 'click' } });
  if (element.row?.length)
    await ctx.haltOnce(
      failed(
        'no_control',
        'one row was removed, and its control has no name to find the others by',
        'Resume with a loop, or remove the others by ref',
      ),
    );
  return undefined;
}

/** Accepts a question such as "Remove this item?". The caller's consent is asked once, and covers all rounds. */
async function answerQuestion(ctx: StepContext): Promise<void> {
  const { dialog, overlay } = await ctx.snapshot();
  const pressed = ctx.run.log.lastDone?.result;
  const isDrawn = overlay !== undefined && pressed?.op.op === 'click' && !pressed.element?.inDialog;
  if (!(dialog ? dialog.type === 'confirm' : isDrawn) || ctx.nextOp === 'dialog') return;
  const op = { op: 'dialog', accept: true } as const;
  const label = dialog?.message ?? overlay ?? '';
  if (!ctx.loop?.consented.has(ctx.step))
    await askConsent(ctx, { op }, { kind: 'accept_dialog', label }, `the page asks ${quote(label)}`);
  if (dialog) await act(ctx, { op, by: 'caller' });
  else await answerDrawnDialog(ctx, op);
}
