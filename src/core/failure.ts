/** Every code that a failure can carry, with what it tells the caller. */
export const FAILURE_CODES = {
  invalid_request: 'The arguments, a setting or a file are malformed, or past a limit',
  unknown_ref: 'This session never gave out that ref',
  detached: 'The element has left the page',
  target_changed: 'The element now has another role, name or row than the one that was shown',
  page_changed: 'The document was replaced, or the ref belongs to another tab',
  no_match: 'Nothing clearly carries that label or option',
  ambiguous: 'Several controls or options carry that label',
  hidden: 'The element is not rendered, or cannot be scrolled into view',
  occluded: 'Something else would take the click',
  disabled: 'The control is disabled',
  readonly: 'The field cannot be edited',
  not_applied: 'The input was sent, and the value or state did not stick',
  dialog_open: 'A JavaScript or sign-in dialog has to be answered first',
  needs_confirmation: 'The action is consequential and waits for consent',
  blocked_by_policy: 'A domain list, a secret’s domains or a switch forbids it',
  navigation_failed: 'The address could not be loaded',
  no_tab: 'The session has no current tab',
  tab_crashed: 'The tab’s process died, or stopped answering',
  timeout: 'The time allowed ran out',
  cancelled: 'The caller cancelled the call',
  browser_unavailable: 'The browser could not be started or reached, or went away',
  browser_error: 'The browser rejected a command',
  turbo_unavailable: 'The model could not be asked',
  internal_error: 'A fault in this program',
} as const;

export type FailureCode = keyof typeof FAILURE_CODES;

/** A failure as plain data. */
export interface FailureReport {
  code: FailureCode;
  /** What was seen. */
  cause: string;
  /** What to try. */
  next: string;
}

/** An expected failure: a code, what was seen (the message) and what to try next. */
export class Failure extends Error {
  override readonly name: string = 'Failure';

  constructor(
    readonly code: FailureCode,
    cause: string,
    readonly next: string,
  ) {
    super(cause);
  }

  report(): FailureReport {
    return { code: this.code, cause: this.message, next: this.next };
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  return new Failure('internal_error', messageOf(error), 'Look at the page before you try again');
}

export function hasCode(error: unknown, ...codes: FailureCode[]): error is Failure {
  return error instanceof Failure && codes.includes(error.code);
}

/** What `work` gives, or null if it fails with one of these codes. */
export function orNull<T>(work: Promise<T>, ...codes: FailureCode[]): Promise<T | null> {
  return work.catch((error) => {
    if (hasCode(error, ...codes)) return null;
    throw error;
  });
}

export function describeFailure({ code, cause, next }: FailureReport): string {
  const sentence = (text: string): string => (/[.?!]$/.test(text) ? text : `${text}.`);
  return `${code}: ${sentence(cause)} ${sentence(next)}`;
}
