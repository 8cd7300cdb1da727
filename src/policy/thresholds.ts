// The probabilities that Jev's answers have to reach before the run acts on them.

/** What an action can cost if it is the wrong one. */
export type Risk = 'look' | 'navigate' | 'enter' | 'submit' | 'destroy';

interface Gate {
  /** The least probability of the operation. */
  operation: number;
  /** The least probability of the target. */
  target: number;
  /** How many times likelier than the next best the target has to be. */
  lead: number;
}

export const GATES: Record<Risk, Gate> = {
  look: { operation: 0.25, target: 0.3, lead: 1 },
  navigate: { operation: 0.35, target: 0.45, lead: 1.5 },
  enter: { operation: 0.35, target: 0.5, lead: 1.75 },
  submit: { operation: 0.5, target: 0.6, lead: 2.5 },
  destroy: { operation: 0.7, target: 0.8, lead: 5 },
};

export const THRESHOLDS = {
  /** A noul (Jev's probability that a statement is true) of at least this counts as a yes. */
  yes: 0.7,
  /** A noul of at least this is heeded even when the chosen operation disagrees with it. */
  certain: 0.85,
  /** The least probability of a field's text. */
  text: 0.6,
  /** A reason for being stuck that is less likely than this is not passed on. */
  obstacle: 0.5,
  /** An option needs this probability to reach a final round, and an operation needs it to be considered. */
  plausible: 0.05,
  /** In a close call, the caller is shown the options that have at least this share of the top probability. */
  contender: 0.15,
  /** The answers to two identical requests differ by this much, so options this close count as equal. */
  drift: 0.05,
  /** A `read` step returns the blocks of text that have at least this probability. */
  reading: 0.2,
} as const;

export function clearsGate(risk: Risk, probability: number, runnerUp: number): boolean {
  const { target, lead } = GATES[risk];
  return probability >= target && probability >= runnerUp * lead;
}
