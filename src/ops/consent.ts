// The consent guard: who has to agree before an op does something consequential, and for how long that holds.
import type { Tab } from '../browser/tab.js';
import type { Deadline } from '../core/deadline.js';
import { Failure } from '../core/failure.js';
import { oneLine } from '../core/text.js';
import type { Question } from '../observer/question.js';
import { type ConsentRequest, describeConsent, isSameRequest } from '../safety/consent-request.js';
import { type ConsentedPress, coversAnswer } from '../safety/follow-up.js';
import { parseUrl } from '../safety/hosts.js';
import { effectsAskedAbout, gistOf } from '../safety/questions.js';
import type { Host } from './host.js';
import { canAnswer, effectsOfPress, type Pressed } from './press-effects.js';
import type { Op } from './schema.js';
import type { AskPerson, OpOptions, OpOutcome } from './types.js';

/** The person gets slightly longer than the call has left, so that the call's own deadline ends the wait. */
const GRACE_MS = 100;

interface ConsentSetup {
  op: Op;
  options: OpOptions;
  outcome: OpOutcome;
  host: Pick<Host, 'confirm' | 'consent'>;
  askPerson: AskPerson | undefined;
  tab(): Tab;
}

/** A consented action whose "Are you sure?" may yet come. A choice in a list may take a press, such as Go, to raise it. */
interface Unanswered extends ConsentedPress {
  mayTakePress: boolean;
}

/** Consent outlasts its op only in this, so that a later op or call can answer the page's question. */
const unanswered = new WeakMap<Tab, Unanswered>();

function isPress(op: Op): boolean {
  return op.op === 'click' || (op.op === 'keys' && /^(?:enter|space)$/i.test(op.key ?? ''));
}

/** Whether the op leaves a question standing: it only looks around, or fills in what the question asks for. */
function leavesQuestion(op: Op, { element }: OpOutcome): boolean {
  if (op.op === 'keys') return [op.key ?? [], op.keys ?? []].flat().every((key) => /^(?:shift\+)?tab$/i.test(key));
  if (op.op === 'toggle') return element?.inDialog === true;
  return op.op === 'type' ? !op.submit : op.op === 'hover' || op.op === 'scroll';
}

/**
 * The consent of one op. It covers one consequential action, and the page's own question about that action. An op that
 * comes to a second action needs it again.
 */
export class Consent {
  /** What has been agreed to and not yet done. */
  #granted: ConsentRequest[] = [];
  #isSpent = false;
  #toBeDone: Unanswered | undefined;
  #isAnswering = false;

  constructor(private readonly setup: ConsentSetup) {}

  /** Throws unless there is consent. Returns whether a person was waited for, since the page went on meanwhile. */
  async require(what: ConsentRequest): Promise<boolean> {
    const request = { ...what, site: parseUrl(this.setup.tab().url)?.host };
    if (this.#granted.some((granted) => isSameRequest(granted, request))) return false;
    const needsPerson = this.setup.host.confirm === 'person';
    if (needsPerson) await this.#askPerson(request);
    else this.#requireConfirm(request);
    this.#granted.push(request);
    return needsPerson;
  }

  /** As `require`, by what the press would do. If a person was waited for, it gives a test that this has not changed. */
  async requireForPress(target: Pressed): Promise<((now: Pressed) => Promise<boolean>) | undefined> {
    const { host, options } = this.setup;
    const { element, document, id } = target;
    const found = await effectsOfPress(host.consent, target, options.deadline);
    if (!found) return undefined;
    const { label, answers, isOfChoice } = found;
    const earlier = unanswered.get(this.setup.tab());
    if (isOfChoice && earlier?.mayTakePress && earlier.label === label) return undefined;
    if (canAnswer(element) && earlier && !isOfChoice) {
      if (this.#isCovered(answers ?? (await document.call(options.deadline, 'questionAnswered', id)), label))
        return undefined;
    }
    const question = answers && gistOf(answers);
    const hasWaited = await this.require(
      isOfChoice ? { kind: 'choose', label } : { kind: 'press', label, place: element.context, question },
    );
    if (!answers) await this.#expectQuestion(target, label, found.effects, element.role === 'option');
    if (!hasWaited) return undefined;
    return async (now) =>
      JSON.stringify(await effectsOfPress(host.consent, now, options.deadline)) === JSON.stringify(found);
  }

  /** As `require`, for the option of a list, or for a key that acts on an item. */
  async requireAt(target: Pressed, request: ConsentRequest): Promise<boolean> {
    const effects = this.setup.host.consent.effectsOf(request.label, false);
    if (!effects.length) return false;
    const hasWaited = await this.require(request);
    await this.#expectQuestion(target, request.label, effects, request.kind === 'choose');
    return hasWaited;
  }

  /** As `require`, for accepting a script's `confirm` or `prompt`. */
  async requireToAccept(message: string): Promise<boolean> {
    const question: Question = { place: 'script', lines: [oneLine(message)], buttons: 2, fields: 0 };
    if (!effectsAskedAbout(this.setup.host.consent, question).length || this.#isCovered(question, '')) return false;
    return this.require({ kind: 'accept_dialog', label: oneLine(message) });
  }

  /** Notes that what was agreed to has been done. */
  spend(): void {
    this.#isSpent ||= this.#granted.length > 0;
    this.#granted = [];
    if (this.#isAnswering) unanswered.delete(this.setup.tab());
    else if (this.#toBeDone) unanswered.set(this.setup.tab(), this.#toBeDone);
  }

  /** Ends the op. Any input but an answer to the page's question, or a step towards one, ends what earlier consent covers. */
  end(tab: Tab): void {
    const { op, outcome } = this.setup;
    if (!outcome.sent) return;
    const earlier = this.#isAnswering ? undefined : unanswered.get(tab);
    if (this.#toBeDone && !this.#isAnswering) unanswered.set(tab, this.#toBeDone);
    else if (earlier?.mayTakePress && isPress(op)) earlier.mayTakePress = false;
    else if (!earlier || !leavesQuestion(op, outcome)) unanswered.delete(tab);
  }

  #isCovered(question: Question, answer: string): boolean {
    const press = unanswered.get(this.setup.tab());
    const isCovered = press !== undefined && coversAnswer(this.setup.host.consent, press, question, answer);
    this.#isAnswering ||= isCovered;
    return isCovered;
  }

  async #expectQuestion(
    { document, id, element }: Pressed,
    label: string,
    effects: string[],
    isChoice: boolean,
  ): Promise<void> {
    const page = await document.call(this.setup.options.deadline, 'pageBeforePress', id);
    const { role, inRow, context, sections = [] } = element;
    const texts = element.row?.filter((text) => text !== element.name) ?? [];
    const isOfRow = (inRow || context !== undefined) && role !== 'menuitem' && !isChoice && texts.length > 0;
    this.#toBeDone = { ...page, label, effects, row: isOfRow ? texts : undefined, sections, mayTakePress: isChoice };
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
