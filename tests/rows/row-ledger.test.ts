// Plays `for each row` on lists held in memory, whose rows react to their turn as rows of real apps do.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { ListView } from '../../src/rows/list.js';
import { RowLedger } from '../../src/rows/row-ledger.js';
import type { Arrival } from '../../src/rows/row-pairing.js';

const REACTIONS = ['nothing', 'changes', 'goes', 'to the end', 'to the front', 'renamed', 'copied'] as const;

const worlds = fc.record({
  size: fc.integer({ min: 1, max: 14 }),
  perPage: fc.constantFrom(3, 5, 100),
  reaction: fc.constantFrom(...REACTIONS),
  names: fc.constantFrom('words', 'codes', 'links', 'twins'),
  refs: fc.constantFrom('by row', 'by place', 'fresh'),
  every: fc.constantFrom(1, 2),
  isNumbered: fc.boolean(),
  statesTotal: fc.boolean(),
  startsOver: fc.boolean(),
});
type World = typeof worlds extends fc.Arbitrary<infer T> ? T : never;

/** Gives the ids that had a turn, and whether the ledger had a doubt or knew of a row that it missed. */
function play(world: World): { turns: number[]; meant: number[]; asked?: string } {
  const { size, perPage, reaction, names, refs, every, isNumbered, statesTotal, startsOver } = world;
  const nameOf = (id: number) =>
    names === 'codes' ? `Task ${id}` : names === 'words' ? `Item ${'abcdefghijklmnop'[id]}` : `Item ${'ab'[id % 2]}`;
  const list = Array.from({ length: size }, (_, id) => ({ id, name: nameOf(id), state: id % every ? 'Shut' : 'Open' }));
  const meant = list.filter(({ state }) => state === 'Open').map(({ id }) => id);
  const ledger = new RowLedger();
  const turns: number[] = [];
  let [page, draws] = [0, 0];
  const shown = () => list.slice(page * perPage, (page + 1) * perPage);
  const view = (): ListView => ({
    columns: ['#', 'Name', 'State', 'Name url'],
    total: statesTotal ? list.length : undefined,
    rows: shown().map(({ id, name, state }, at) => ({
      cells: [isNumbered ? String(page * perPage + at + 1) : '', name, state, names === 'links' ? `/r/${id}` : ''],
      refs: [`e${refs === 'by row' ? id : refs === 'by place' ? at : `${draws}.${at}`}`],
    })),
  });
  for (let arrival: Arrival = 'start'; draws < 500; draws++) {
    const doubt = ledger.see(view(), arrival);
    const { current } = ledger;
    if (doubt) return { turns, meant, asked: doubt.kind };
    if (current) current.state = 'done';
    for (let row = ledger.next; row && row.cells.get('State') !== 'Open'; row = ledger.next) row.state = 'passed';
    const { next } = ledger;
    if (!next && (page + 1) * perPage >= list.length) break;
    arrival = next ? 'round' : 'page';
    if (!next) {
      page++;
      continue;
    }
    next.state = 'current';
    ledger.noteAction(undefined);
    const row = shown()[view().rows.findIndex(({ refs: [ref] }) => ref === next.ref)] as (typeof list)[number];
    turns.push(row.id);
    if (['goes', 'to the end', 'to the front'].includes(reaction)) list.splice(list.indexOf(row), 1);
    if (reaction === 'to the end') list.push(row);
    if (reaction === 'to the front') list.unshift(row);
    if (reaction === 'changes') row.state = 'Done';
    if (reaction === 'renamed') row.name = `New ${'abcdefghijklmnop'[row.id]}`;
    if (reaction === 'copied') list.unshift({ id: 100 + row.id, name: `Copy of ${row.name}`, state: 'Open' });
    if (startsOver) page = 0;
  }
  return { turns, meant, asked: ledger.waiting.length || ledger.unseen ? 'missed' : undefined };
}

test('no row has two turns or a turn that is not its due, and none is missed without a word', () => {
  // Nothing shows that look-alike rows have changed places.
  const isDecidable = ({ names, reaction }: World) => names !== 'twins' || !reaction.startsWith('to the');
  const property = fc.property(worlds.filter(isDecidable), (world) => {
    const { turns, meant, asked } = play(world);
    expect(turns).toEqual([...new Set(turns)].filter((id) => meant.includes(id)));
    if (!asked) expect(turns.toSorted((a, b) => a - b)).toEqual(meant);
  });
  fc.assert(property, { seed: 18, numRuns: 600 });
});

test.each([
  ['goes back', { reaction: 'nothing', startsOver: true, every: 1 }, [0, 1, 2, 3], 'page'],
  ['stays', { reaction: 'changes', startsOver: false, every: 2 }, [0, 2, 4, 6, 8, 10, 12], undefined],
] as const)('look-alike pages of a list that %s repeat and skip no row', (_, traits, turns, asked) => {
  const plain = { size: 14, perPage: 3, names: 'twins', refs: 'fresh', isNumbered: false, statesTotal: false } as const;
  expect(play({ ...plain, ...traits })).toMatchObject({ turns, asked });
});

test('a page that looks like the one before is asked about, unless the pager has a number', () => {
  const afterRound = (position?: number) => {
    const ledger = new RowLedger();
    const rows = ['e1', 'e2'].map((ref) => ({ cells: ['Nail'], refs: [ref] }));
    ledger.see({ columns: ['Name'], rows, position: position && 1 }, 'start');
    for (const row of ledger.waiting) row.state = 'done';
    ledger.see({ columns: ['Name'], rows, position: position && 2 }, 'page');
    Object.assign(ledger.next ?? {}, { state: 'current', isOutdated: true });
    return ledger.see({ columns: ['Name'], rows, position }, 'round')?.kind ?? ledger.page;
  };
  expect([afterRound(), afterRound(1), afterRound(2)]).toEqual(['page', 0, 1]);
});

test('rows with a link or a code of their own need no question', () => {
  const isPlain = ({ names, reaction }: World) =>
    ['codes', 'links'].includes(names) && reaction !== 'copied' && reaction !== 'renamed';
  const property = fc.property(worlds.filter(isPlain), (world) => play(world).asked === undefined);
  fc.assert(property, { seed: 18, numRuns: 300 });
});
