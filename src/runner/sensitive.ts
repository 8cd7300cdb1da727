import { isSensitiveLabel } from '../core/sensitive.js';
import type { Step } from './step.js';

/** Too loose to hide a field's value from the table, as "Token name" shows. Hiding a step's own text costs less. */
const MAY_BE_SENSITIVE = /pass(?:word|code|phrase|wd)|\b(?:pin|token)\b/i;

export function soundsSensitive(label: string): boolean {
  return isSensitiveLabel(label) || MAY_BE_SENSITIVE.test(label);
}

/** The texts that steps will type into fields whose labels sound sensitive, known before any of them runs. */
export function sensitiveTextsIn(steps: readonly Step[]): string[] {
  return steps.flatMap((step) => {
    if (step.kind === 'loop') return sensitiveTextsIn(step.body);
    return step.kind === 'set'
      ? step.queries.filter(({ label }) => soundsSensitive(label)).map(({ value }) => value)
      : [];
  });
}
