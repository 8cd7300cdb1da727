// The one owner of "an action is under way" in a tab. `Activity`, the observer and the hook only mirror it.
import type { FormMessage } from '../observer/form-feedback.js';
import type { Activity } from './activity.js';
import type { Dialogs } from './dialogs.js';

const WARNINGS_KEPT = 20;

/** A document that can be told whether it takes part in an action. */
export interface ActionMirror {
  readonly isGone: boolean;
  openAction(): void;
  closeAction(): void;
}

/**
 * An action is what we do to a tab (an op, a reload after a relaunch, a popup's first load) and all that follows from
 * it. It is first opened, then started when its input is sent, and always closed. Outside an action, whatever happens
 * in the tab is the page's or a person's doing: it is not waited for, and a `mailto:` link is not cancelled.
 */
export class Action {
  /** Why the main frame's navigation was stopped, if one was since the last start. */
  blocked: string | undefined;
  /** The last action ran out of time with work still under way. */
  isUnsettled = false;
  /** What the page said between the last start and leaving for another page. */
  partingMessages: FormMessage[] = [];
  /** When the input came that last brought up each warning, oldest first. */
  readonly #warnings = new Map<string, number>();
  readonly #documents = new Set<ActionMirror>();
  /** Actions can overlap, as when an op acts on a popup that is still loading. The last to end closes for all. */
  readonly #holders = new Set<object>();
  #isUnderWay = false;
  #commitsAtStart = 0;

  constructor(
    private readonly activity: Pick<Activity, 'begin' | 'end' | 'commits'>,
    private readonly dialogs: Pick<Dialogs, 'current' | 'closed'>,
    private readonly allDocuments: () => ActionMirror[],
  ) {
    dialogs.closed.on(() => this.#closeDocuments());
  }

  /** The action has started and has not been closed. */
  get isUnderWay(): boolean {
    return this.#isUnderWay;
  }

  /** How many documents the main frame had committed at the last start. */
  get commitsAtStart(): number {
    return this.#commitsAtStart;
  }

  noteWarning(text: string, inputAt: number): void {
    this.#warnings.delete(text);
    this.#warnings.set(text, inputAt);
    for (const old of [...this.#warnings.keys()].slice(0, -WARNINGS_KEPT)) this.#warnings.delete(old);
  }

  /** What the page has warned of after inputs from that time on, the latest first. */
  warningsSince(at: number): string[] {
    return [...this.#warnings].flatMap(([text, inputAt]) => (inputAt >= at ? text : [])).reverse();
  }

  /** Opens the action, and returns the function that closes it. Prefer `run`, which cannot forget to close. */
  open(): () => void {
    const holder = {};
    this.#holders.add(holder);
    return () => {
      if (!this.#holders.delete(holder) || this.#holders.size) return;
      this.#isUnderWay = false;
      this.activity.end();
      this.#closeDocuments();
    };
  }

  /** Input is about to be sent: from here on, new requests and new documents belong to the open action. */
  start(): void {
    if (!this.#holders.size) return;
    this.#isUnderWay = true;
    this.blocked = undefined;
    this.partingMessages = [];
    this.#commitsAtStart = this.activity.commits;
    this.activity.begin();
    for (const document of this.allDocuments()) this.#add(document);
  }

  /** Opens and starts the action, and closes it however `work` ends. */
  async run<T>(work: () => Promise<T>): Promise<T> {
    const close = this.open();
    this.start();
    try {
      return await work();
    } finally {
      close();
    }
  }

  /**
   * Opens the action in a document that is about to get input, and in the tab's other frames, which the input may set
   * off. With no open action, as in a dry run, it does nothing.
   */
  include(document: ActionMirror): void {
    if (this.#holders.size) for (const each of [document, ...this.allDocuments()]) this.#add(each);
  }

  /** A new document cannot know whether an action loaded it, so it is told either way. */
  onNewDocument(document: ActionMirror): void {
    if (this.#isUnderWay) this.#add(document);
    else document.closeAction();
  }

  #add(document: ActionMirror): void {
    if (this.#documents.has(document)) return;
    this.#documents.add(document);
    document.openAction();
  }

  /**
   * A page under a dialog is stopped in the middle of a handler, so its documents are closed when the dialog goes. If
   * an op answers the dialog, they pass to that op, which then waits for the timer in `if (confirm()) setTimeout(…)`.
   */
  #closeDocuments(): void {
    if (this.#holders.size || this.dialogs.current) return;
    for (const document of this.#documents) if (!document.isGone) document.closeAction();
    this.#documents.clear();
  }
}
