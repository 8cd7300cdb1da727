// What a live command is written against. Its action runs twice: in the user's process, whose host passes the command
// line on, and in the holder, whose host does the work.
import { InvalidArgumentError, Option } from 'commander';
import type { App } from '../../app/app.js';
import type { SessionCallOptions } from '../../app/sessions.js';
import { plural } from '../../core/text.js';
import { outgoingText, type Reply } from '../../report/reply.js';
import type { Screen } from '../each.js';

const NAME_CHARACTERS = 100;

/** The session, and the process that sent the command. */
export interface LiveCall {
  app: App;
  session: string;
  options: Pick<SessionCallOptions, 'signal' | 'askPerson' | 'listed'>;
  /** Prints a line on the command's stdout. */
  print(text: string): void;
  stderr: Screen;
  readStdin(): Promise<Buffer>;
}

export interface LiveCommand {
  session?: string;
  /**
   * `opens` brings its own address. `acts` may, in a step. `reads` is of no use without the session's page, and
   * `closes` ends the session.
   */
  kind: 'opens' | 'acts' | 'reads' | 'closes';
  json?: boolean;
  /** Resolves to the exit status. */
  work(call: LiveCall): Promise<number>;
}

export type LiveHost = (command: LiveCommand) => Promise<void>;

export interface LiveFlags {
  session?: string;
  json?: boolean;
}

export function sessionOption(description: string = 'the live session (default)'): Option {
  return new Option('--session <name>', description).argParser((text) => {
    const name = text.trim();
    // An unset shell variable must not lead to the default session, or to none.
    if (name && name.length <= NAME_CHARACTERS) return name;
    throw new InvalidArgumentError(`Give a name of 1 to ${plural(NAME_CHARACTERS, 'character')}.`);
  });
}

/** A screenshot is on disk, so its bytes are left out. */
export function toJson(data: unknown): string {
  return JSON.stringify(data, (key, value) => (key === 'image' && value?.base64 ? undefined : value), 2);
}

/** Prints the data with `--json`, and else the tool's reply. */
export function printResult(
  { app, print }: Pick<LiveCall, 'app' | 'print'>,
  { json }: LiveFlags,
  data: unknown,
  reply: () => Reply,
): void {
  print(json ? toJson(data) : outgoingText(reply(), app.settings.maxReply));
}
