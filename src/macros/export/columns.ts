import type { SavedStep } from '../file/macro.js';

/** The step with the words for its row held to their column, in the wording of a written step: "Name = Ann". */
export function withColumns(step: SavedStep): SavedStep {
  if (step.kind === 'repeat') return { ...step, steps: step.steps.map(withColumns) };
  if (step.kind !== 'action' || !step.target?.named) return step;
  const named = step.target.named.map((each) =>
    each.column ? { ...each, text: `${each.column} = ${each.text}` } : each,
  );
  return { ...step, target: { ...step.target, named } };
}
