import { expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal } = await useProduct();

const traceOf = ({ lines }) =>
  lines.flatMap((line) => /^ {2}\d+\. (.*) \(local/.exec(line)?.[1].replace(/ e\d+/, '') ?? []);

test('the trace names the row, the option that was chosen and the kind of click', async () => {
  const url = `<table><tr><td>Invoice 7<td><button>Open</button><td><input type="checkbox" aria-label="Paid"></table>
    <label>Airport <select><option><option>Zurich (ZRH)</select></label> <button>Notes</button>`;
  const steps = ['click Open', 'tick Paid', 'set Airport to Zurich', 'double-click Notes', 'right-click Notes'];
  expect(traceOf(await goal({ url, steps }))).toEqual([
    'CLICK Open @Invoice 7 → ok',
    'TOGGLE Paid @Invoice 7 → ok: on',
    'SELECT Airport → ok: "Zurich (ZRH)"',
    'CLICK Notes → ok: double click',
    'CLICK Notes → ok: right click',
  ]);
});
