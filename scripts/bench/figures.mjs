// Runs as Markdown, which reads well in a terminal too.
import { contendersOf, contestRows, soloRows } from './rows.mjs';

export const amount = (value) => value.toLocaleString('en-US', { maximumFractionDigits: value < 10 ? 1 : 0 });

const ratio = (value) => value?.toFixed(2);
const titleOf = ({ work, unit }) => (unit ? `${work} (${unit})` : work);
const optional = (value) => (value === undefined ? undefined : amount(value));

function withSpread(figure) {
  if (!figure) return undefined;
  const [median, low, high] = [figure.median, figure.low, figure.high].map(amount);
  return low === high ? median : `${median} (${low}–${high})`;
}

function verdict({ met, peerRatio }) {
  if (met === undefined) return undefined;
  return `${met ? 'met' : '**missed**'}${peerRatio > 1 ? ', **a peer wins**' : ''}`;
}

/** `columns` maps a heading to the cell of a row. A column with no cells is left out. */
function table(rows, columns) {
  if (!rows.length) return [];
  const filled = Object.entries(columns)
    .map(([heading, cellOf]) => [heading, ...rows.map((row) => cellOf(row) ?? '')])
    .filter(([, ...cells]) => cells.some(Boolean))
    .map((column) => {
      const width = Math.max(...column.map((cell) => cell.length));
      const [heading, ...cells] = column.map((cell) => cell.padEnd(width));
      return [heading, '-'.repeat(width), ...cells];
    });
  return filled[0].map((_, line) => `| ${filled.map((column) => column[line]).join(' | ')} |`).join('\n');
}

function setting(runs) {
  const { date, machine, versions } = runs.at(-1);
  const software = Object.entries(versions).map((entry) => entry.join(' '));
  return `${runs.length === 1 ? 'One run' : `${runs.length} runs, pooled`}, ${date.slice(0, 10)}, on ${machine}. ${software.join(', ')}.`;
}

/** The few rows that the README repeats. */
export function headlinesOf(runs) {
  const rows = contestRows(runs).filter(({ isHeadline }) => isHeadline);
  const perContender = contendersOf(runs).map((name) => [name, (row) => optional(row.by[name]?.median)]);
  return table(rows, { Median: titleOf, ...Object.fromEntries(perContender) });
}

function contestTable(runs) {
  const perContender = contendersOf(runs).map((name) => [name, (row) => withSpread(row.by[name])]);
  return table(contestRows(runs), { 'Median (quartiles)': titleOf, ...Object.fromEntries(perContender) });
}

const SOLO_COLUMNS = {
  "Growth, the shell and the model's path": titleOf,
  Figure: (row) => amount(row.figure),
  Against: (row) => optional(row.against),
};

/** Counts the failed trials by contender and task. A failure reads `peer failed "note": the error`. */
function failureCounts(runs) {
  const trials = runs.flatMap((run) => run.failures).map((failure) => failure.split(':')[0]);
  return [...new Set(trials)].map((trial) => {
    const count = trials.filter((other) => other === trial).length;
    return `Not counted: ${trial} in ${count} ${count === 1 ? 'trial' : 'trials'}.`;
  });
}

const skips = (runs) => Object.entries(runs.at(-1).skipped ?? {}).map(([task, lack]) => `Skipped "${task}": ${lack}`);

/** What docs/performance.md shows: the measurements, without the goals or the text of errors. */
export function measurementsOf(runs) {
  const growth = soloRows(runs).filter(({ isInternal }) => !isInternal);
  return [setting(runs), contestTable(runs), table(growth, SOLO_COLUMNS), failureCounts(runs), skips(runs)]
    .flat()
    .join('\n\n');
}

/** What a run prints: the measurements, how each compares with its goal, and each failed trial. */
export function figuresOf(runs) {
  return [
    setting(runs),
    contestTable(runs),
    table(
      contestRows(runs).filter((row) => row.peerRatio ?? row.floorRatio),
      {
        Work: titleOf,
        'Times bare CDP': (row) => ratio(row.floorRatio),
        'Share of the best peer': (row) => ratio(row.peerRatio),
        'Goal: share of the best peer': (row) => row.shareGoal && `${row.share} = ${amount(row.shareGoal)}`,
        'Or 1.15 times bare CDP': (row) => optional(row.floorGoal),
        Result: verdict,
      },
    ),
    table(soloRows(runs), {
      ...SOLO_COLUMNS,
      Ratio: (row) => ratio(row.ratio),
      'At most': (row) => row.most?.toString(),
      Result: verdict,
    }),
    runs.flatMap((run) => run.failures).map((failure) => `Not counted: ${failure.split('\n')[0]}`),
    skips(runs),
  ]
    .flat()
    .join('\n\n');
}
