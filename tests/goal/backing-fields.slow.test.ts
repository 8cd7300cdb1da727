import { expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal, site } = await useProduct();
const outcome = async (url, steps) => [(await goal({ url, steps })).status, site.reports()];
const STOPPED = ['failed: not_applied', []];

const BACKING = `<input id="store" aria-label="Topics" tabindex="-1" value="oak" style="position: absolute; left: -999em">
  <button onclick="report(store.value)">Save</button>`;
const tags = (most) => `<div><span id="chips">oak</span><div id="entry" contenteditable></div></div>${BACKING}<script>
  const list = ['oak'];
  entry.onblur = () => {
    if (entry.textContent && list.length < ${most}) list.push(entry.textContent);
    entry.textContent = '';
    chips.textContent = store.value = list.join(' ');
  };
  entry.onkeydown = (event) => { if (event.key === 'Enter') { event.preventDefault(); entry.onblur(); } };
</script>`;

test.each([[[]], [['press Enter']]])('text for a backing field goes to its widget, then %j', async (more) => {
  const steps = ['type elm into Topics', ...more, 'click Save'];
  expect(await outcome(tags(1), steps)).toEqual(STOPPED);
  expect(await outcome(tags(2), steps)).toEqual(['done', ['oak elm']]);
});

test('a field out of reach takes no text, and nor does its labelled neighbour', async () => {
  const url = `<label>Town <input oninput="report(value)"></label>${BACKING}`;
  expect(await outcome(url, ['type elm into Topics', 'click Save'])).toEqual(STOPPED);
});
