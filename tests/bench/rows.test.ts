import { expect, test } from 'vitest';
import { figuresOf, measurementsOf } from '../../scripts/bench/figures.mjs';
import { contestRows, FLOOR, PRODUCT, soloRows } from '../../scripts/bench/rows.mjs';

const run = (samples, rest = {}) => ({
  date: '2030-01-02T03:04:05Z',
  machine: 'a machine',
  versions: {},
  contenders: [PRODUCT, 'quick peer', 'slow peer', FLOOR],
  samples,
  solo: {},
  failures: [],
  ...rest,
});
const clicks = (product, floor) =>
  run({ click: { [PRODUCT]: product, 'quick peer': [100], 'slow peer': [900], [FLOOR]: [floor] } });

test.each([
  { product: 45, floor: 10, met: true },
  { product: 46, floor: 10, met: false },
  { product: 68, floor: 60, met: true },
  { product: 70, floor: 60, met: false },
])('a goal is a share of the best peer, but no tighter than bare CDP allows: %o', ({ product, floor, met }) => {
  expect(contestRows([clicks([product], floor)])).toMatchObject([{ met, peerRatio: product / 100 }]);
});

test('several runs are pooled sample by sample', () => {
  const [row] = contestRows([clicks([10, 20, 30, 40], 5), clicks([500], 5)]);
  expect(row.by[PRODUCT]).toEqual({ median: 30, low: 20, high: 40 });
});

test('a peer that finished only one of two tasks has no sum to win with', () => {
  const formBytes = { [PRODUCT]: [100], 'quick peer': [10], 'slow peer': [400] };
  const noteBytes = { [PRODUCT]: [200], 'slow peer': [600] };
  expect(contestRows([run({ formBytes, noteBytes })])).toMatchObject([{ peerRatio: 0.3 }]);
});

test('growth is judged by its ratio, and a lone figure by itself', () => {
  const solo = { bigRead: [[1100, 100]], ownTime: [[4]] };
  expect(soloRows([run({}, { solo })])).toMatchObject([
    { ratio: 11, met: false },
    { figure: 4, met: true },
  ]);
});

test('the figures name a lost row and a failed trial', () => {
  const figures = figuresOf([{ ...clicks([120], 10), failures: ['slow peer failed "note": no reply\nmore'] }]);
  expect(figures).toMatch(/Click to the new state.*missed.*a peer wins/);
  expect(figures).toContain('Not counted: slow peer failed "note": no reply');
});

test('the docs leave out internal rows, and say what was skipped', () => {
  const runs = [run({}, { solo: { bigRead: [[9, 1]], connections: [[1]] }, skipped: { 'real-tasks': 'no apps' } })];
  expect(figuresOf(runs)).toContain('Connections to the model');
  expect(measurementsOf(runs)).not.toContain('Connections to the model');
  expect(measurementsOf(runs)).toMatch(/Read 20,000 loaded rows.*Skipped "real-tasks": no apps/s);
});
