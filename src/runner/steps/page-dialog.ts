import type { Match, PageElement } from '../../observer/model.js';
import { bare } from '../../observer/wording.js';
import type { OpOf } from '../../ops/schema.js';
import { act } from '../act.js';
import { matchAmong, resolveTarget } from '../resolve-target.js';
import type { StepContext } from '../step-context.js';

const ACCEPTS = /^(?:ok(?:ay)?|yes\b.*|confirm|accept|(?:i )?agree|continue|proceed|got it)$/;
/** Names of buttons that dismiss a dialog, the clearest first. */
const DISMISSALS = [
  /^cancel$/,
  /^(?:(?:close|dismiss)(?: \w+)?|[x×]|)$/,
  /^(?:no\b.*|not now|(?:maybe )?later|skip|decline)$/,
];

function answersAmong(buttons: PageElement[], accept: boolean): PageElement[] {
  const named = (pattern: RegExp): PageElement[] => buttons.filter(({ name }) => name && pattern.test(bare(name)));
  const dismissals = DISMISSALS.map(named).filter((found) => found.length);
  if (!accept) return dismissals[0] ?? [];
  const accepting = named(ACCEPTS);
  // If a dialog has a button that dismisses it, its other button accepts, whatever that button is called.
  const others = dismissals.length
    ? buttons.filter((button) => button.name && !dismissals.flat().includes(button))
    : [];
  // A title or a text that takes clicks is no answer where a real button is.
  const answers = accepting.length ? accepting : others;
  const real = answers.filter(({ role }) => role === 'button');
  return real.length ? real : answers;
}

/**
 * Answers a dialog that the page drew in HTML, since "accept the dialog" may mean such a dialog too. False if there is
 * no such dialog, or if a script's dialog is open.
 */
export async function answerDrawnDialog(ctx: StepContext, { accept = true, text }: OpOf<'dialog'>): Promise<boolean> {
  if (text !== undefined || (await ctx.snapshot()).dialog) return false;
  const buttonsInDialog = async (): Promise<PageElement[]> =>
    (await ctx.controls(['button', 'clickable'])).filter(({ inDialog, covered }) => inDialog && !covered);
  if (!(await buttonsInDialog()).length) return false;
  const look = async (): Promise<Match> => {
    const buttons = await buttonsInDialog();
    const answers = answersAmong(buttons, accept);
    return answers.length ? matchAmong(answers) : { kind: 'none', candidates: buttons };
  };
  const wanted = `${accept ? 'accepting' : 'dismissing'} the dialog`;
  const found = await resolveTarget(ctx, { op: 'click', wanted, roles: ['button', 'clickable'], look });
  if (found) await act(ctx, { ...found, op: { op: 'click' } });
  return true;
}
