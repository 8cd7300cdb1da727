// The consent guard: who has to agree before an op does something consequential, and for how long that holds.
import type { Deadline } from '../core/deadline.js';
import { Failure } from '../core/failure.js';
import { type ConsentRequest, describeConsent, isSameRequest } from '../safety/consent-request.js';
import { parseUrl } from '../safety/hosts.js';
import type { Host } from './host.js';
import type { Op } from './schema.js';
import type { AskPerson, OpOptions, OpOutcome } from './types.js';

/** The person gets slightly longer than the call has left, so that the call's own deadline ends the wait. */
const GRACE_MS = 100;

interface ConsentSetup {
  op: Op;
  options: OpOptions;
  outcome: OpOutcome;
  confirm: Host['confirm'];
  askPerson: AskPerson | undefined;
  /** The address of the op's tab. */
  url(): string;
}

/** The consent of one op. It covers one consequential action, and an op that comes to a second needs it again. */
export class Consent {
  /** What has been agreed to and not yet done. */
  #granted: ConsentRequest[] = [];
  #isSpent = false;

  constructor(private readonly setup: ConsentSetup) {}

  /** Throws unless there is consent. Returns whether a person was waited for, since the page went on meanwhile. */
  async require(what: ConsentRequest): Promise<boolean> {
    const request = { ...what, site: parseUrl(this.setup.url())?.host };
    if (this.#granted.some((granted) => isSameRequest(granted, request))) return false;
    const needsPerson = this.setup.confirm === 'person';
    if (needsPerson) await this.#askPerson(request);
    else this.#requireConfirm(request);
    this.#granted.push(request);
    return needsPerson;
  }

  /** Notes that what was agreed to has been done. */
  spend(): void {
    this.#isSpent ||= this.#granted.length > 0;
    this.#granted = [];
  }

  #requireConfirm(request: ConsentRequest): void {
    const { op, options, outcome } = this.setup;
    if ('confirm' in op && op.confirm && !this.#isSpent && isSameRequest(options.consentedTo ?? request, request))
      return;
    const isPartlyDone = this.#isSpent || (op.op === 'keys' && outcome.sent);
    throw this.#unconfirmed(
      request,
      isPartlyDone
        ? 'What came before it was done. If the user wants this too, send only the rest with confirm=true'
        : 'If the user wants it, repeat the op with confirm=true',
    );
  }

  async #askPerson(request: ConsentRequest): Promise<void> {
    const { options, askPerson } = this.setup;
    if (options.dryRun) throw this.#unconfirmed(request, 'The user will be asked when it is run');
    const pending = describeConsent(request);
    await requirePersonsConsent(askPerson, request.site ? `${pending} on ${request.site}` : pending, options.deadline);
  }

  #unconfirmed(request: ConsentRequest, next: string): Failure {
    const pending = describeConsent(request);
    Object.assign(this.setup.outcome, { pending, consent: request });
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
