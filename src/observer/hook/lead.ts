// How far a page's clocks are ahead after idle time was skipped. The hook and the server both reckon with this.

/** With a lead this large, time is waited out again. Tokens and heartbeats allow for more skew than this. */
export const LONGEST_LEAD_MS = 10_000;
/** A lead is kept this long after the last input or skip. Then the clocks run at half speed until they are right. */
export const KEPT_MS = 3_000;
const PAYBACK_RATE = 0.5;

/** A lead that one document hands on to the next of its origin. */
export interface Lead {
  ms: number;
  /** When it was that large, by the real `Date.now`. */
  at: number;
  origin: string;
}

/** What is left of a lead after `elapsedMs` of real time. */
export function leadAfter(leadMs: number, elapsedMs: number): number {
  return Math.max(0, leadMs - Math.max(0, elapsedMs - KEPT_MS) * PAYBACK_RATE);
}
