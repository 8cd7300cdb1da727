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

test('“the editor” is one that loads after its page, and not the text area that was there first', async () => {
  // The interval has no cause in an action, so nothing but the step itself waits for it.
  const url = `<div id="draft" style="height: 200px"></div><textarea id="why" placeholder="Describe the change"></textarea>
    <button onclick="isOpen = true">Open</button>
    <button onclick="report(draft.innerText + '|' + why.value)">Save</button>
    <script>
      let isOpen = false;
      let ticks = 0;
      setInterval(() => { if (isOpen && ++ticks === 6) draft.contentEditable = true; }, 100);
    </script>`;
  expect((await goal({ url, steps: ['click Open', 'type hello into the editor', 'click Save'] })).status).toBe('done');
  expect(site.reports()).toEqual(['hello|']);
});
