import type { Step } from './step.js';

const SENSITIVE_LABEL =
  /pass(?:word|code|phrase|wd)|\b(?:pin|otp|cvv|cvc|ssn|iban|secret|token|api key|card number|security code)\b/i;

export function soundsSensitive(label: string): boolean {
  return SENSITIVE_LABEL.test(label);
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
