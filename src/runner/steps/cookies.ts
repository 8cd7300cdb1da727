// Answers a notice about cookies with the button that the step asks for, and never with its opposite.
import type { Match, PageElement } from '../../observer/model.js';
import { bare, fold } from '../../observer/wording.js';
import { act } from '../act.js';
import { MOST_OPTIONS, matchAmong, resolveTarget } from '../resolve-target.js';
import type { CookiesStep } from '../step.js';
import type { StepContext } from '../step-context.js';

const COOKIES = /cookie|куки|クッキー|쿠키/;
const ALL = '(?: (?:all|alle|tout|todo|todas|todos|tutto|tutti|alles))?(?: (?:the |les |las |i )?cookies)?';
const AND_GO_ON = '(?: (?:and )?(?:close|continue|proceed))?';
const NEEDED = '(?:strictly )?(?:necessary|essential|required)(?: cookies)?';
const whole = (source: string): RegExp => new RegExp(`^(?:${source})$`);
const ACKNOWLEDGES = whole('ok|okay|got it|ok got it|i understand|understood');

/** The names of the buttons that give each answer, the clearest first. */
const ANSWERS: Record<CookiesStep['answer'], RegExp[]> = {
  accept: [
    whole(
      `(?:yes )?(?:i )?(?:alle |tout |alles )?(?:cookies )?(?:accept|allow|agree(?: to)?|consent|akzeptieren|zustimmen|accepter|aceptar|accetta|aceitar|accepteren)${ALL}${AND_GO_ON}`,
    ),
    ACKNOWLEDGES,
  ],
  reject: [
    whole(
      `(?:no )?(?:i )?(?:alle |tout |alles )?(?:cookies )?(?:reject|decline|deny|refuse|disagree|do not accept|ablehnen|refuser|rechazar|rifiuta|rejeitar|weigeren)(?: optional| non ?essential| additional)?${ALL}${AND_GO_ON}`,
    ),
    whole(
      `(?:(?:accept|allow|use) )?(?:only ${NEEDED}|${NEEDED} only)|continue without accepting|no thanks|nur notwendige(?: cookies)?`,
    ),
  ],
  close: [whole('(?:close|dismiss)(?: .+)?|[x×✕✖]'), ACKNOWLEDGES],
};
const BLOCKS_BEFORE_BUTTON = 8;

/** The controls of the notice. A row that only mentions cookies, as a recipe or an invitation may, is no notice. */
async function controlsOfNotice(ctx: StepContext): Promise<PageElement[]> {
  const roles = ['button', 'clickable', 'link'] as const;
  // A notice often ends a long page, past the cap on a list of controls.
  const lists = ['', 'accept', 'allow', 'agree', 'reject', 'decline', 'cookies'].map((label) =>
    ctx.controls(roles, label),
  );
  const all = [...new Map((await Promise.all(lists)).flat().map((each) => [each.ref, each])).values()];
  const controls = all.filter(({ inRow, checked, covered }) => !inRow && checked === undefined && !covered);
  const mentions = (texts: readonly string[]): boolean => texts.some((text) => COOKIES.test(fold(text)));
  const tied = controls.filter(({ name, row = [], sections = [] }) => mentions([name, ...row, ...sections]));
  // A dialog's text comes first, and its buttons may stand in a box of their own.
  const { overlay, text } = await ctx.snapshot();
  const isDialogAboutThem = overlay !== undefined && mentions([overlay, ...text.slice(0, BLOCKS_BEFORE_BUTTON)]);
  return controls.filter((each) => tied.includes(each) || (isDialogAboutThem && each.inDialog));
}

export async function lookForCookieAnswer(ctx: StepContext, { answer }: CookiesStep): Promise<Match> {
  const controls = await controlsOfNotice(ctx);
  const named = (pattern: RegExp): PageElement[] => controls.filter(({ name }) => pattern.test(bare(name) || name));
  const found = ANSWERS[answer].map(named).find(({ length }) => length);
  if (found) return matchAmong(found);
  const opposite = answer === 'close' ? [] : ANSWERS[answer === 'accept' ? 'reject' : 'accept'].flatMap(named);
  const others = controls.filter((each) => !opposite.includes(each) && each.role !== 'link');
  return { kind: 'none', candidates: others.slice(0, MOST_OPTIONS) };
}

/** Whether the page has a notice about cookies that asks for an answer of any kind. */
export async function hasCookieNotice(ctx: StepContext): Promise<boolean> {
  const patterns = Object.values(ANSWERS).flat();
  return (await controlsOfNotice(ctx)).some(({ name }) => patterns.some((pattern) => pattern.test(bare(name) || name)));
}

export async function doCookies(ctx: StepContext, step: CookiesStep): Promise<void> {
  const found = await resolveTarget(ctx, {
    op: 'click',
    wanted: `${{ accept: 'accepting', reject: 'rejecting', close: 'closing the notice about' }[step.answer]} cookies`,
    roles: ['button', 'clickable', 'link'],
    whenNone: 'no_control',
    look: () => lookForCookieAnswer(ctx, step),
  });
  if (found) await act(ctx, { ...found, op: { op: 'click' } });
}
