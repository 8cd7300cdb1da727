// Changes that are easy to miss, so that a reply would wrongly say that nothing happened.
import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click, toggle } from '../support/ops.js';

const { site, open, act, check } = await useProduct();

describe('a delta shows', () => {
  test('the tab or page that a class or aria-current marks', async () => {
    const page = await open(`<style>li { display: inline-block; cursor: pointer }</style>
      <ul onclick="for (const tab of this.children) tab.className = tab === event.target ? 'tab active' : 'tab'"><li class="tab active">Overview<li class="tab">Specs</ul>
      <button class="text-current inactive" onclick="this.ariaCurrent = 'page'">Page 2</button>`);
    expect(page.rows.map(({ flags }) => flags)).toEqual(['✓', '', '']);
    const reply = await act(click('Specs'), click('Page 2'));
    expect(reply.rows.map(({ flags, name }) => flags + name)).toEqual(['Overview', '✓Specs', '✓Page 2']);
  });

  test.each([
    ['a sort order', `this.parentNode.ariaSort = 'descending'`, 'btn Go ▸ descending'],
    ['a progress bar', `byId('bar').value++`, '+ text: [progress 2/5]'],
    ['another picture', `byId('photo').alt = 'Harbour'`, '+ text: [Harbour]'],
    ['the title', `document.title = '(1) Inbox'`, 'title changed'],
    ['a change of look alone', `document.body.className = 'dark'`, 'only styles or images changed'],
    [
      'a message that has gone again',
      `byId('note').textContent = 'Could not save'; setTimeout(() => (byId('note').textContent = ''), 950)`,
      'shown briefly: Could not save',
    ],
  ])('%s', async (_, script, shown) => {
    await open(`<table><tr><th><button onclick="${script}">Go</button></table>
      <progress id="bar" value="1" max="5"></progress><img id="photo" alt="Beach" width="40" height="40"><p id="note"></p>`);
    expect((await act(click('Go'))).text).toContain(shown);
  });

  test('the hidden field that kept a form from being sent', async () => {
    await open(
      `<form action="/report"><select required hidden aria-label="Size"><option value="">-</select><button>Send</button></form>`,
    );
    expect((await act(click('Send'))).text).toMatch(/Size \(a hidden field\): .*select/);
    expect(site.reports()).toEqual([]);
  });

  test('the state of a hidden checkbox that a box with no label draws', async () => {
    await open(`<div onclick="report((this.firstChild.checked ^= 1))"><input type="checkbox" hidden>Gift wrap</div>`);
    expect((await act(toggle('Gift wrap', true), toggle('Gift wrap', true))).row('Gift wrap').flags).toBe('✓');
    expect(site.reports()).toEqual(['1']);
  });

  test('the new order after a sort', async () => {
    await open(
      `<button onclick="byId('names').append(byId('names').firstChild)">Sort</button><ul id="names"><li>Zoe</li><li>Ana</li></ul>`,
    );
    expect((await act(click('Sort'))).field('text now')).toBe('Ana | Zoe');
  });

  test('that a field past the cap was changed', async () => {
    await open(
      `<button onclick="document.querySelectorAll('input')[380].click()">Tick</button>${'<p><input type="checkbox"></p>'.repeat(400)}`,
    );
    expect((await act(click('Tick'))).text).toContain('1 more changed out of sight');
  });

  test('no change after a press whose effect on the look is undone', async () => {
    await open(`<button autofocus onmousedown="this.className = 'down'" onmouseup="this.className = ''">Go</button>`);
    await act(click('Go'));
    expect((await act(click('Go'))).text).toContain('= no change');
  });
});

test('a picture is part of the text, and does not split a phrase', async () => {
  await open(
    `<table><tr><td>Build 41<td><svg role="img" aria-label="Passed" width="9" height="9"></svg><td>today</table>`,
  );
  const reply = await check(
    { type: 'text_contains', text: 'Passed' },
    { type: 'text_contains', text: 'Build 41 today' },
  );
  expect(reply.text).toMatch(/^PASS/);
});
