import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { choose, done, operation, pick, startJevDouble } from '../../scripts/lib/jev-double.mjs';
import { useProduct } from '../support/harness.js';

const jev = await startJevDouble();
const { goal, site } = await useProduct({ env: jev.env });
beforeEach(() => jev.reset());
afterAll(() => jev.close());

describe('a model that is sure of "done" once it has typed', () => {
  const FORM = `<form onsubmit="event.preventDefault(); report(price.value)">
    <label>Price <input id="price" value="9.99"></label><button>Save</button></form>`;
  const CHANGE = 'Dune should cost $12.99';

  beforeEach(() => {
    jev.script(pick('Price', { op: 'TYPE' }));
    jev.always([choose(/^text/, '"12.99"'), done(1)]);
  });

  test.each([
    [1, ['12.99']],
    [2, []],
  ])('leaves it to the caller to send the form or not: choice %d', async (choice, saved) => {
    const paused = await goal({ url: FORM, goal: CHANGE });
    expect([paused.status, site.reports()]).toEqual(['needs_decision', []]);
    expect(paused.text).toMatch(/"Price" was edited, and its form is not sent yet.*Save.*leave it unsent/s);
    const reply = await goal({ resume: paused.field('resume'), choice });
    expect([reply.status, site.reports()]).toEqual(['done', saved]);
  });

  test('is asked again, and may then send the form', async () => {
    jev.always((body) =>
      body.state.note ? pick('Save', { op: 'CLICK' })(body) : { ...choose(/^text/, '"12.99"')(body), ...done()(body) },
    );
    expect([(await goal({ url: FORM, goal: CHANGE })).status, site.reports()]).toEqual(['done', ['12.99']]);
  });

  test('ends a goal that only fills the field, and says that nothing was sent', async () => {
    const reply = await goal({ url: FORM, goal: 'Dune should cost $12.99, but do not save it' });
    expect([reply.status, site.reports()]).toEqual(['done', []]);
    expect(reply.text).toContain('its form is not sent yet');
  });

  test.each([
    ['a write', `fetch('/prices', { method: 'PUT', body: this.value })`, ''],
    ['its words', `note.textContent = 'All changes saved'`, '<button>Save</button>'],
    ['having nothing to press', `localStorage.price = this.value`, '<label>Stock <input></label>'],
  ])('ends the goal in an app that saves by itself, as told by %s', async (_, script, rest) => {
    site.route('/prices', (_, response) => response.end('{}'));
    const url = `<form><label>Price <input oninput="${script}"></label>${rest}</form><p id="note"></p>`;
    const reply = await goal({ url, goal: CHANGE });
    expect([reply.status, reply.text.includes('not sent')]).toEqual(['done', false]);
  });
});

test('a row keeps the words of its links, in the text and in its options', async () => {
  const row = (title, author, price) =>
    `<tr><td><a href="/${title}">${title}</a><td><a href="/${author}">${author}</a><td>${price}<td><button>Buy</button>`;
  jev.always(done());
  await goal({
    url: `<table>${row('Dune', 'Herbert', '$9')}${row('Emma', 'Austen', '$7')}${row('Kim', 'Kipling', '$8')}</table>`,
    goal: 'I want the one by Austen',
  });
  const { state, questions } = jev.requests[0].body;
  expect(state.page.text).toContain('Emma | Austen | $7');
  const options = Object.values(questions.click_target.criteria);
  expect(options).toContain('link "Emma" with "Austen" "$7"');
  expect(options).toContainEqual(expect.stringMatching(/^button "Buy" in "Emma.*Austen.*\$7/));
});

test('a model that would scroll through 400 links is shown them all at once', async () => {
  const names = Array.from({ length: 400 }, (_, index) => (index === 390 ? 'Okapi' : `Specimen ${index}`));
  const url = names.map((name) => `<p><a href="#${name}" onclick="report('${name}')">${name}</a>`).join('');
  jev.always((body) =>
    site.reports().length ? done()(body) : { ...choose(/click/, 'Okapi')(body), ...operation('SCROLL_DOWN')() },
  );
  const reply = await goal({ url, goal: 'I am after the forest giraffe' });
  expect([reply.status, reply.field('steps'), site.reports()]).toEqual(['done', '1', ['Okapi']]);
  expect(jev.requests.reduce((sum, { tokens }) => sum + tokens, 0)).toBeLessThan(12_000);
});

describe('a control that is parked off the page', () => {
  const rows = (style) =>
    `<style>.actions { position: relative; left: -9999em } ${style}</style><table>${['Dune', 'Emma']
      .map(
        (name) =>
          `<tr><td>${name}<div class="actions"><button onclick="report('${name}')">Pin</button></div></td></tr>`,
      )
      .join('')}</table>`;

  test('is pressed once a hover over its row has brought it back', async () => {
    jev.script(pick(['Pin', 'Emma'], { op: 'CLICK' }));
    jev.always(done());
    const reply = await goal({ url: rows('tr:hover .actions { position: static }'), goal: 'Keep Emma on top' });
    expect([reply.status, site.reports()]).toEqual(['done', ['Emma']]);
  });

  test('is not pressed if no hover brings it back', async () => {
    const reply = await goal({ url: rows(''), steps: ['click Pin in the Emma row'] });
    expect([reply.status, site.reports()]).toEqual([expect.not.stringMatching(/^done/), []]);
  });
});

test('a wizard that a model leaves after Next is not done', async () => {
  const url = `<main id="screen"><label>Name <input></label><button onclick="second()">Next</button></main><script>
    const second = () => { document.querySelector('main').innerHTML = '<p>Check your entry</p><button>Back</button><button onclick="report(1)">Finish</button>' }
  </script>`;
  jev.always((body) => {
    const moves = [pick('Name', { op: 'TYPE' }), pick('Next', { op: 'CLICK' })];
    const move = body.questions.operation && (moves[body.state.history.length] ?? done());
    return { ...choose(/^text/, '"Ada"')(body), ...move?.(body) };
  });
  const paused = await goal({ url, goal: 'Enrol Ada' });
  expect([paused.status, site.reports()]).toEqual(['needs_decision', []]);
  const reply = await goal({ resume: paused.field('resume'), choice: 1 });
  expect([reply.status, site.reports()]).toEqual(['done', ['1']]);
});

test('a model’s sure "done" after its press was refused is left to the caller', async () => {
  // The cover comes up while the model answers, so the button is on offer and then cannot be pressed.
  const url = `<button onclick="report('archived')">Archive</button><div id="cover" hidden style="position:fixed;inset:0"></div>`;
  jev.script(async (body) => {
    await site.signal();
    return pick('Archive', { op: 'CLICK' })(body);
  });
  jev.always(done(1));
  const reply = await goal({
    url: `${url}<script>onSignal(() => { cover.hidden = false })</script>`,
    goal: 'Put this note out of the way',
  });
  expect([reply.status, site.reports()]).toEqual(['needs_decision', []]);
  expect(reply.text).toMatch(/its last action was refused: .*cover/);
});
