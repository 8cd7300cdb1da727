import { expect, test } from 'vitest';
import { Ledger, textOf } from '../../scripts/soak/desk.mjs';
import { FAULTS } from '../../scripts/soak/faults.mjs';
import { soak } from '../../scripts/soak/soak.mjs';

test('the ledger catches a wrong, a repeated and a missing action', () => {
  const ledger = new Ledger();
  const [twice, missing, cut] = ['a', 'b', 'c'].map((ticket) => ({ ticket, size: 'Small', rush: true, item: 'Drum' }));
  ledger.note(twice, true);
  ledger.note(missing, true);
  ledger.note(cut, false);
  const found = ledger.discrepancies([textOf(twice), textOf(twice), textOf({ ...cut, item: 'Flute' })]);
  expect(found.map((line) => line.split(':')[0])).toEqual(['repeated action', 'wrong action', 'false success']);
});

test.skipIf(process.platform === 'win32')(
  'a short soak survives each kind of fault',
  { timeout: 900_000 },
  async () => {
    const result = await soak({ ops: 300, faults: FAULTS.length, seed: 1 });
    expect(result.problems).toEqual([]);
    expect(result.ops).toBeGreaterThanOrEqual(300);
    expect(result.macros).toBeGreaterThan(0);
  },
);
