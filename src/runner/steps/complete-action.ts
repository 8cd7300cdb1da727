import { quote } from '../../core/text.js';
import type { Observation, PageElement } from '../../observer/model.js';
import { isPasswordField, signInWall } from '../blockers.js';
import { askConsent } from '../consent.js';
import { Again, Halted } from '../interrupts.js';
import type { Action } from '../step.js';
import type { Turn } from '../step-context.js';
import { placeholderFor } from '../values.js';

/** An action that Jev chose, with its text, and with consent where only the runner can tell that it needs it. */
export async function complete(turn: Turn, page: Observation, action: Action): Promise<Action> {
  const { op, element } = action;
  const { dialog } = page;
  if (op.op === 'dialog' && op.accept !== false && dialog && dialog.type !== 'alert') {
    const pressed: Record<string, unknown> = turn.run.ledger.lastDone?.result.op ?? {};
    // Consent to the press covers the question that the press raised.
    if (turn.run.equipment.isConsequential(dialog.message) && !pressed.confirm && !turn.run.call.dryRun) {
      await askConsent(
        turn,
        action,
        `accept the dialog ${quote(dialog.message)}`,
        `the page asks ${quote(dialog.message)}`,
      );
      if ((await turn.glance()).dialog?.message !== dialog.message) throw new Again();
    }
  }
  if (element && op.op === 'type' && op.text === undefined) {
    return { ...action, op: { ...op, text: await textFor(turn, page, element) } };
  }
  if (element && op.op === 'upload' && !op.path && !op.paths) {
    return { ...action, op: { ...op, path: await textFor(turn, page, element) } };
  }
  return action;
}

async function textFor(turn: Turn, page: Observation, field: PageElement): Promise<string> {
  const text = await turn.consult(page, async (situation) => turn.decider?.textFor(situation, field));
  if (text !== undefined) return text;
  const wall = signInWall(page);
  if (wall && (isPasswordField(field) || !/\b(?:sign|log)\b/i.test(turn.step.text))) throw new Halted(wall);
  const name = field.name.replace(/[{}:*]/g, '').trim() || field.ref;
  const cause = `nothing says what to put into ${field.ref} ${quote(field.name)}`;
  const next = `Resume with values: ${JSON.stringify({ [name]: '…' })}`;
  const { values = {} } = await turn.run.pause({ status: 'needs_value', names: [name], cause, next });
  const given = Object.keys(values);
  const meant = given.includes(name) ? name : given.length === 1 ? given[0] : undefined;
  if (meant === undefined) throw new Again();
  return placeholderFor(meant, turn.run.values);
}
