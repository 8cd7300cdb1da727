import { createInterface, type Interface } from 'node:readline';
import type { GoalInput } from '../app/goal-request.js';
import { oneLine } from '../core/text.js';
import { type GoalResult, renderOption } from '../report/goal.js';

/** What the command lacked, for a run that no one is there to answer. */
export function adviceFor(result: GoalResult): string {
  switch (result.status) {
    case 'needs_value':
      return `Run it again with ${(result.names.length ? result.names : ['<label>']).map((name) => `--value "${name}=…"`).join(' ')}`;
    case 'needs_confirmation':
      return `Run it again with --confirm ${JSON.stringify(result.label)}`;
    case 'needs_decision':
      return 'Word the step so that it names one option, as in "click <label> in <row>", or run it on a terminal';
    case 'blocked':
      return 'Run it with --headed on a terminal, so that a person can get past it';
    case 'stopped':
      return {
        timeout: 'Raise --timeout-ms',
        'hit max_steps': 'Raise --max-steps',
        'hit max_rounds': 'Raise --max-rounds',
        dry_run: 'Run it without --dry-run',
        'no progress': 'Change the steps',
        cancelled: 'Run it again',
      }[result.reason];
    case 'turbo_unavailable':
      return result.reason === 'no_key'
        ? 'Say it as steps, which need no key: --step "click <label>" --step "set <field> to <value>". Or set TYPESAFE_API_KEY or OPENROUTER_API_KEY'
        : result.next;
    case 'done':
      return '';
    default:
      return /resume/i.test(result.next) ? 'Compare the steps and checks with the page below' : result.next;
  }
}

interface Input {
  reader: Interface;
  lines: AsyncIterator<string>;
}

/** Line editing is left to the terminal, so that Ctrl+C stays a signal and the browser is closed. */
function openInput(): Input {
  const reader = createInterface({ input: process.stdin, terminal: false });
  return { reader, lines: reader[Symbol.asyncIterator]() };
}

/** Puts a paused run's question to the person at the terminal. */
export class Terminal {
  /** Groups run side by side, and their questions take turns. */
  #asking: Promise<unknown> = Promise.resolve();
  #input: Input | undefined;

  async agrees(pending: string): Promise<boolean> {
    return /^y(?:es)?$/i.test((await this.#ask(`About to ${oneLine(pending)}. Go ahead? [y/N] `))?.trim() ?? '');
  }

  /** Undefined if the run is not paused, or the person leaves it so. */
  async answer(result: GoalResult, showWindow: () => Promise<unknown>): Promise<GoalInput | undefined> {
    if (result.status === 'needs_confirmation')
      return (await this.agrees(result.pending)) ? { confirm: true } : undefined;
    if (result.status === 'needs_value') return this.#values(result.names);
    if (result.status === 'needs_decision') {
      console.error([`${oneLine(result.cause)}:`, ...result.options.map(renderOption)].join('\n'));
      return this.#choice(result.options.length);
    }
    if (result.status !== 'blocked') return undefined;
    console.error(`A person is needed: ${oneLine(result.cause)}.`);
    try {
      await showWindow();
    } catch (error) {
      console.error(`The window cannot be shown: ${(error as Error).message}`);
      return undefined;
    }
    return (await this.#ask('Press Enter once you are through, or Ctrl+D to stop. ')) === undefined ? undefined : {};
  }

  async #choice(count: number): Promise<GoalInput | undefined> {
    const typed = (await this.#ask(`Which one? [1-${count}, or Enter to stop] `))?.trim();
    if (!typed) return undefined;
    const choice = Number(typed);
    return Number.isInteger(choice) && choice >= 1 && choice <= count ? { choice } : this.#choice(count);
  }

  async #values(names: string[]): Promise<GoalInput | undefined> {
    const values: [string, string][] = [];
    for (const name of names) {
      const text = await this.#ask(`Text for ${oneLine(name)}: `);
      if (text === undefined) return undefined;
      values.push([name, text]);
    }
    return values.length ? { values: Object.fromEntries(values) } : undefined;
  }

  close(): void {
    this.#input?.reader.close();
  }

  /** Undefined if input ends. */
  #ask(question: string): Promise<string | undefined> {
    const answer = this.#asking.then(async () => {
      this.#input ??= openInput();
      process.stderr.write(question);
      const line = await this.#input.lines.next();
      return line.done ? undefined : line.value;
    });
    this.#asking = answer;
    return answer;
  }
}
