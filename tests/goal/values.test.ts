import { expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { site, goal } = await useProduct();

const SAVE = '<button onclick="report(f.value)">Save</button>';
const CLAMPED = '<label>Seats <input id="f" onblur="value = Math.min(value, 9)"></label>';

test('a number is written as its field wants it', async () => {
  await goal({
    url: `<label>Fee <input id="f" type="number" step="any"></label>${SAVE}`,
    steps: ['set Fee to 12,50', 'click Save'],
  });
  expect(site.reports()).toEqual(['12.50']);
});

test('a value that its field clamps is not sent, and one that it keeps is', async () => {
  const { text } = await goal({ url: CLAMPED + SAVE, steps: ['set Seats to 40', 'click Save'] });
  expect(text).toContain('"Seats" holds "9"');
  await goal({ url: CLAMPED + SAVE, steps: ['set Seats to 4', 'click Save'] });
  expect(site.reports()).toEqual(['4']);
});

test('a value that a later field clears is put back', async () => {
  const url = `<label>Town <input id="f"></label><label>Region <select onchange="f.value = ''"><option>North<option>South</select></label>${SAVE}`;
  await goal({ url, steps: ['fill the form', 'click Save'], values: { Town: 'Hove', Region: 'South' } });
  expect(site.reports()).toEqual(['Hove']);
});

test('text with no field goes in at the caret', async () => {
  const url = `<textarea id="f" aria-label="List">oats\n</textarea>${SAVE}`;
  await goal({ url, steps: ['click List', 'press Ctrl+End', 'type "rye"', 'click Save'] });
  expect(site.reports()).toEqual(['oats\nrye']);
});

test('the mask is not typed as if it were the text', async () => {
  const { text } = await goal({
    url: `<label>Word <input id="f"></label>${SAVE}`,
    steps: ['set Word to •••', 'click Save'],
  });
  expect(text).toContain('is the mask');
  expect(site.reports()).toEqual([]);
});

test('an option is chosen once on a page that never stops redrawing', async () => {
  const url = `<label>Region <select onchange="report(value)"><option>North<option>South<option>West</select></label>
    <p id="clock"></p><script>
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => { clock.title = performance.now(); port2.postMessage(0); };
      port2.postMessage(0);
    </script>`;
  const reply = await goal({ url, steps: ['select West in Region'] });
  expect([reply.field('status'), site.reports()]).toEqual(['done', ['West']]);
});
