import { Grade, gradeLabel } from '../observer/matcher.js';
import { requirePersonsConsent } from '../ops/consent.js';
import { Again } from './interrupts.js';
import { areTwins } from './page-state.js';
import type { DecidedBy } from './result.js';
import type { Action } from './step.js';
import type { Turn } from './step-context.js';

// The dispatcher says what needs consent. Here it is asked for, and remembered for as long as it stands.

export function hasConsent(turn: Turn, { element, op }: Action): boolean {
  if (turn.loop?.consented.has(turn.step) && turn.step.kind !== 'goal') return true;
  return op.op !== 'dialog' && !!element && !!turn.consented && areTwins(element, turn.consented);
}

export async function askConsent(
  turn: Turn,
  { element, by }: Action & { by?: DecidedBy },
  pending: string,
  cause: string,
): Promise<void> {
  // Enter in a field presses its form's button, so the words that `pending` quotes say more than the element does.
  const [quoted] = /"(?:[^"\\]|\\.)*"/.exec(pending) ?? [];
  const label: string = quoted ? JSON.parse(quoted) : (element?.name ?? pending);
  const rounds = turn.loop && turn.step.kind !== 'goal' ? ', in every round of the loop' : '';
  const { equipment } = turn.run;
  if (by === 'macro' && equipment.consentsToSaved) equipment.consentsToSaved = false;
  else if (!(await seekConsent(turn, `${pending}${rounds}`, cause, label))) throw new Again();
  turn.consented = element;
  turn.loop?.consented.add(turn.step);
}

/** Whether the caller consents, now or through a label given beforehand. */
export async function seekConsent(turn: Turn, pending: string, cause: string, label: string): Promise<boolean> {
  const { confirm, consentTo } = turn.run.equipment;
  if (confirm === 'person') {
    await requirePersonsConsent(turn.driver.askPerson, pending, turn.deadline);
    return true;
  }
  if (consentTo?.some((given) => gradeLabel(given, label) >= Grade.lead)) return true;
  const next = 'If the user wants this, resume with confirm: true';
  return (await turn.run.pause({ status: 'needs_confirmation', pending, label, cause, next })).confirm === true;
}
