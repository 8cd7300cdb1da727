// Fields that are more than one input with text, on small pages. Each reports what its own script holds.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click, upload } from '../support/ops.js';

const { site, product, goal, open, attempt } = await useProduct();

const keep = (value: string) => `<p><button type="button" onclick="report(String(${value}))">Keep</button>`;

/** What the page reported at Keep, or `stopped` if the run ended before that. */
async function kept(url: string, ...steps: string[]): Promise<string> {
  const { status = '' } = await goal({ url, steps: [...steps, 'click Keep'] });
  return /^done/.test(status) || site.reports().length ? site.reports().join('|') : 'stopped';
}

describe('a calendar', () => {
  const READ_ONLY = '<label>Day <input id="day" readonly></label>';
  const calendar = (field: string, { closed = 0, locale = 'en-GB', arrows = ['‹', '›'] } = {}) => `${field}
    <div id="pop" hidden style="position: absolute; background: white">
      <button onclick="draw(-1)">${arrows[0]}</button> <b id="shown"></b> <button onclick="draw(1)">${arrows[1]}</button>
      <div id="days" style="display: grid; grid-template-columns: repeat(7, 30px); cursor: pointer"></div></div>
    <script>const month = new Date(2031, 2, 1);
      let picked = 'none';
      function draw(by) {
        month.setMonth(month.getMonth() + by);
        shown.textContent = month.toLocaleDateString('${locale}', { month: 'long', year: 'numeric' });
        days.replaceChildren(...Array.from({ length: 42 }, (_, at) => {
          const date = new Date(month.getFullYear(), month.getMonth(), at - 2);
          const cell = Object.assign(document.createElement('div'), { textContent: date.getDate() });
          cell.ariaDisabled = date.getDate() === ${closed};
          cell.onclick = () => {
            picked = date.toLocaleDateString('sv');
            day[day.matches('input') ? 'value' : 'textContent'] = date.toLocaleDateString('${locale}');
            pop.hidden = true;
          };
          return cell;
        }));
      }
      draw(0);
      day.addEventListener(day.matches('input:read-write') ? 'focus' : 'click', () => (pop.hidden = false));</script>
    ${keep('[picked, pop.hidden]')}`;

  test.each([
    ['a read-only input, months on', calendar(READ_ONLY), '2031-05-17'],
    ['a day that the next month also shows, a year back', calendar(READ_ONLY), '2030-02-02'],
    ['a page in German', calendar(READ_ONLY, { locale: 'de', arrows: ['Zurück', 'Weiter'] }), '2031-05-30'],
    ['a button with a label', calendar('<label for="day">Day</label> <button id="day">Pick</button>'), '2031-04-03'],
    ['a read-only combobox', calendar('<input id="day" aria-label="Day" role="combobox" readonly>'), '2031-04-03'],
    [
      'an input that holds typed text without reading it',
      calendar('<label>Day <input id="day"></label>'),
      '2031-06-04',
    ],
  ])('sets %s, and closes', async (_, page, day) => {
    expect(await kept(page, `set Day to ${day}`)).toBe(`${day},true`);
  });

  test.each([
    ['a day that is not on offer', calendar(READ_ONLY, { closed: 17 })],
    ['a read-only field with no calendar', READ_ONLY + keep('day.value')],
    [
      'a field that ends with another day',
      `${calendar(READ_ONLY)}<script>days.onclick = () => (day.value = '18/05/2031')</script>`,
    ],
  ])('stops at %s', async (_, page) => {
    expect(await kept(page, 'set Day to 2031-05-17')).toBe('stopped');
  });
});

describe('a date in segments', () => {
  const typed = (...parts: string[]) => `<span id="name">Event</span> <div role="group" aria-labelledby="name">
    ${parts.map((part) => `<span role="spinbutton" tabindex="0" aria-label="${part}">--</span>`).join(' ')}</div>
    <script>const parts = [...document.querySelectorAll('[role=spinbutton]')];
      parts.forEach((part, at) => {
        let keys = '';
        part.onfocus = () => (keys = '');
        part.onkeyup = () => keys.length === (part.ariaLabel === 'year' ? 4 : 2) && parts[at + 1]?.focus();
        part.onkeydown = ({ key }) => key.length === 1 && (part.textContent = /\\d/.test(key) ? (keys += key) : key + 'M');
      });</script>${keep('parts.map((part) => part.textContent)')}`;

  test.each([
    [['month', 'day', 'year'], '2027-03-15', '03,15,2027'],
    [['day', 'month', 'year'], '04/03/2027', '04,03,2027'],
    [['hour', 'minute', 'AM/PM'], '0:05', '12,05,AM'],
    [['month', 'day', 'year'], '2027-02-30', 'stopped'],
    [['month', 'day', 'year', 'hour', 'minute'], '2027-03-15', 'stopped'],
  ])('%j takes %s as %s', async (parts, value, held) => {
    expect(await kept(typed(...parts), `set Event to ${value}`)).toBe(held);
  });

  test('is set in inputs and a list, each of which also takes its own value', async () => {
    const page = `<fieldset><legend>Born</legend><label>Day <input id="d" size="2"></label>
      <label>Month <select id="m"><option><option>January<option>February</select></label>
      <label>Year <input id="y" size="4"></label></fieldset>${keep('[d.value, m.value, y.value]')}`;
    expect(await kept(page, 'set Born to 9 February 1984', 'set Year to 1985')).toBe('09,February,1985');
  });

  test('is spun where it takes no digits', async () => {
    const spin = (name: string, now: number) =>
      `<span role="spinbutton" tabindex="0" aria-label="${name}" aria-valuenow="${now}">${now}</span>`;
    const page = `<div role="group" aria-label="Event">${spin('Day', 1)} ${spin('Month', 6)} ${spin('Year', 2030)}</div>
      <script>onkeydown = ({ key, target }) =>
        (target.textContent = target.ariaValueNow = +target.ariaValueNow + ({ ArrowUp: 1, ArrowDown: -1 }[key] ?? 0))</script>
      ${keep("document.querySelector('div').innerText")}`;
    expect(await kept(page, 'set Event to 2027-03-15')).toBe('15 3 2027');
  });
});

test('a range goes into the two inputs of its group', async () => {
  const page = `<fieldset><legend>Stay</legend><label>From <input id="a" type="date"></label>
    <label>To <input id="b" type="date"></label></fieldset>${keep('[a.value, b.value]')}`;
  expect(await kept(page, 'set Stay to 2027-03-01 to 10 March 2027')).toBe('2027-03-01,2027-03-10');
});

describe('a rating', () => {
  const row = (star: string, light: string, held = 0) => `<div><span>Rating</span>
    <div id="row" style="display: flex; cursor: pointer">${star.repeat(5)}</div></div>
    <script>let rating = ${held};
      const stars = [...row.children];
      const draw = () => stars.forEach((star, at) => { const isLit = at < rating; ${light} });
      stars.forEach((star, at) => (star.onclick = () => draw((rating = rating === at + 1 ? 0 : at + 1))));
      draw()</script>${keep('rating')}`;
  const RADIOS = ['<div role="radio" aria-label="star">★</div>', 'star.ariaChecked = isLit'] as const;

  test.each([
    ['radios that share a name', row(...RADIOS), '4', '4'],
    ['a star that is chosen already, and a press would clear', row(...RADIOS, 4), '4 stars', '4'],
    ['glyphs with no role', row('<span>☆</span>', "star.textContent = isLit ? '★' : '☆'"), '5', '5'],
    [
      'buttons that change colour',
      row('<button>★</button>', "star.style.color = isLit ? 'gold' : 'grey'", 5),
      '1',
      '1',
    ],
    ['more than there are', row(...RADIOS), '7', 'stopped'],
  ])('of %s', async (_, page, value, held) => {
    expect(await kept(page, `set Rating to ${value}`)).toBe(held);
  });
});

describe('a spin button', () => {
  const SEA = `<div id="sea" role="spinbutton" tabindex="0" aria-label="Sea" aria-valuenow="2" aria-valuetext="rough">rough</div>
    <script>sea.onkeydown = ({ key }) => {
      if (key === 'ArrowRight') document.querySelector('button').focus();
      sea.ariaValueNow = Math.max(0, Math.min(3, +sea.ariaValueNow + ({ ArrowUp: 1, ArrowDown: -1 }[key] ?? 0)));
      sea.textContent = sea.ariaValueText = ['calm', 'choppy', 'rough', 'wild'][sea.ariaValueNow];
    }</script>${keep('sea.textContent')}`;

  test.each([
    ['3', 'wild'],
    ['Choppy', 'choppy'],
  ])('in a toolbar takes %s', async (value, held) => {
    expect(await kept(SEA, `set Sea to ${value}`)).toBe(held);
  });

  test('that lacks the words is put back', async () => {
    expect(await kept(SEA, 'set Sea to frozen')).toBe('stopped');
    await attempt(click('Keep'));
    expect(site.reports()).toEqual(['rough']);
  });
});

test.each([
  ['its page’s language', 'lang="de"', ''],
  ['what it makes of a point', '', 'onblur="this.value = parse(this.value).toLocaleString(\'de\')"'],
])('a number gets the decimal comma that a field wants, as told by %s', async (_, language, script) => {
  const page = `<form ${language}><label>Price <input id="price" inputmode="decimal" ${script}></label></form>
    <script>const parse = (text) => +text.replaceAll('.', '').replace(',', '.')</script>${keep('parse(price.value)')}`;
  expect(await kept(page, 'set Price to 1234.5')).toBe('1234.5');
});

describe('an editor with an EditContext', () => {
  const editor = (style: string) => `<div style="position: relative; width: 300px; height: 80px">
    <div id="host" role="textbox" tabindex="0" aria-label="Program" aria-autocomplete="both" style="position: absolute; ${style}"></div>
    <div id="view" style="position: absolute; inset: 0; background: white">old words</div></div>
    <script>const model = (host.editContext = new EditContext({ text: view.textContent }));
      model.ontextupdate = () => (view.textContent = model.text);
      host.onkeydown = ({ key }) => key.toLowerCase() === 'a' && model.updateSelection(0, model.text.length)</script>
    ${keep('model.text')}`;

  test.each([
    ['under its drawn text', 'width: 200px; height: 16px'],
    ['with no width', 'width: 0; height: 16px; overflow: scroll'],
  ])('takes text %s', async (_, style) => {
    expect(await kept(editor(style), 'set Program to new words')).toBe('new words');
  });
});

test('a file picker that has no input is refused, and upload is not advised', async () => {
  writeFileSync(join(product.cwd, 'pattern.txt'), 'herringbone');
  await open('<button onclick="showOpenFilePicker().catch(() => {})">Open</button>');
  expect((await attempt(click('Open'))).text).not.toContain('use upload');
  expect((await attempt(upload('Open', 'pattern.txt'))).text).toContain('only a person can answer');
});
