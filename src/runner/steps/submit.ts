import { Grade } from '../../observer/grades.js';
import { gradeLabel } from '../../observer/matcher.js';
import type { Match, PageElement } from '../../observer/model.js';
import { act } from '../act.js';
import { MOST_OPTIONS, matchAmong, resolveTarget } from '../resolve-target.js';
import type { StepContext } from '../step-context.js';
import { VALUE_ROLES } from './set-value.js';

const BACK_OR_CANCEL = /^(?:cancel|back|previous|reset|clear|close|discard)\b/i;

/** The field that this run last acted on, or else the field that has the focus. */
function lastTouched(ctx: StepContext, controls: PageElement[]): PageElement | undefined {
  const fields = controls.filter(({ role }) => role !== 'button');
  const byRef = new Map(fields.map((field) => [field.ref, field]));
  const ours = ctx.run.log.history.findLast(({ result }) => result.ok && byRef.has(result.element?.ref ?? ''));
  return byRef.get(ours?.result.element?.ref ?? '') ?? fields.find(({ focused }) => focused);
}

async function lookForSubmitter(ctx: StepContext): Promise<Match> {
  const controls = await ctx.controls([...VALUE_ROLES, 'button']);
  const field = lastTouched(ctx, controls);
  const buttons = controls.filter(
    ({ role, name, form, inSearch }) =>
      role === 'button' && !BACK_OR_CANCEL.test(name) && (field ? form === field.form : !inSearch),
  );
  const submitters = buttons.filter(({ submits }) => submits);
  const namedSo = (submitters.length ? submitters : buttons).filter(
    ({ name }) => gradeLabel('Submit', name) >= Grade.lead,
  );
  if (namedSo.length || submitters.length) return matchAmong(namedSo.length ? namedSo : submitters);
  if (field?.editable && !buttons.length) return { kind: 'one', element: field };
  return { kind: 'none', candidates: buttons.filter(({ covered }) => !covered).slice(0, MOST_OPTIONS) };
}

/** Submits the form last touched: by its button, or by Enter in the field if it has none. */
export async function doSubmit(ctx: StepContext): Promise<void> {
  const roles = ['button', 'link', 'clickable'] as const;
  const look = (): Promise<Match> => lookForSubmitter(ctx);
  const found = await resolveTarget(ctx, {
    op: 'click',
    wanted: 'submitting the form',
    roles,
    whenNone: 'no_control',
    look,
  });
  if (found) await act(ctx, { ...found, op: found.element.editable ? { op: 'keys', key: 'Enter' } : { op: 'click' } });
}
