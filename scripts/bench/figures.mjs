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

export function figuresOf(runs) {
  const contest = contestRows(runs);
  const perContender = contendersOf(runs).map((name) => [name, (row) => withSpread(row.by[name])]);
  return [
    setting(runs),
    table(contest, { 'Median (quartiles)': titleOf, ...Object.fromEntries(perContender) }),
    table(
      contest.filter((row) => row.peerRatio ?? row.floorRatio),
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
      "Growth and the model's path": titleOf,
      Figure: (row) => amount(row.figure),
      Against: (row) => optional(row.against),
      Ratio: (row) => ratio(row.ratio),
      'At most': (row) => row.most?.toString(),
      Result: verdict,
    }),
    runs.flatMap((run) => run.failures).map((failure) => `Not counted: ${failure.split('\n')[0]}`),
  ]
    .flat()
    .join('\n\n');
}
