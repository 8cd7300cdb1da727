import type { CdpSession } from '../cdp/session.js';
import type { Deadline } from '../core/deadline.js';
import { Failure } from '../core/failure.js';
import { Signal } from '../core/signal.js';
import { clip, quote } from '../core/text.js';
import type { ScriptDialog } from '../observer/observation.js';
import type { Secrets } from '../safety/secrets.js';

export interface DialogAnswer {
  accept: boolean;
  text?: string;
  username?: string;
  password?: string;
}

interface OpenDialog {
  dialog: ScriptDialog;
  /** Who is asking, for a secret's domains. */
  url: string;
  answer(answer: DialogAnswer, deadline: Deadline): Promise<unknown>;
  /** Lets the browser put up its own prompt, where it has not already. */
  passToPerson?(): void;
}

export function dialogFailure({ type, message }: ScriptDialog): Failure {
  const fields = type === 'auth' ? 'username and password, or accept=false' : 'accept=true or false';
  return new Failure(
    'dialog_open',
    `a ${type} dialog is open: ${quote(message, 200)}`,
    `Answer it with the dialog op (${fields})`,
  );
}

/** The JavaScript or sign-in dialog that has stopped a tab. */
export class Dialogs {
  readonly opened = new Signal<ScriptDialog>();
  readonly closed = new Signal();
  #open: OpenDialog | undefined;
  /** The origins whose requests for a password a person answers. */
  readonly #passedOn = new Set<string>();

  constructor(private readonly secrets: Secrets) {}

  get current(): ScriptDialog | undefined {
    return this.#open?.dialog;
  }

  get askedBy(): string | undefined {
    return this.#open?.url;
  }

  watch(cdp: CdpSession): void {
    cdp.on('Page.javascriptDialogOpening', ({ type, message, url, defaultPrompt }) => {
      this.#show({ type, message }, url, ({ accept, text }, deadline) =>
        cdp.send('Page.handleJavaScriptDialog', { accept, promptText: text ?? defaultPrompt }, deadline),
      );
    });
    cdp.on('Page.javascriptDialogClosed', () => {
      this.#clear();
    });
    cdp.on('Page.frameNavigated', ({ frame }) => {
      if (!frame.parentId) this.#clear();
    });
  }

  /** For every session that holds requests: one whose challenge goes unanswered never ends. */
  watchSignIns(cdp: CdpSession): void {
    cdp.on('Fetch.authRequired', ({ requestId, authChallenge: { origin, realm } }) => {
      const passToPerson = (): void => {
        this.#passedOn.add(origin);
        cdp.post('Fetch.continueWithAuth', { requestId, authChallengeResponse: { response: 'Default' } });
      };
      if (this.#passedOn.has(origin)) return passToPerson();
      const message = `${origin} asks for a user name and password${realm && ` (${realm})`}`;
      this.#show(
        { type: 'auth', message },
        origin,
        ({ accept, username, password }, deadline) => {
          const response = accept ? 'ProvideCredentials' : 'CancelAuth';
          return cdp.send(
            'Fetch.continueWithAuth',
            { requestId, authChallengeResponse: { response, username, password } },
            deadline,
          );
        },
        passToPerson,
      );
    });
  }

  async answer(answer: DialogAnswer, deadline: Deadline): Promise<void> {
    const open = this.#open;
    // Cleared first: the answer may bring up the next dialog before its own reply arrives.
    this.#clear();
    await open?.answer(answer, deadline);
  }

  /** A window shows a page's own dialogs by itself, but not a request for a password that we are holding. */
  passToPerson(): void {
    if (!this.#open?.passToPerson) return;
    this.#open.passToPerson();
    this.#clear();
  }

  #clear(): void {
    this.#open = undefined;
    this.closed.emit();
  }

  #show({ type, message }: ScriptDialog, url: string, answer: OpenDialog['answer'], passToPerson?: () => void): void {
    const dialog = { type, message: clip(this.secrets.redact(message), 1000) };
    this.#open = { dialog, url, answer, passToPerson };
    this.opened.emit(dialog);
  }
}
