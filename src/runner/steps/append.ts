import { FIELD_ROLES } from '../../observer/matcher.js';
import { act } from '../act.js';
import { resolveTarget, wordingOf } from '../resolve-target.js';
import type { SetStep } from '../step.js';
import type { StepContext } from '../step-context.js';
import { type ReadingsMatch, readingFor } from './readings.js';
import { lookForField, valueMeant } from './set.js';

/** Adds text to the end of a field's own. */
export async function doAppend(ctx: StepContext, step: SetStep): Promise<void> {
  let place: ReadingsMatch | undefined;
  const found = await resolveTarget(ctx, {
    op: 'type',
    wanted: wordingOf(ctx, step.queries),
    roles: FIELD_ROLES,
    look: async () => {
      place = await lookForField(ctx, step);
      return place.match;
    },
  });
  if (!found) return;
  const text = valueMeant(ctx, step, place && (await readingFor(ctx, place, found.element)));
  await act(ctx, { ...found, op: { op: 'type', text, clear: false } });
}
