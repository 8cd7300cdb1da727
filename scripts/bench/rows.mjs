// The benchmark's rows with their goals, and the verdict on each.
import { name as FLOOR } from './contenders/floor.mjs';
import { name as PRODUCT } from './contenders/product.mjs';
import { median, summarise } from './statistics.mjs';

export { FLOOR, PRODUCT };

/** No time goal is tighter than this many times bare CDP. */
const FLOOR_MARGIN = 1.15;

/** `share` is the most that the product may take of the best peer's figure. Several figures are added up. */
const CONTEST_ROWS = [
  { figures: ['click'], work: 'Click to the new state', unit: 'ms', share: 0.45, isHeadline: true },
  {
    figures: ['form'],
    work: 'Open a form, fill four controls, submit, read',
    unit: 'ms',
    share: 0.8,
    isHeadline: true,
  },
  { figures: ['slowForm'], work: 'The form, its result behind a 300 ms request', unit: 'ms', share: 0.9 },
  { figures: ['note'], work: 'Create a note in TiddlyWiki', unit: 'ms', share: 1.4, isHeadline: true },
  { figures: ['wizard'], work: 'A four-page wizard, debounced and animated', unit: 'ms', share: 0.4, isHeadline: true },
  { figures: ['realTasks'], work: 'Five tasks in five real apps', unit: 'ms', share: 0.9, isHeadline: true },
  { figures: ['tableRead'], work: 'Read a loaded table of 2,000 rows', unit: 'ms', share: 0.03 },
  { figures: ['tableOpen'], work: 'Open a table of 2,000 rows and read it', unit: 'ms', share: 0.32, isHeadline: true },
  {
    figures: ['tableClick'],
    work: 'Click in a table of 2,000 rows, to the new state',
    unit: 'ms',
    share: 0.1,
    isHeadline: true,
  },
  { figures: ['spawn'], work: 'Spawn to the first page read', unit: 'ms', share: 0.9 },
  {
    figures: ['formBytes', 'noteBytes'],
    work: 'Reply size for the form and the note',
    unit: 'bytes',
    share: 0.25,
    isHeadline: true,
  },
  // This share of Playwright MCP's list is 12,700 bytes, which the tests hold too.
  { figures: ['toolList'], work: 'Size of tools/list', unit: 'bytes', share: 0.599 },
  { figures: ['memory'], work: 'Peak server memory over the table', unit: 'MiB', share: 0.55 },
];

/** `most` bounds the figure, or its ratio to the one that it is held against. The docs leave internal rows out. */
const SOLO_ROWS = {
  bigOpen: { work: 'Open and read 20,000 rows, against 2,000', unit: 'ms', most: 10 },
  bigRead: { work: 'Read 20,000 loaded rows, against 2,000', unit: 'ms', most: 10 },
  bigMemory: { work: 'Peak server memory at 20,000 rows, against 2,000', unit: 'MiB', most: 10 },
  bigDelta: {
    work: 'A delta at 20,000 rows, against a read that reuses nothing',
    unit: 'ms',
    most: 0.5,
    isInternal: true,
  },
  bigClick: {
    work: 'The same with its click, and Chrome’s new layout of the table',
    unit: 'ms',
    most: 0.5,
    isInternal: true,
  },
  oldSession: { work: "A session's thousandth click, against its tenth", unit: 'ms', most: 1.2 },
  fourSessions: { work: 'Four sessions open a page that takes a second, against one', unit: 'ms', most: 1.5 },
  collectTime: { work: 'Collect 100,000 rows into a file, against 10,000', unit: 'ms', most: 12 },
  collectMemory: { work: 'Peak server memory over those 100,000 rows', unit: 'MiB', most: 200 },
  shellClick: {
    work: 'A click from the shell on a live session, against an empty Node process',
    unit: 'ms',
    most: 2.5,
  },
  shellPlaywright: { work: "That click, against Playwright's command line", unit: 'ms', most: 1 },
  shellAgentBrowser: { work: "That click, against agent-browser's command line", unit: 'ms' },
  ownTime: { work: 'Own time per decision', unit: 'ms', most: 15 },
  turnaround: { work: 'From an answer to the next question, with the click', unit: 'ms', isInternal: true },
  connections: { work: 'Connections to the model over one goal', most: 1, isInternal: true },
  lateConnections: { work: 'Of those, opened after the page arrived', most: 0, isInternal: true },
};

function figureOf(runs, figures, contender) {
  const parts = figures.map((figure) => runs.flatMap((run) => run.samples[figure]?.[contender] ?? []));
  if (parts.some((samples) => !samples.length)) return undefined;
  const [first, ...rest] = parts;
  const added = rest.reduce((sum, samples) => sum + median(samples), 0);
  return summarise(first.map((sample) => sample + added));
}

export const contendersOf = (runs) => [...new Set(runs.flatMap((run) => run.contenders))];

/** The rows that these runs measured, their samples pooled. Goals and `met` need a peer. */
export function contestRows(runs) {
  return CONTEST_ROWS.flatMap(({ figures, ...row }) => {
    const measured = contendersOf(runs).map((name) => [name, figureOf(runs, figures, name)]);
    const by = Object.fromEntries(measured.filter(([, figure]) => figure));
    const { [PRODUCT]: product, [FLOOR]: floor, ...peers } = by;
    if (!product) return [];
    const floorRatio = floor && product.median / floor.median;
    const peerMedians = Object.values(peers).map((peer) => peer.median);
    if (!peerMedians.length) return { ...row, by, floorRatio };
    const best = Math.min(...peerMedians);
    const floorGoal = floor && FLOOR_MARGIN * floor.median;
    const shareGoal = row.share * best;
    const goal = Math.max(shareGoal, floorGoal ?? 0);
    return {
      ...row,
      by,
      floorRatio,
      peerRatio: product.median / best,
      shareGoal,
      floorGoal,
      met: product.median <= goal,
    };
  });
}

export function soloRows(runs) {
  return Object.entries(SOLO_ROWS).flatMap(([id, row]) => {
    const samples = runs.flatMap((run) => run.solo[id] ?? []);
    if (!samples.length) return [];
    const figure = median(samples.map(([value]) => value));
    const against = samples[0].length > 1 ? median(samples.map(([, value]) => value)) : undefined;
    const ratio = against === undefined ? undefined : figure / against;
    return { ...row, figure, against, ratio, met: row.most === undefined ? undefined : (ratio ?? figure) <= row.most };
  });
}
