import { isSensitiveLabel } from '../core/sensitive.js';
import type { OpStep, Step } from './step.js';

/**
 * Wider than `isSensitiveLabel`, and too wide for the element table, where it would mask a field such as "Token name".
 * Masking a step's own text by mistake costs less.
 */
const MAY_BE_SENSITIVE = /pass(?:word|code|phrase|wd)|\b(?:pin|token)\b/i;

export function soundsSensitive(label: string): boolean {
  return isSensitiveLabel(label) || MAY_BE_SENSITIVE.test(label);
}

function sensitiveTextsOf({ op, target }: OpStep): string[] {
  if (op.op === 'page_tool') {
    return Object.entries(op.params ?? {}).flatMap(([name, value]) =>
      typeof value === 'string' && value && soundsSensitive(name) ? value : [],
    );
  }
  const isTyped = op.op === 'type' && target?.queries.some(({ label }) => soundsSensitive(label));
  const text = isTyped ? op.text : op.op === 'dialog' ? op.password : undefined;
  return text ? [text] : [];
}

/** The texts that the steps will type into fields whose labels sound sensitive, found before any step runs. */
export function sensitiveTextsIn(steps: readonly Step[]): string[] {
  return steps.flatMap((step) => {
    if ('body' in step) return sensitiveTextsIn(step.body);
    if (step.kind === 'op') return sensitiveTextsOf(step);
    return step.kind === 'set'
      ? step.queries.filter(({ label }) => soundsSensitive(label)).map(({ value }) => value)
      : [];
  });
}
