import type { Deadline } from '../core/deadline.js';
import { Failure } from '../core/failure.js';
import type { OpContext } from './op-context.js';
import type { AskPerson } from './types.js';

/** So that the call's own deadline is what ends the wait. */
const GRACE_MS = 100;

/** The consent of one op. It covers one consequential action, and an op that comes to a second needs it again. */
export class Consent {
  /** What has been agreed to and not yet done. */
  readonly #granted = new Set<string>();
  #isSpent = false;

  constructor(
    private readonly ctx: OpContext,
    private readonly askPerson: AskPerson | undefined,
  ) {}

  /** Passes once there is consent to `pending`. Returns whether a person was waited for, while the page went on. */
  async require(pending: string): Promise<boolean> {
    if (this.#granted.has(pending)) return false;
    const isPersons = this.ctx.host.confirm === 'person';
    if (isPersons) await this.#ask(pending);
    else this.#takeCallersWord(pending);
    this.#granted.add(pending);
    return isPersons;
  }

  /** What was agreed to has been done. */
  spend(): void {
    this.#isSpent ||= this.#granted.size > 0;
    this.#granted.clear();
  }

  #takeCallersWord(pending: string): void {
    const { op, options } = this.ctx;
    if ('confirm' in op && op.confirm && !this.#isSpent && (options.consentedTo ?? pending) === pending) return;
    const isPartlyDone = this.#isSpent || (op.op === 'keys' && this.ctx.outcome.sent);
    throw this.#unconfirmed(
      pending,
      isPartlyDone
        ? 'What came before it was done. If the user wants this too, send only the rest with confirm=true'
        : 'If the user wants it, repeat the op with confirm=true',
    );
  }

  async #ask(pending: string): Promise<void> {
    const { isDry, deadline, tab } = this.ctx;
    if (isDry) throw this.#unconfirmed(pending, 'The user will be asked when it is run');
    const site = URL.canParse(tab.url) ? new URL(tab.url).host : '';
    await requirePersonsConsent(this.askPerson, site ? `${pending} on ${site}` : pending, deadline);
  }

  #unconfirmed(pending: string, next: string): Failure {
    this.ctx.outcome.pending = pending;
    return new Failure('needs_confirmation', `this would ${pending}`, next);
  }
}

/** With `JEVMCP_CONFIRM=person`, the only source of consent. */
export async function requirePersonsConsent(
  ask: AskPerson | undefined,
  pending: string,
  deadline: Deadline,
): Promise<void> {
  if (!ask) {
    throw new Failure(
      'blocked_by_policy',
      `to ${pending} takes a person’s consent (JEVMCP_CONFIRM=person), and this client cannot ask for it`,
      'Ask the user to do it, or to use a client with MCP elicitation',
    );
  }
  if (!(await deadline.race(ask(pending, deadline.remainingMs + GRACE_MS), 'waiting for the user’s consent')))
    throw new Failure(
      'blocked_by_policy',
      `the user did not agree to ${pending}`,
      'Do not try it again unless they ask',
    );
}

export function changedWhileAsking(change: string): Failure {
  return new Failure(
    'target_changed',
    `the page changed while the user was being asked, so nothing was pressed: ${change}`,
    'Observe the page, then try again',
  );
}
