// Takes the rows of a run's `collect` steps, as one table, for the result and for the file.
import { DEFAULTS } from '../../core/defaults.js';
import { Failure } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import { type CollectedResult, type Collection, rowsThatFit } from '../../report/rows.js';
import type { Columns, Row, RowBatch, RowOutput, RowSink, RowsOutcome } from '../../rows/model.js';
import type { Secrets } from '../../safety/secrets.js';
import { ExportFile } from './export-file.js';
import { type ExportPath, exportPathOf, unnamedExport } from './export-path.js';

/** How the one who calls takes rows. */
export interface RowDelivery {
  /** The size of the reply that shows them; the server's cap unless given. With `Infinity`, the result has them all. */
  replyBytes?: number;
  /** `output` may be any path, as on the command line. */
  isAnyPath?: boolean;
}

export interface RowCollectorDependencies {
  settings: { stateDir: string; maxReply: number };
  secrets: Pick<Secrets, 'redactDeep'>;
}

const CUT_SHORT = 'the step was cut short';

export class RowCollector implements RowOutput {
  maxRows: number = DEFAULTS.maxRows;
  readonly #deps: RowCollectorDependencies;
  #replyBytes: number;
  #output: ExportPath | undefined;
  #file: ExportFile | undefined;
  #columns: Columns = [];
  /** The first rows. They are all of the rows until the reply is full, and from then on there is a file. */
  readonly #held: Row[] = [];
  #count = 0;
  /** For each step so far, why it is incomplete. */
  readonly #shortfalls: (string | undefined)[] = [];

  /** A group's share of the reply is not known beforehand, so its rows always go to a file too. */
  constructor(
    deps: RowCollectorDependencies,
    private readonly isGroup: boolean = false,
  ) {
    this.#deps = deps;
    this.#replyBytes = deps.settings.maxReply;
  }

  /** Takes the arguments of a call. Those that a resume leaves out stay. Throws `invalid_request`. */
  async configure(
    { output, max_rows }: { output?: string; max_rows?: number },
    delivery: RowDelivery = {},
  ): Promise<void> {
    const { stateDir, maxReply } = this.#deps.settings;
    const name = output?.trim();
    const place = name ? await exportPathOf(name, stateDir, delivery.isAnyPath) : this.#output;
    if (name && this.#file && place?.path !== this.#file.place.path) {
      const cause = `this run's rows go to ${this.#file.place.path}, and cannot go on in ${quote(name, 200)}`;
      throw new Failure('invalid_request', cause, 'Resume without output');
    }
    this.#output = place;
    this.#replyBytes = delivery.replyBytes ?? maxReply;
    this.maxRows = Math.floor(max_rows ?? this.maxRows);
  }

  open(): RowSink {
    const step = this.#shortfalls.push(CUT_SHORT) - 1;
    return {
      add: (batch) => {
        this.#shortfalls[step] = CUT_SHORT;
        return this.#add(batch);
      },
      report: async (outcome: RowsOutcome) => {
        // An empty list makes a file too, and a step that found no list leaves an earlier file in its place.
        if (!outcome.count && outcome.complete) await this.#add({ columns: outcome.columns, rows: [] });
        this.#shortfalls[step] = outcome.complete ? undefined : outcome.why;
      },
    };
  }

  /** What a result says of the rows so far. The reply to a run that is not done has little room, so a file is made. */
  async result(isDone: boolean): Promise<CollectedResult> {
    if (!this.#shortfalls.length) return {};
    // Rows that cannot be written are still in the result, and the reply counts those that it leaves out.
    if (!isDone && this.#count && !this.#keepsAll) await this.#startFile().catch(() => {});
    const why = this.#shortfalls.findLast((each) => each !== undefined);
    const columns = this.#columns;
    const file = this.#file?.exists ? this.#file : undefined;
    const collection: Collection = {
      count: this.#count,
      columns: [...columns],
      complete: why === undefined,
      why: this.#deps.secrets.redactDeep(why),
      file: file?.place.path,
      previousFile: file?.previous,
    };
    const rows = this.#held.map((row) => Object.fromEntries(columns.map((column, at) => [column, row[at] ?? ''])));
    return { collection, rows };
  }

  /** A line for a run that was given an `output` and ended without a `collect` step. */
  get unusedOutput(): string[] {
    return this.#output && !this.#shortfalls.length ? ['output: no step collected rows, so no file was written'] : [];
  }

  get #keepsAll(): boolean {
    return this.#replyBytes === Number.POSITIVE_INFINITY;
  }

  async #add(given: RowBatch): Promise<void> {
    const batch = this.#deps.secrets.redactDeep(given);
    const columns = [...new Set([...this.#columns, ...batch.columns])];
    const places = columns.map((column) => batch.columns.indexOf(column));
    const rows = batch.rows.map((row) => places.map((at) => row[at] ?? ''));
    const isHoldingAll = this.#held.length === this.#count;
    const count = this.#count + rows.length;
    let shown = this.#keepsAll ? count : 0;
    if (isHoldingAll && !this.#keepsAll) shown = rowsThatFit(columns, [...this.#held, ...rows], this.#replyBytes);
    if (this.#output || shown < count || (this.isGroup && !this.#keepsAll)) await this.#startFile(columns);
    await this.#file?.add({ columns, rows });
    for (const row of rows.slice(0, Math.max(0, shown - this.#count))) this.#held.push(row);
    [this.#columns, this.#count] = [columns, count];
  }

  async #startFile(columns: Columns = this.#columns): Promise<void> {
    if (this.#file) return;
    const file = new ExportFile(this.#output ?? unnamedExport(this.#deps.settings.stateDir));
    await file.add({ columns, rows: this.#held.map((row) => columns.map((_, at) => row[at] ?? '')) });
    this.#file = file;
  }
}
