// The process that keeps one live session between commands. It runs them one at a time, each in its caller's folder.

import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { parse } from 'node:path';
import { App } from '../../app/app.js';
import { ListedRows } from '../../app/listed-rows.js';
import { CALL_MS, CLOSING_MS, sessionName } from '../../app/sessions.js';
import { loadSettings } from '../../app/settings/settings.js';
import { Deadline } from '../../core/deadline.js';
import { messageOf, toFailure } from '../../core/failure.js';
import { nameCommandsInHints } from '../../core/hints.js';
import { TaskQueue } from '../../core/task-queue.js';
import { ExitStatus } from '../exit-status.js';
import { printFailure } from '../failure-output.js';
import { SIGNALS } from '../lifetime.js';
import { consentQuestion, isYes } from '../run-pauses.js';
import { removeHolderFiles } from './address.js';
import { Caller } from './caller.js';
import { settingsFollower } from './follow-settings.js';
import type { LiveCall } from './host.js';
import { liveCommandParser } from './parse.js';
import type { Invocation } from './protocol.js';
import type { HolderRecord } from './record.js';

/** The argument that makes the program a holder. Only `start.ts` gives it. */
export const HOLD_COMMAND = '--hold-live-session';
/** The command that started the holder may be killed before it connects. */
const FIRST_COMMAND_MS = 60_000;

export interface HolderPlan extends Omit<HolderRecord, 'pid'> {
  session: string;
  recordPath: string;
}

/** Windows cannot remove a folder that is a process's working folder. */
function leaveWorkingFolder(): void {
  process.chdir(parse(process.execPath).root);
}

class Holder {
  readonly #app = new App(loadSettings());
  readonly #parse = liveCommandParser();
  readonly #followSettings: (invocation: Invocation) => void;
  readonly #queue = new TaskQueue();
  /** The connections whose commands have yet to be answered. */
  readonly #served = new Set<Promise<void>>();
  #idleTimer: NodeJS.Timeout | undefined;
  /** Until a command has left something to keep, there is no reason to wait for another. */
  #hasState = false;
  #ending: Promise<void> | undefined;

  constructor(private readonly plan: HolderPlan) {
    this.#followSettings = settingsFollower(this.#app.settings, plan.session);
  }

  async listen(): Promise<void> {
    await once(createServer((socket) => this.#accept(socket)).listen(this.plan.address), 'listening');
    leaveWorkingFolder();
    this.#exitAfter(FIRST_COMMAND_MS);
    for (const signal of SIGNALS) process.on(signal, () => void this.#exit());
    // One stray rejection must not cost the page.
    process.on('unhandledRejection', () => {});
    // The record stays, so that the next command reports the loss.
    process.on('uncaughtException', () => void this.#app.shutdown().finally(() => process.exit(1)));
  }

  async #serve(caller: Caller): Promise<void> {
    const invocation = await caller.invocation;
    if (!invocation) return;
    clearTimeout(this.#idleTimer);
    const status = await this.#answer(caller, invocation);
    this.#hasState ||= status === ExitStatus.done || status === ExitStatus.paused || this.#hasTabs;
    if (!this.#queue.size) this.#exitAfter(this.#app.settings.liveIdleMs);
    await caller.finish(status);
  }

  #accept(socket: Socket): void {
    const caller = new Caller(socket, this.plan);
    const served = this.#serve(caller).finally(() => {
      this.#served.delete(served);
      if (this.#ending || !(this.#hasState || this.#served.size)) void this.#exit();
      else caller.hangUp();
    });
    this.#served.add(served);
  }

  get #hasTabs(): boolean {
    return Boolean(this.#app.sessions.all().get(this.plan.session)?.session.tabs.length);
  }

  /** The exit status, or undefined if none of the command was run. */
  async #answer(caller: Caller, invocation: Invocation): Promise<number | undefined> {
    const { session } = this.plan;
    let wantsJson = invocation.args.includes('--json');
    const run = async (): Promise<number | undefined> => {
      if (this.#ending || caller.signal.aborted) return undefined;
      process.chdir(invocation.cwd);
      const command = await this.#parse(invocation.args);
      if (!command || sessionName(command.session) !== session) return undefined;
      wantsJson = command.json === true;
      const call = this.#callOf(caller, invocation);
      if (command.kind === 'closes') return command.work(call).finally(() => this.#end());
      this.#followSettings(invocation);
      return command.work(call);
    };
    try {
      return await this.#queue.run(
        () => run().finally(leaveWorkingFolder),
        (earlier) => new Deadline(CALL_MS, caller.signal).race(earlier, 'waiting for this session’s earlier command'),
      );
    } catch (error) {
      const report = toFailure(error).report();
      return printFailure({ ...report, cause: this.#app.secrets.redact(report.cause) }, wantsJson, caller);
    }
  }

  #callOf(caller: Caller, { columns, isInteractive }: Invocation): LiveCall {
    const questions = new TaskQueue();
    const listed = new ListedRows();
    const askPerson = (pending: string): Promise<boolean> =>
      questions.run(async () => isYes(await caller.ask(consentQuestion(pending))));
    return {
      app: this.#app,
      session: this.plan.session,
      options: { signal: caller.signal, askPerson: isInteractive ? askPerson : undefined, listed },
      print(text: string): void {
        listed.noteReply(text);
        caller.log(text);
      },
      stderr: { isTTY: columns !== undefined, columns, write: (text) => caller.send({ type: 'stderr', text }) },
      readStdin: () => caller.readStdin(),
    };
  }

  #exitAfter(idleMs: number): void {
    clearTimeout(this.#idleTimer);
    const isDownloading = (): boolean => this.#app.browsers.current?.downloads.isRunning === true;
    this.#idleTimer = setTimeout(() => (isDownloading() ? this.#exitAfter(idleMs) : void this.#exit()), idleMs);
  }

  /** From here on, commands are declined, and a new one starts a new holder. */
  #end(): Promise<void> {
    this.#ending ??= (async (): Promise<void> => {
      try {
        removeHolderFiles(this.plan.recordPath, this.plan);
      } finally {
        await this.#app.shutdown();
      }
    })().catch(() => {});
    return this.#ending;
  }

  async #exit(): Promise<void> {
    await this.#end();
    // A command that is on its way in hears that it was not run. One that is running hears that its page has gone.
    await new Deadline(CLOSING_MS).allow(Promise.allSettled(this.#served));
    process.exit(0);
  }
}

/** Takes its plan from the process that started it, and answers `true` or the reason why it cannot listen. */
export async function holdSession(): Promise<void> {
  if (!process.send) return;
  nameCommandsInHints();
  const [plan] = (await once(process, 'message')) as [HolderPlan];
  const listen = async (): Promise<true> => {
    await new Holder(plan).listen();
    return true;
  };
  process.send(await listen().catch(messageOf), () => {});
}
