// Makes one goal's result of a call that ran many rows.
import { isSensitiveLabel, MASK } from '../../core/sensitive.js';
import { plural } from '../../core/text.js';
import type { EachRow } from '../../report/each.js';
import type { GoalResult } from '../../report/goal.js';
import type { Bill, Ending, Halt } from '../../runner/result.js';
import type { Batch, BatchRow } from './batch.js';

const NO_BILL: Bill = { decisions: 0, texts: 0, tokens: 0, estimated: false, modelMs: 0, pageMs: 0, wallMs: 0 };

function add(sum: Bill, bill: Bill): Bill {
  return {
    decisions: sum.decisions + bill.decisions,
    texts: sum.texts + bill.texts,
    tokens: sum.tokens + bill.tokens,
    dollars: bill.dollars === undefined ? sum.dollars : (sum.dollars ?? 0) + bill.dollars,
    estimated: sum.estimated || bill.estimated,
    modelMs: sum.modelMs + bill.modelMs,
    pageMs: sum.pageMs + bill.pageMs,
    wallMs: sum.wallMs + bill.wallMs,
  };
}

function summaryOf({ number, cells, status, cause, output }: BatchRow, isDryRun: boolean): EachRow {
  const shown = Object.entries(cells).map(([name, text]) => [name, isSensitiveLabel(name) ? MASK : text] as const);
  const label = shown.find(([, text]) => text && text !== MASK)?.[1] ?? '';
  return { row: number, label, status, cause, output, values: isDryRun ? Object.fromEntries(shown) : undefined };
}

/** Adds up the runs of one call. */
export class EachTally {
  #bill = NO_BILL;
  #steps = 0;
  #last: GoalResult | undefined;
  readonly #notes = new Set<string>();

  constructor(private readonly goal: string) {}

  note(...lines: string[]): void {
    for (const line of lines) this.#notes.add(line);
  }

  add(result: GoalResult): void {
    this.#bill = add(this.#bill, result.bill);
    this.#steps += result.steps;
    this.#last = result;
    if (result.status !== 'done') return;
    this.note(...result.notes);
    if (result.verdict?.heldBefore || result.verdict?.onlyTypedInto !== undefined)
      this.note('! the checks would have held before a row was saved, so they do not show that it was');
  }

  /** With `halt`, the call stopped short of the last row. If that is the last run's doing, `shown` is its result. */
  result(batch: Batch, halt?: Halt, shown?: GoalResult): GoalResult {
    const isDryRun = halt?.status === 'stopped' && halt.reason === 'dry_run';
    const rows = batch.rows.map((row) => summaryOf(row, isDryRun));
    const { tab, url } = this.#last ?? {};
    const { trace = [], resumedAt = 0, remaining = [], notices = [], page, verdict } = shown ?? {};
    return {
      ...(halt ?? this.#ending(batch)),
      ...{ trace, resumedAt, remaining, notices, page, verdict, tab, url },
      goal: this.goal,
      steps: this.#steps,
      bill: this.#bill,
      notes: [...this.#notes],
      each: { ...batch.counts, batch: batch.name, record: batch.path, rows },
    };
  }

  #ending({ counts: { failed, uncertain }, rows }: Batch): Ending {
    const last = this.#last;
    if (!failed && !uncertain) return { status: 'done', proof: last?.status === 'done' ? last.proof : 'already' };
    const first = rows.find(({ status }) => status === 'uncertain')?.number;
    const next = [
      failed && 'Correct the failed rows in the file, and make the same call again; it repeats no other row',
      uncertain &&
        `Look for each uncertain row in the app. If it is missing, make the same call with resend: [${first}] (on the command line, --resend ${first})`,
    ]
      .filter(Boolean)
      .join('. ');
    return failed
      ? { status: 'failed', reason: 'not_applied', cause: `${plural(failed, 'row')} could not be entered`, next }
      : { status: 'unconfirmed', cause: `${plural(uncertain, 'row')} may or may not have been stored`, next };
  }
}
