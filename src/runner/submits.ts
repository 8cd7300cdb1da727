// Follows what comes of a run's submits: writes that fail, error pages, and forms that complain.
import { clip, quote } from '../core/text.js';
import {
  alertRefuses,
  type Complaint,
  complaintsOf,
  describeComplaints,
  type FormFeedback,
  keepsForm,
  showsNothingNew,
} from '../observer/form-feedback.js';
import type { PageElement } from '../observer/model.js';
import { hasWords } from '../observer/wording.js';
import { withoutQuery } from '../ops/inspect/problems.js';
import type { Op, OpName } from '../ops/schema.js';
import type { Effects, OpResult, SentRequest } from '../ops/types.js';
import { isPasswordField } from './blockers.js';
import { failed, Halted } from './interrupts.js';
import { nameFor } from './page-state.js';
import type { Halt } from './result.js';
import type { Action } from './step.js';
import type { StepContext } from './step-context.js';
import { outcomeOf, type SubmitOutcome, type SubmitReadings } from './submit-outcome.js';

const NAVIGATIONS: readonly OpName[] = ['nav', 'back', 'forward', 'reload'];
const ENTRIES: readonly OpName[] = ['type', 'select', 'toggle', 'upload'];
/** How long a page gets to draw the answer to a write. */
const REDRAW_MS = 100;
const TRIES_AGAIN = /\b(?:retry|try again|resend|anyway|overwrite)\b/i;
const DISMISSES = /^(?:ok|okay|dismiss|got it)$/i;
/** Statuses that a page answers by getting a new token or version and sending the write again. */
const RENEWABLE = [401, 403, 409, 412, 419, 428, 429];
/** The ends of addresses that may take a user's record or the page's own log. */
const MAYBE_LOG = /\/(event|log|stat|error|activity|audit)s?\/?$/i;

export const DIVERTED = 'the submit was sent on to a sign-in page, so the session may have ended';

/** One input of the run, and what came of it. */
interface Input extends SubmitReadings {
  /** The driver's number for it, and for the answer to any dialog that it raised. */
  actions: number[];
  step: string;
  op: Op;
  element?: PageElement;
  /** How many values the run had entered by then. */
  entries: number;
  isSubmit: boolean;
  /** The address that it led to. */
  url?: string;
  isNewPage: boolean;
  /** The address changed, or a dialog opened. */
  hasMoved?: boolean;
  requests: SentRequest[];
  complaints: Complaint[];
  /** The form still held its values afterwards, and the page did not say that it had saved them. */
  isFormKept?: boolean;
  /** The first uncaught error that followed it. */
  thrown?: string;
  /** It was a submit, and the page showed nothing new after it. */
  isSilent?: boolean;
  /** It was a submit, and the page had no new words after it, even if it loaded anew. */
  isUnremarked?: boolean;
  /** The caller has been told that it went wrong. */
  isTold?: boolean;
  /** The run has said that it went on past it. */
  isPassed?: boolean;
}

/** What speaks against a run's submits, whatever its checks say. */
export interface SubmitSetback {
  cause: string;
  /** Nothing was stored, so the run can safely be done again. */
  isRefused: boolean;
}

/** An input that went wrong, and that nothing later has made good. */
interface Setback {
  input: Input;
  request?: SentRequest;
}

function isEnter(op: Op): boolean {
  if (op.op === 'type') return op.submit === true;
  return op.op === 'keys' && [op.key ?? [], op.keys ?? []].flat().some((key) => /(?:^|\+)(?:enter|return)$/i.test(key));
}

function isPlainButton(element: PageElement | undefined): boolean {
  return element?.role === 'button' && !element.opensMenu && element.expanded === undefined;
}

function labelOf({ element }: Pick<Input, 'element'>): string {
  return element ? nameFor(element) : '';
}

function hasWritten({ requests }: Input): boolean {
  return requests.some(({ isWrite, hasFailed }) => isWrite && !hasFailed);
}

/** Whether `later` presses again what `earlier` pressed, in the same row, or otherwise tries it once more. */
function repeats(later: Pick<Input, 'op' | 'element'>, earlier: Input): boolean {
  if (TRIES_AGAIN.test(labelOf(later))) return true;
  if (later.element?.context !== earlier.element?.context && later.element?.inRow) return false;
  const form = later.element?.form;
  const isSameForm = form !== undefined && form === earlier.element?.form && (isEnter(later.op) || isEnter(earlier.op));
  return isSameForm || (earlier.element ? hasWords(labelOf(later), labelOf(earlier)) : isEnter(later.op));
}

function describeRequest({ method, url, status, error, refusal }: SentRequest): string {
  if (refusal) return `${method} ${clip(url, 160)} was answered ${status} with ${refusal}`;
  return `${method} ${clip(url, 160)} ${error ? `failed with ${error}` : `was answered ${status}`}`;
}

function describe({ input, request }: Setback): string {
  const complaints = describeComplaints(input.complaints);
  if (!request && !complaints)
    return `${quote(input.step)} sent and showed nothing, and the page threw ${quote(input.thrown ?? '', 160)}`;
  if (!request) return `the form was not accepted: ${complaints}`;
  const what =
    request.isDocument && (!complaints || (request.status ?? 500) >= 500)
      ? 'ended on an error page'
      : 'was not accepted';
  return `${quote(input.step)} ${what}: ${describeRequest(request)}${complaints && `, and ${complaints}`}`;
}

/** Whether the app plainly turned the input down, so that nothing of it was stored. */
function isTurnedDown({ requests, complaints, isFormKept, hasMoved }: Input): boolean {
  const writes = requests.filter(({ isWrite }) => isWrite);
  const isRejected = ({ status = 0, refusal }: SentRequest): boolean =>
    refusal !== undefined || (status >= 400 && status < 500 && status !== 408);
  if (writes.length && writes.every(isRejected)) return true;
  // A page also complains of an answer that was lost, and of a record that it has stored and gone on to show.
  const isAboutForm = isFormKept === true && (!hasMoved || complaints.some(({ kind }) => kind === 'field'));
  return complaints.length > 0 && isAboutForm && writes.every((write) => !write.hasFailed || isRejected(write));
}

export class Submits {
  readonly #inputs: Input[] = [];
  #entries = 0;
  #unanswered = 0;
  /** Values have been entered since the last submit. */
  #hasUnsentEntries = false;
  #coming: Pick<Input, 'isSubmit' | 'before'> = { isSubmit: false };

  /** Comes before an action. Halts a run without checks that would send or leave on top of a submit that failed. */
  async before(ctx: StepContext, { op, element }: Action): Promise<void> {
    const isClick = op.op === 'click';
    const isSubmit =
      isEnter(op) || (isClick && (element?.submits === true || (isPlainButton(element) && this.#hasUnsentEntries)));
    const leaves = NAVIGATIONS.includes(op.op) || (isClick && element?.role === 'link');
    if (isSubmit || leaves || (isClick && isPlainButton(element))) await this.#guard(ctx, { op, element });
    const before = isSubmit ? await this.#read(ctx, element?.ref ?? 'focus') : undefined;
    this.#coming = { isSubmit, before };
  }

  /** Comes after every op of the run, since a wait may bring the answer to an earlier write. */
  async after(ctx: StepContext, result: OpResult): Promise<void> {
    const { op, element, action, dialog } = result;
    const last = this.#inputs.at(-1);
    if (action !== undefined && op.op === 'dialog' && last) last.actions.push(action);
    else if (action !== undefined) {
      if (ENTRIES.includes(op.op)) this.#entries++;
      this.#hasUnsentEntries = !this.#coming.isSubmit && (this.#hasUnsentEntries || ENTRIES.includes(op.op));
      const facts = { actions: [action], step: ctx.run.conceal(ctx.step.text), op, element, entries: this.#entries };
      this.#inputs.push({ ...facts, ...this.#coming, isNewPage: false, requests: [], complaints: [] });
    }
    this.#note(result);
    const input = this.#inputs.at(-1);
    if (!input) return;
    input.isNewPage ||= result.isNewPage === true;
    input.hasMoved ||= result.url !== result.fromUrl || dialog !== undefined;
    input.url = ctx.driver.tabs().find(({ current }) => current)?.url;
    if (dialog) input.dialog = dialog.message;
    if (dialog?.type === 'alert' && input.isSubmit && alertRefuses(dialog.message))
      input.complaints = [{ kind: 'message', text: dialog.message }];
    else if (!dialog && !ctx.run.hasChecks && !(op.op === 'dialog' && input.complaints.length))
      await this.#readComplaints(ctx, input);
  }

  /** Takes in what has come since the last op. With `waitMs`, it first waits for writes that have had no answer. */
  async catchUp(ctx: StepContext, waitMs: number): Promise<{ unanswered: number }> {
    const { unanswered, ...effects } = await ctx.driver.lateEffects(ctx.deadline, waitMs);
    ctx.run.log.noteEffects(effects);
    this.#note(effects);
    this.#unanswered = unanswered;
    const input = this.#inputs.at(-1);
    if (input && effects.requests && !ctx.run.hasChecks) {
      await ctx.driver.nextChange(ctx.deadline.within(REDRAW_MS)).catch(() => false);
      await this.#readComplaints(ctx, input);
    }
    return { unanswered };
  }

  /** What the page now holds against the last input. A run with checks does not read this as it goes. */
  async lastComplaints(ctx: StepContext): Promise<Complaint[]> {
    const input = this.#inputs.at(-1);
    if (input && ctx.run.hasChecks) await this.#readComplaints(ctx, input);
    return input?.complaints ?? [];
  }

  /** The halt for the first submit that went wrong and was not made good, if there is one. */
  refusal(): Halt | undefined {
    const [setback] = this.#setbacks();
    return setback && this.#tell(setback);
  }

  /** Waits up to `waitMs` for the answers to writes. Undefined if nothing speaks against the submits. */
  async setback(ctx: StepContext, waitMs: number, heldBefore: boolean): Promise<SubmitSetback | undefined> {
    const { unanswered } = await this.catchUp(ctx, waitMs);
    if (unanswered) return { cause: 'the server has not answered what was sent', isRefused: false };
    await this.lastComplaints(ctx);
    const [setback] = this.#setbacks();
    if (!setback && (await this.isDiverted(ctx))) return { cause: DIVERTED, isRefused: false };
    if (!setback && heldBefore && this.#inputs.at(-1)?.isUnremarked)
      return { cause: 'the checks held before it was sent, and the page shows nothing new', isRefused: false };
    if (!setback) return undefined;
    const maySend = (input: Input): boolean =>
      (input.isSubmit && !input.element?.inSearch) || input.requests.some(({ isWrite }) => isWrite);
    const isRefused = this.#inputs.every(
      (input) => isTurnedDown(input) || (input !== setback.input && !maySend(input)),
    );
    return { cause: describe(setback), isRefused };
  }

  /** What the page made of the last input that may have stored something. It reads the page anew. */
  async outcome(ctx: StepContext): Promise<SubmitOutcome | undefined> {
    const input = this.#inputs.findLast((each) => each.isSubmit || hasWritten(each));
    if (!input) return undefined;
    const isLast = input === this.#inputs.at(-1);
    if (isLast) {
      input.url = ctx.driver.tabs().find(({ current }) => current)?.url;
      await this.#readComplaints(ctx, input);
    }
    return outcomeOf(input, { url: input.url ?? '', hasWritten: hasWritten(input), isLast });
  }

  /** Whether the run's last input sent values and met a sign-in page. A new account or password rightly leads there. */
  async isDiverted(ctx: StepContext): Promise<boolean> {
    const input = this.#inputs.at(-1);
    if (!input?.entries || this.#inputs.some(({ element }) => element && isPasswordField(element))) return false;
    if (!input.requests.some(({ isWrite, ledToSignIn }) => isWrite && ledToSignIn)) return false;
    // A page that follows the redirect unseen takes the sign-in page for a good answer, so its word counts for nothing.
    return !input.hasMoved || !(await this.outcome(ctx))?.saysSaved;
  }

  /** As `refusal`, if the last input was a submit that led to an error page, in the tab or in a frame. */
  errorPage(): { halt(): Halt; status?: number } | undefined {
    const last = this.#inputs.findLast(({ op }) => op.op !== 'scroll' && op.op !== 'hover');
    const setback = this.#setbacks().find(({ input, request }) => input === last && request?.isDocument);
    return setback && { halt: () => this.#tell(setback), status: setback.request?.status };
  }

  #tell(setback: Setback, more: string = ''): Halt {
    const { input, request } = setback;
    input.isTold = true;
    const next =
      input.complaints.length || !request
        ? 'Resume with steps that correct it and submit again'
        : 'See whether it took effect before you send it again; resume with steps, or with checks that prove it';
    return failed('not_applied', `${describe(setback)}${more}`, next);
  }

  async #guard(ctx: StepContext, coming: Pick<Input, 'op' | 'element'>): Promise<void> {
    if (this.#inputs.length) await this.catchUp(ctx, 0);
    const { run } = ctx;
    for (const setback of this.#setbacks()) {
      const { input } = setback;
      if (input.isTold || input.isPassed || repeats(coming, input) || DISMISSES.test(labelOf(coming))) continue;
      const isTriedAgain = run.ahead.some(({ text }) => run.conceal(text) === input.step);
      if (!run.hasChecks && !isTriedAgain && !run.call.noFail && ctx.step.kind !== 'goal')
        throw new Halted(this.#tell(setback, '; the steps after it were not run'));
      input.isPassed = true;
      run.log.notices.push({ kind: 'note', text: `the run went on although ${describe(setback)}` });
    }
  }

  #note({ requests = [], errors = [] }: Effects): void {
    const last = this.#inputs.at(-1);
    if (last) last.thrown ??= errors.find(({ isUncaught }) => isUncaught)?.message;
    for (const request of requests)
      this.#inputs.findLast(({ actions }) => actions.includes(request.action))?.requests.push(request);
  }

  /** A page that cannot be read, as under a dialog or in a tab that has closed, has no complaint to show. */
  async #read(ctx: StepContext, submitter?: string): Promise<FormFeedback | undefined> {
    return ctx.driver.formFeedback(ctx.deadline, submitter).catch(() => undefined);
  }

  async #readComplaints(ctx: StepContext, input: Input): Promise<void> {
    const { op, before, isNewPage, requests } = input;
    if (!input.isSubmit && !(op.op === 'click' && requests.some(({ isWrite }) => isWrite))) return;
    const after = await this.#read(ctx);
    if (!after) return;
    input.after = after;
    const typedInto = op.op === 'type' ? labelOf(input) : undefined;
    input.isSilent = before !== undefined && !isNewPage && !input.hasMoved && showsNothingNew(before, after, typedInto);
    const complaints = complaintsOf({ before, after, isNewPage, hasWritten: hasWritten(input), typedInto });
    input.isUnremarked =
      before !== undefined && !input.hasMoved && showsNothingNew({ ...before, fields: [] }, { ...after, fields: [] });
    input.isFormKept = before !== undefined && keepsForm(before, after);
    // A toast that has gone was a complaint all the same.
    if (complaints.length) input.complaints = complaints;
  }

  #setbacks(): Setback[] {
    return this.#inputs.flatMap((input, index): Setback[] => {
      const hasSent = this.#unanswered > 0 || input.requests.some(({ isWrite }) => isWrite);
      const isRefused = input.complaints.length > 0 || (input.thrown !== undefined && input.isSilent && !hasSent);
      if (!isRefused && !input.requests.some(({ hasFailed }) => hasFailed)) return [];
      const later = this.#inputs.slice(index + 1);
      const request = input.requests.find((each) => isFailedWrite(each, input) && !isMadeGood(each, input, later));
      if (request) return [{ input, request }];
      const isAccepted = (each: Input): boolean =>
        (each.isSubmit || hasWritten(each)) &&
        (repeats(each, input) || (input.isTold === true && each.entries > input.entries));
      return isRefused && !later.some(isAccepted) ? [{ input }] : [];
    });
  }
}

function isFailedWrite(request: SentRequest, input: Input): boolean {
  const { hasFailed, isWrite, isDocument, url, status = 500 } = request;
  if (!hasFailed || request.wasRetried) return false;
  const log = MAYBE_LOG.exec(withoutQuery(url))?.[1];
  if (isWrite) return isDocument || !log || !hasWritten(input) || hasWords(labelOf(input), log);
  if (!isDocument || !request.isMainFrame || NAVIGATIONS.includes(input.op.op) || input.op.op === 'tab') return false;
  // A link may lead to a page that says "Not found" and is the answer, but a form should not.
  return input.isSubmit || input.element?.role === 'button' || hasWritten(input) || status >= 500;
}

/** Whether a later write to the same place worked, and was this write again and not another row's or record's. */
function isMadeGood(request: SentRequest, input: Input, later: readonly Input[]): boolean {
  const { status = 500 } = request;
  const worked = (other: SentRequest): boolean =>
    other.isWrite && !other.hasFailed && withoutQuery(other.url) === withoutQuery(request.url);
  if (RENEWABLE.includes(status) && input.requests.slice(input.requests.indexOf(request)).some(worked)) return true;
  return later.some((each) => {
    if (input.isTold && repeats(each, input) && hasWritten(each)) return true;
    // One address may take every kind of write, so only the same press makes good what its answer refused.
    if (request.refusal && !repeats(each, input)) return false;
    if (!request.isWrite) return repeats(each, input) && each.isNewPage;
    // After a fault of the server, other values are another record. After a refusal, they are the correction.
    const isSameRecord = status < 500 || each.entries === input.entries || !input.isSubmit;
    const isOtherRow = each.element?.context !== input.element?.context && !repeats(each, input);
    return isSameRecord && !isOtherRow && each.requests.some(worked);
  });
}
