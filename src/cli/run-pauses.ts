import type { GoalInput } from '../app/goals/request.js';
import { oneLine } from '../core/text.js';
import { type GoalResult, renderOption } from '../report/goal.js';
import { Prompt } from './prompt.js';

/** A terminal has no cap on a reply, and `read the page` should not be cut short. */
export const PRINTED_BYTES = 200_000;

/** Says how to change the command, for a run that stopped with nobody there to answer it. */
export function adviceFor(result: GoalResult): string {
  if (result.each && !result.resume && result.status !== 'done') return result.next;
  switch (result.status) {
    case 'needs_value':
      return `Run it again with ${(result.names.length ? result.names : ['<label>']).map((name) => `--value "${name}=…"`).join(' ')}`;
    case 'needs_confirmation':
      return `Run it again with --confirm ${JSON.stringify(result.label)}`;
    case 'needs_decision':
      return 'Word the step so that it names one option, as in "click <label> in <row>", or run it on a terminal. A sentence needs a key, unlike --step "click <label>" --step "set <field> to <value>"';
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
      return result.next;
    case 'done':
      return '';
    default:
      if (result.status === 'failed' && result.reason === 'no_tab') return 'Give --url, the address to start at';
      return /resume/i.test(result.next) ? 'Compare the steps and checks with the page below' : result.next;
  }
}

export function consentQuestion(pending: string): string {
  return `About to ${oneLine(pending)}. Go ahead? [y/N] `;
}

export function isYes(typed: string | undefined): boolean {
  return /^y(?:es)?$/i.test(typed?.trim() ?? '');
}

/** Puts a paused run's question to the person at the terminal. */
export class Terminal {
  #prompt: Prompt | undefined;

  async agrees(pending: string): Promise<boolean> {
    return isYes(await this.#ask(consentQuestion(pending)));
  }

  /** The person's answer to the pause. Undefined if the run is not paused, or the person gives no answer. */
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
      // Every answer is hidden, because a value's name does not show whether it is a password.
      const text = await this.#ask(`Text for ${oneLine(name)} (hidden): `, { hidden: true });
      if (text === undefined) return undefined;
      values.push([name, text]);
    }
    return values.length ? { values: Object.fromEntries(values) } : undefined;
  }

  close(): void {
    this.#prompt?.close();
  }

  /** The prompt takes over the keyboard, so it is made only at the first question. */
  #ask(...asked: Parameters<Prompt['ask']>): Promise<string | undefined> {
    this.#prompt ??= new Prompt();
    return this.#prompt.ask(...asked);
  }
}
