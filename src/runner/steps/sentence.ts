// Words that fit no step wording may still be a control's label. If they are not, and there is no model, the caller picks.
import { quote } from '../../core/text.js';
import { FIELD_ROLES, hasWords } from '../../observer/matcher.js';
import { type Match, type PageElement, ROLES } from '../../observer/model.js';
import { Phrase } from '../../observer/naming/phrase.js';
import { queriesOf } from '../../observer/naming/queries.js';
import { wordsOf } from '../../observer/wording.js';
import { act } from '../act.js';
import { detectBlocker } from '../blockers.js';
import { Halted, RetryStep, requireNoDialog } from '../interrupts.js';
import { explain, MOST_OPTIONS, matchQueries, resolveTarget } from '../resolve-target.js';
import type { Step } from '../step.js';
import type { StepContext } from '../step-context.js';
import { fill } from '../values.js';

const PRESSED_ROLES = ROLES.filter((role) => !FIELD_ROLES.includes(role) && role !== 'scroller' && role !== 'file');
const LONGEST_LABEL = 100;
const ARTICLES = /\s(?:the|my|an?)(?=\s)/gi;
const SMALL_WORD = /^(?:the|an?|my|and|to|in|of|for|on|with|it)$/;
const ACCEPTING = /^(?:confirm|accept)(?: it)?$|^(?:ok|yes)$/i;
const DISMISSING = /^(?:cancel|dismiss)(?: it)?$|^no$/i;
const NAMED_DIALOG = /^(?:(confirm|accept)|close|dismiss|cancel) (?:the )?"?(.+?)"? (?:dialog|modal|pop-?up)$/i;
const HOW_TO_SAY_IT =
  'Resume with steps that use the page’s labels, such as "click <label>", "set <field> to <value>", "tick <label>" or "search <words>"; or with choice, if that one press is the whole step. Other sentences need TYPESAFE_API_KEY or OPENROUTER_API_KEY, or JEV_PROVIDER=chat';

function wordsOfStep({ step }: StepContext): string {
  return Phrase.of(step.text.trim().replace(/(?<!\.)[.!]$/, '')).text;
}

/** The control whose label is the whole step. "save the changes" names "Save changes". */
export async function lookForLabel(ctx: StepContext): Promise<Match> {
  const words = wordsOfStep(ctx);
  const labels = words.length > LONGEST_LABEL ? [] : [...new Set([words, words.replace(ARTICLES, '')])];
  // A place would make a label of any sentence's first word, as in "Sign up for the newsletter".
  const queries = labels
    .flatMap((label) => queriesOf(Phrase.of(label)))
    .filter(({ within, label }) => label && !within);
  const pressed = queries.map((query) => ({ ...query, roles: query.roles?.filter(isPressed) ?? PRESSED_ROLES }));
  return (await matchQueries(ctx, pressed)).match;
}

function isPressed(role: PageElement['role']): boolean {
  return PRESSED_ROLES.includes(role);
}

/** "Sign in" as a whole goal, with an email and a password among the values, asks for more than a press. */
export function mayBeLabel({ run, step }: StepContext): boolean {
  const isWholeGoal = !run.ahead.length && !run.log.history.length;
  const isUnused = (name: string): boolean => !run.namedValues.includes(name) && !step.text.includes(`{{${name}}}`);
  return !run.wasDoneRefuted && !(isWholeGoal && Object.keys(run.values).some(isUnused));
}

export async function pressLabel(ctx: StepContext): Promise<void> {
  const wanted = quote(ctx.run.conceal(wordsOfStep(ctx)));
  const found = await resolveTarget(ctx, { op: 'click', wanted, roles: PRESSED_ROLES, look: () => lookForLabel(ctx) });
  if (found) await act(ctx, { ...found, op: { op: 'click' } });
}

/** The step that words such as "confirm" or "close the Settings dialog" stand for while that dialog is open. */
export async function dialogStepFor(ctx: StepContext): Promise<Step | undefined> {
  const words = wordsOfStep(ctx);
  const [, accepts, name] = NAMED_DIALOG.exec(words) ?? [];
  if (!name && !ACCEPTING.test(words) && !DISMISSING.test(words)) return undefined;
  const { dialog, overlay } = await ctx.snapshot();
  const title = dialog?.message ?? overlay;
  if (title === undefined || (name && !hasWords(title, name))) return undefined;
  // A dialog's own button of that name is surer than a guess at which button accepts.
  if (!dialog && !name && (await lookForLabel(ctx).then(isInDialog))) return undefined;
  return { kind: 'op', text: ctx.step.text, op: { op: 'dialog', accept: Boolean(accepts) || ACCEPTING.test(words) } };
}

function isInDialog(match: Match): boolean {
  return match.kind === 'one' && match.element.inDialog === true;
}

/** The controls that share the most words with the sentence. Where none shares any, the page's likeliest buttons. */
function closestTo(sentence: string, elements: PageElement[]): PageElement[] {
  const words = wordsOf(sentence).filter((word) => !SMALL_WORD.test(word));
  const shared = (text: string = ''): number => words.filter((word) => hasWords(text, word)).length;
  const scored = elements
    .filter(({ role, name, disabled, covered }) => isPressed(role) && name && !disabled && !covered)
    .map((element) => ({ element, score: shared(element.name) * 2 + shared(element.context) }));
  const near = scored.filter(({ score }) => score > 0);
  const buttonsFirst = ({ role, rank }: PageElement): number => (role === 'button' ? 0 : elements.length) + rank;
  return (near.length ? near : scored)
    .sort((a, b) => b.score - a.score || buttonsFirst(a.element) - buttonsFirst(b.element))
    .slice(0, MOST_OPTIONS)
    .map(({ element }) => element);
}

/** Pauses with the controls that come closest to a sentence, and presses the one that the caller picks. */
async function offerClosest(ctx: StepContext): Promise<void> {
  const page = await ctx.fullSnapshot();
  requireNoDialog(page);
  const wanted = quote(ctx.run.conceal(ctx.step.text));
  const closest = closestTo(fill(ctx.step.text, ctx.run.values), page.elements);
  const blocker = detectBlocker(page, ctx.run.log.history, ctx.step.text);
  if (blocker) throw new Halted(blocker);
  const halt = explain(page, `${wanted}, which is no step wording and no label`, 'no_match');
  const isOnlyUnknown = halt.status === 'failed' && halt.reason === 'no_match';
  if (!isOnlyUnknown) throw new Halted(halt);
  if (!closest.length || ctx.run.call.noFail) throw new Halted({ ...halt, next: HOW_TO_SAY_IT });
  const { choice = 0 } = await ctx.run.pause({
    status: 'needs_decision',
    cause: `${wanted} is no step wording and no label, and there is no model to work it out; these come closest`,
    next: HOW_TO_SAY_IT,
    options: closest.map((element) => ({ does: 'click', element })),
  });
  const element = closest[choice - 1];
  if (!element) throw new RetryStep();
  await act(ctx, { op: { op: 'click' }, element, by: 'caller' });
}

/** The caller may also do the work with other tools during the pause. A last step then ends once the checks pass. */
export async function leaveToCaller(ctx: StepContext): Promise<void> {
  const isLast = !ctx.run.ahead.length && !ctx.loop;
  let hasFailed = false;
  await ctx.attempt(async () => {
    const holds = isLast ? (await ctx.run.verify())?.pass : undefined;
    if (holds && hasFailed) return ctx.alreadyDone('the checks now pass');
    hasFailed ||= holds === false;
    return offerClosest(ctx);
  });
}
