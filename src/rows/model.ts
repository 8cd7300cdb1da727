// Collected rows, and where they go.

/** A row's values, in the order of the columns. A box's state is `true`, `false` or `mixed`. */
export type Row = readonly string[];

/** The column names. No two are equal, and the addresses of a column's links are in `<column> url`. */
export type Columns = readonly string[];

export interface RowBatch {
  /** A later batch may add columns at the end, which are empty in earlier rows. It never moves or drops one. */
  columns: Columns;
  /** Each has a value for each of this batch's columns. */
  rows: readonly Row[];
}

/** How far a collection got. It is `complete` only if the list's end was seen and any stated total agrees. */
export type RowsOutcome = { count: number; columns: Columns } & ({ complete: true } | { complete: false; why: string });

/** Takes the rows of one `collect` step as they come. The step keeps none of them. */
export interface RowSink {
  add(batch: RowBatch): Promise<void>;
  /** Called when the step ends, and before each pause. After a resume, more batches and a later outcome follow. */
  report(outcome: RowsOutcome): Promise<void>;
}

/** Where a run's `collect` steps put their rows. */
export interface RowOutput {
  /** A step stops at this many rows, and is incomplete if the list has more. */
  readonly maxRows: number;
  /** Called once for each `collect` step that runs. */
  open(): RowSink;
}
