// The flags and the progress bar of a command that runs once for each row of a file.
import { type Command, InvalidArgumentError } from 'commander';
import type { GoalInput } from '../app/goals/request.js';
import { type EachCounts, renderBar } from '../report/each.js';

export interface EachFlags {
  each?: string;
  batch?: string;
  resend?: number[];
}

const CLEAR_LINE = '\r\u001b[K';

function collectRows(text: string, rows: number[] = []): number[] {
  if (!/^\d+(?:, ?\d+)*$/.test(text)) throw new InvalidArgumentError('Give row numbers, such as 12 or 12,40.');
  return [...rows, ...text.split(',').map(Number)];
}

export function addEachFlags(command: Command): Command {
  return command
    .option('--each <file>', 'run once for each row of this CSV, XLSX or JSON file')
    .option('--batch <name>', 'with --each: the record of sent rows; a new name sends all again')
    .option('--resend <rows>', 'with --each: send these uncertain rows again', collectRows);
}

export function eachInput({ each, batch, resend }: EachFlags): GoalInput {
  return { each, batch, resend };
}

/** A command's stderr. */
export interface Screen {
  isTTY?: boolean;
  columns?: number;
  write(text: string): unknown;
}

/** One line on the terminal, drawn over itself. */
export class RowBar {
  #isShown = false;

  constructor(private readonly screen: Screen = process.stderr) {}

  readonly show = (counts: EachCounts): void => {
    if (!this.screen.isTTY) return;
    this.screen.write(CLEAR_LINE + renderBar(counts).slice(0, (this.screen.columns || 80) - 1));
    this.#isShown = true;
  };

  /** Makes room for a question or the result. */
  readonly hide = (): void => {
    if (this.#isShown) this.screen.write(CLEAR_LINE);
    this.#isShown = false;
  };
}
