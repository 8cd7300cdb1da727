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
  /** A noul from here up is a yes. */
  yes: 0.7,
  /** A noul from here up stands even against the operation that was picked. */
  certain: 0.85,
  /** The least probability of a field's text. */
  text: 0.6,
  /** A reason for being stuck that is less likely than this is not passed on. */
  obstacle: 0.5,
  /** An option from here up goes on to a final round, and an operation is weighed. */
  plausible: 0.05,
  /** In a close call, the caller is shown the options with this share of the leader's probability. */
  contender: 0.15,
  /** Repeats of one request differ by this much, so options this close count as equal. */
  drift: 0.05,
  /** A block of text from here up is part of a reading. */
  reading: 0.2,
} as const;

export function clearsGate(risk: Risk, probability: number, runnerUp: number): boolean {
  const { target, lead } = GATES[risk];
  return probability >= target && probability >= runnerUp * lead;
}
