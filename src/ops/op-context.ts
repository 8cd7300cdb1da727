// What an op's handler works with: finding its element, the guards, sending input and settling.
import type { FrameDocument } from '../browser/frames/frame-document.js';
import { toElement } from '../browser/query/frame-walk.js';
import { lookUpWording, parseRole, refuseIfHidden, requireOne, requireSameName } from '../browser/query/locate.js';
import type { Session } from '../browser/session.js';
import { type SettleOptions, settle } from '../browser/settle.js';
import type { Tab } from '../browser/tab.js';
import type { Deadline } from '../core/deadline.js';
import { Failure } from '../core/failure.js';
import { quote } from '../core/text.js';
import type { Description, PageElement, Role } from '../observer/model.js';
import type { FrameRow } from '../observer/page-protocol.js';
import { changeOfIdentity, type Identity, isShownUnder } from '../observer/row-context.js';
import { awaitUploads } from './await-uploads.js';
import { Consent, changedWhileAsking } from './consent.js';
import type { Host } from './host.js';
import type { Op } from './schema.js';
import type { AskPerson, OpOptions, OpOutcome, OpWatcher } from './types.js';

/** An element that has just been re-checked. */
export interface ResolvedTarget {
  document: FrameDocument;
  id: number;
  element: PageElement;
  newSubject?: FrameRow['newSubject'];
  /** The DOM's mutation count, if a search stood in for the re-check. It holds only while that count does. */
  foundAt?: number;
}

export interface ElementNaming {
  ref?: string;
  target?: string;
  role?: string;
  within?: string;
}

/** What an op needs of its element. */
export interface TargetNeeds {
  roles?: readonly Role[];
  prefer?: readonly Role[];
  checkable?: boolean;
  plainText?: boolean;
  /** The op heeds `foundAt`, so a search that has just found the element is check enough. */
  watchesRedraw?: boolean;
}

export interface OpSetup {
  session: Session;
  host: Host;
  watchers: readonly OpWatcher[];
  askPerson: AskPerson | undefined;
}

/**
 * Whether a nameless knob or handle was told apart only by a bare number, which is a neighbour's reading and changes
 * as that one is worked. In a row, or for a press, such a number may be what says which thing it is.
 */
function isBesideReading({ op }: Op, { context = '' }: Identity, { name, role, inRow }: PageElement): boolean {
  const isKnob = !name && !inRow && (role === 'clickable' || role === 'slider');
  return isKnob && (op === 'keys' || op === 'drag') && /^[-+\d.,%°· ]+$/.test(context);
}

function isReadyForInput({ covered, disabled, plain }: PageElement): boolean {
  return !covered && !disabled && !plain;
}

/** The facts as a re-check would give them, which does not say where on the page the element is. */
function withoutPosition({ offscreen: _offscreen, ...facts }: PageElement): PageElement {
  return { ...facts, rank: 0 };
}

/** One op on its way through the guards: what its handler may ask for, and what has come of it so far. */
export class OpContext {
  readonly session: Session;
  readonly host: Host;
  readonly deadline: Deadline;
  readonly isDry: boolean;
  readonly outcome: OpOutcome;
  readonly consent: Consent;
  /** Set by an op of several inputs until its last one, so that being cut short is not taken for success. */
  hasMoreToSend = false;
  #hasSentLast = false;
  readonly #setup: OpSetup;
  #tab: Tab | undefined;
  #closeAction: (() => void) | undefined;
  #versionAtStart = 0;
  #foundAt: number | undefined;

  constructor(
    readonly op: Op,
    readonly options: OpOptions,
    setup: OpSetup,
  ) {
    ({ session: this.session, host: this.host } = setup);
    this.#setup = setup;
    this.deadline = options.deadline;
    this.isDry = options.dryRun ?? false;
    this.#foundAt = options.foundAt;
    this.outcome = { op };
    this.consent = new Consent({
      op,
      options,
      outcome: this.outcome,
      host: this.host,
      askPerson: setup.askPerson,
      tab: () => this.tab,
    });
  }

  /**
   * The tab that the op acts on. It stays the same even if another tab becomes current meanwhile. The first use opens
   * the tab's action, which `end` closes.
   */
  get tab(): Tab {
    if (this.#tab) return this.#tab;
    this.#tab = this.session.requireTab();
    if (!this.isDry) this.#closeAction = this.#tab.action.open();
    return this.#tab;
  }

  /** The tab, if the op got as far as needing one. */
  get usedTab(): Tab | undefined {
    return this.#tab;
  }

  namesElement({ ref, target }: ElementNaming): boolean {
    return Boolean(this.options.element ?? ref ?? target);
  }

  /** Finds the op's own element and re-checks it. */
  async target(naming: ElementNaming, needs: TargetNeeds = {}): Promise<ResolvedTarget> {
    const target = await this.resolve(naming, needs, this.options.element, this.#takeFoundAt());
    this.outcome.element = target.element;
    return target;
  }

  /** Finds an element, and makes sure that it is still the one that was `seen`, or that its ref was shown as. */
  async resolve(
    naming: ElementNaming,
    needs: TargetNeeds,
    seen?: PageElement,
    seenAt?: number,
  ): Promise<ResolvedTarget> {
    const search = seen
      ? { element: seen, foundAt: seenAt }
      : naming.ref
        ? undefined
        : await this.#lookUp(naming, needs);
    const found = search?.element;
    const ref = found?.ref ?? naming.ref ?? '';
    const { tab, document, id, isPlain, shown } = this.session.refs.entryOf(ref);
    if (tab !== this.tab) {
      throw new Failure(
        'page_changed',
        `${ref} is in another tab (#${tab.id.slice(0, 8)})`,
        'Switch to that tab, or use a ref from this one',
      );
    }
    const expected = found ?? shown;
    const isFresh = needs.watchesRedraw && search?.foundAt !== undefined && isReadyForInput(search.element);
    const target: ResolvedTarget = isFresh
      ? { document, id, element: withoutPosition(search.element), foundAt: search.foundAt }
      : await this.inspect(document, id, isPlain ?? false);
    const { element, newSubject, foundAt } = target;
    element.context = expected?.context;
    const identity =
      expected && isBesideReading(this.op, expected, element) ? { ...expected, context: undefined } : expected;
    element.matchedLine = found?.matchedLine;
    element.foundBy = found?.foundBy;
    const hasMoved = !found && newSubject && !(shown && isShownUnder(shown, newSubject.now));
    const moved = hasMoved && `it was under ${quote(newSubject.was)} and is now under ${quote(newSubject.now)}`;
    const change = identity && !isPlain && (changeOfIdentity(identity, element) ?? moved);
    if (change) {
      throw new Failure(
        'target_changed',
        `${ref} is not what it was: ${change}`,
        'Check the latest table, then use the ref again or another',
      );
    }
    if (isPlain && expected) element.name = expected.name;
    if (!found) requireSameName(element, naming.target);
    return { document, id, element, foundAt };
  }

  /** An element that the page itself has pointed to, such as an option or the focused control. */
  async inspect(document: FrameDocument, id: number, isPlain: boolean = true): Promise<ResolvedTarget> {
    const row = await document.call(this.deadline, 'inspect', id, isPlain);
    const ref = this.session.refs.refOf(this.tab, document, id, row.plain);
    row.sections?.push(...document.frameNames);
    return { document, id, element: toElement(ref, 0, row, this.tab), newSubject: row.newSubject };
  }

  /** The guard that every press meets, whether by pointer, key or submit. Returns whether a person was waited for. */
  async permitPress({ element, document, id }: ResolvedTarget): Promise<boolean> {
    if (element.disabled)
      throw new Failure('disabled', `${quote(element.name)} is disabled`, 'Do what the page asks for first');
    if (element.href && /^(?:https?|file|chrome):/.test(element.href))
      this.session.domainPolicy.assertAllowed(element.href);
    const doesTheSame = await this.consent.requireForPress({ element, document, id });
    if (!doesTheSame) return false;
    const now = await this.inspect(document, id);
    const other = now.element.name === element.name ? 'it asks something else' : `it is now ${quote(now.element.name)}`;
    const change = (await doesTheSame(now)) ? changeOfIdentity(element, now.element) : other;
    if (change) throw changedWhileAsking(change);
    return true;
  }

  /** Comes between the guards and the first input. Returns false in a dry run, which ends there. */
  async begin(): Promise<boolean> {
    if (this.isDry) return false;
    if (this.#tab) await awaitUploads(this.#tab, this.op, this.outcome.element, this.deadline);
    for (const watcher of this.#setup.watchers) await watcher.before?.(this.op, this.outcome.element, this.deadline);
    this.deadline.check(`starting ${this.op.op}`);
    return true;
  }

  /** Whether all the op's input has gone to the page, such as the Enter that follows the text of a `type`. */
  get isFullySent(): boolean {
    return this.#hasSentLast && !this.hasMoreToSend;
  }

  /** Returns a function that forgets the input sent after this call. It is for input that the page never saw. */
  checkpoint(): () => void {
    const { sent, changed } = this.outcome;
    const hasSentLast = this.#hasSentLast;
    return () => {
      Object.assign(this.outcome, { sent, changed });
      this.#hasSentLast = hasSentLast;
    };
  }

  /** Sends input. From here on the op counts as done, whatever happens while it settles. */
  async send<T>(input: () => Promise<T>, document?: FrameDocument): Promise<T> {
    const { tab } = this;
    // A frame's action often goes on in the page around it. Input can overtake a call, so this one is waited for.
    if (document?.frame.parent) await tab.frames.main.document?.call(this.deadline, 'beginInput');
    // This op does not wait for requests that the last op already gave up on.
    if (!this.outcome.sent && tab.action.isUnsettled) tab.activity.abandonRequests();
    if (!this.outcome.sent) this.#versionAtStart = tab.activity.version;
    this.outcome.sent = true;
    this.#hasSentLast = !this.hasMoreToSend;
    tab.action.start();
    if (document) tab.action.include(document);
    return input();
  }

  async settle(actedIn?: FrameDocument, brief?: boolean): Promise<void> {
    await this.#settle({ actedIn, brief });
  }

  /** Settles, and gives what `ask` then finds. `ask` must start one call on `actedIn` at once, and may be run several times. */
  async settleAndAsk<T>(actedIn: FrameDocument, ask: () => Promise<T>): Promise<T> {
    let answer: Promise<T> | undefined;
    const askAlong = (): void => {
      answer = ask();
      answer.catch(() => {});
    };
    return ((await this.#settle({ actedIn, askAlong })) && answer) || ask();
  }

  /** Closes the action, whether the op succeeded, was refused or threw. */
  end(): void {
    this.#closeAction?.();
    if (this.#tab) this.consent.end(this.#tab);
  }

  /** Returns whether the answers to `askAlong` hold. */
  async #settle(options: SettleOptions): Promise<boolean> {
    const { tab } = this;
    const { isQuiet, mutated, isAnswered = false } = await settle(tab, this.deadline, options);
    tab.action.isUnsettled = !isQuiet;
    this.outcome.changed ||= mutated || tab.activity.version !== this.#versionAtStart;
    if (!tab.action.blocked) return isAnswered;
    throw new Failure(
      'blocked_by_policy',
      `the page tried to leave, and was stopped: ${tab.action.blocked}`,
      'Stay within the allowed domains',
    );
  }

  /** The caller's search vouches for the first try only. A retry comes after a wait. */
  #takeFoundAt(): number | undefined {
    const foundAt = this.#foundAt;
    this.#foundAt = undefined;
    return foundAt;
  }

  async #lookUp(
    { target = '', role, within }: ElementNaming,
    { roles, prefer, checkable, plainText }: TargetNeeds,
  ): Promise<Pick<ResolvedTarget, 'element' | 'foundAt'>> {
    if (!target.trim()) throw new Failure('invalid_request', 'target is empty', 'Give the element’s label, or its ref');
    const description: Description = {
      label: target,
      roles: parseRole(role) ?? roles,
      prefer,
      checkable,
      within: within || undefined,
    };
    const match = await lookUpWording(this.session, description, this.deadline, { plainText: plainText && !role });
    if (match.kind === 'none') await refuseIfHidden(this.tab, description, match.candidates, this.deadline);
    return { element: requireOne(match, description), foundAt: match.kind === 'one' ? match.foundAt : undefined };
  }
}
