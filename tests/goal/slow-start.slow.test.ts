import { expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal, site } = await useProduct();

test('a step waits for an app that reports its progress for longer than a still page gets', async () => {
  const url = `<p>Loading…</p><p id="part">0 of 12</p><script>
    let loaded = 0;
    const timer = setInterval(() => {
      part.textContent = ++loaded + ' of 12';
      if (loaded < 12) return;
      clearInterval(timer);
      document.body.innerHTML = '<button onclick="report(1)">Save</button>';
    }, 1100);
  </script>`;
  expect((await goal({ url, steps: ['click Save'] })).status).toBe('done');
  expect(site.reports()).toEqual(['1']);
});
