import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click, keys, type } from '../support/ops.js';

const { site, open, act, attempt } = await useProduct();

/** A page whose Save button reports `expression`; the field's id is `f`. */
const form = (html: string, expression = 'f.value') =>
  `${html}<button id="save">Save</button><script>pressed(byId('save'), () => ${expression})</script>`;
const FIELD = '<input id="f" aria-label="Field" value="old">';

async function saved(html: string, text: string, more = {}): Promise<string> {
  await open(html);
  await act(type('Field', text, more), click('Save'));
  return site.reports().join('\n');
}

describe('text fields', () => {
  test('each get their own text, in place of what was there', async () => {
    await open(
      form(
        '<input id="f" type="email" aria-label="Email" value="a@b.test"><input id="p" type="password" aria-label="Password" value="x">',
        '[f.value, p.value]',
      ),
    );
    await act(type('Email', 'kim@example.test'), type('Password', 'tern-42'), click('Save'));
    expect(site.reports()).toEqual(['kim@example.test,tern-42']);
  });

  test.each(['text', 'email'])('of type %s are appended to, or emptied', async (kind) => {
    await open(form(`<input id="f" type="${kind}" aria-label="Field" value="old">`));
    await act(type('Field', 'er', { clear: false }), click('Save'), type('Field', ''), click('Save'));
    expect(site.reports()).toEqual(['older', '']);
  });

  test.each([false, true])('keep any script and spacing (slow: %s)', async (slow) => {
    const text = ' 大阪市 1-2 Ünï ß مرحبا नमस्ते 👨‍👩‍👧 "q" \\n {{x}} $& ';
    expect(await saved(form(FIELD), text, { slow })).toBe(text);
  });

  test('take long text with line breaks and tabs at once', async () => {
    const text = 'A line of a letter,\twith a tab.\n'.repeat(600);
    expect(await saved(form('<textarea id="f" aria-label="Field"></textarea>'), text)).toBe(text);
  });

  test('take Windows line endings as line breaks', async () => {
    expect(await saved(form('<textarea id="f" aria-label="Field"></textarea>'), 'a\r\nb')).toBe('a\nb');
  });

  test('do not send a message at a line break in the text', async () => {
    const html = `<textarea id="f" aria-label="Field" onkeydown="if (event.key === 'Enter' && !event.shiftKey) { report('sent'); return false }"></textarea>`;
    expect(await saved(form(html), 'one\ntwo', { slow: true })).toBe('one\ntwo');
  });

  test('are submitted with Enter', async () => {
    await open('<form action="/report"><input name="value" aria-label="Field"></form>');
    expect((await act(type('Field', 'tin & lead', { submit: true }))).text).toContain('Received');
    expect(site.reports()).toEqual(['tin & lead']);
  });

  test('that search on keyup hear the text', async () => {
    await open(
      `<input aria-label="Field" onkeyup="byId('out').textContent = 'Showing ' + this.value"><p id="out"></p>`,
    );
    expect((await act(type('Field', 'elm'))).text).toContain('Showing elm');
  });

  test('that commit on change do so before the next click', async () => {
    expect(
      await saved(form('<input aria-label="Field" onchange="window.kept = this.value">', 'window.kept'), 'new'),
    ).toBe('new');
  });

  test('that unlock on focus are typed into', async () => {
    expect(await saved(form('<input id="f" aria-label="Field" readonly onfocus="this.readOnly = false">'), 'kim')).toBe(
      'kim',
    );
  });

  test('that are replaced at each render keep the text', async () => {
    const html = `<div id="box">${FIELD}</div><script>byId('box').oninput = ({ target }) => {
      const copy = target.cloneNode(); target.replaceWith(copy); copy.focus(); copy.setSelectionRange(99, 99) }</script>`;
    expect(await saved(form(html, `byId('f').value`), 'fresh')).toBe('fresh');
  });

  test('under a floating label are typed into', async () => {
    const html =
      '<div style="position: relative"><input id="f" aria-label="Field"><span style="position: absolute; inset: 0" onclick="f.focus()">Field</span></div>';
    await open(form(html));
    await act(type('Field', 'kim', { role: 'textbox' }), click('Save'));
    expect(site.reports()).toEqual(['kim']);
  });
});

describe('fields that reformat', () => {
  test.each([
    [
      'groups a card number',
      `this.value = this.value.replace(/\\D/g, '').replace(/(.{4})(?=.)/g, '$1 ')`,
      '4242424242424242',
      '4242 4242 4242 4242',
    ],
    ['upper-cases', 'this.value = this.value.toUpperCase()', 'sw1a 1aa', 'SW1A 1AA'],
    [
      'adds separators',
      `this.value = '$' + Number(this.value.replace(/\\D/g, '')).toLocaleString('en')`,
      '1250000',
      '$1,250,000',
    ],
    ['drops separators', `this.value = this.value.replace(/\\D/g, '')`, '555-0142', '5550142'],
  ])('one that %s is a success, with its final value shown', async (_, handler, text, value) => {
    await open(`<input aria-label="Field" oninput="${handler}">`);
    expect((await act(type('Field', text))).row('Field').value).toBe(value);
  });

  test('a mask that takes only key presses is typed key by key', async () => {
    const html = `<input id="f" aria-label="Field"><script>let digits = '';
      const draw = () => (f.value = digits.replace(/(..)(?=.)/, '$1/'));
      f.onkeydown = (event) => { if (/^\\d$/.test(event.key)) { digits += event.key; draw(); return false } };
      f.oninput = draw</script>`;
    expect(await saved(form(html), '0931')).toBe('09/31');
  });

  test('code boxes that move on at keyup, with no maxlength, take the whole code', async () => {
    const boxes = [1, 2, 3, 4].map((n) => `<input aria-label="${n === 1 ? 'Field' : `Box ${n}`}" size="1">`).join('');
    const html = `<div id="f" oninput="event.target.value = event.target.value.slice(-1)"
      onkeyup="if (event.target.value) event.target.nextElementSibling?.focus()">${boxes}</div>`;
    expect(await saved(form(html, '[...f.children].map((box) => box.value)'), '7305')).toBe('7,3,0,5');
  });

  test('code boxes that submit themselves at the last digit are a success', async () => {
    await open(`<div id="f">${[1, 2, 3, 4].map((n) => `<input aria-label="Digit ${n}" maxlength="1">`).join('')}</div><script>
      f.oninput = ({ target }) => {
        if (target.nextElementSibling) return target.nextElementSibling.focus();
        report([...f.children].map((box) => box.value));
        f.textContent = 'Verified';
      }</script>`);
    await act(type('Digit 1', '7305'));
    expect(site.reports()).toEqual(['7,3,0,5']);
  });
});

describe('values that do not stick', () => {
  test.each([
    ['cut by maxlength', 'maxlength="4"', 'abcdefg'],
    ['stripped of other scripts', `oninput="this.value = this.value.replace(/[^ -~]/g, '')"`, '東京 3-5'],
    ['put back at the next render', `value="old" oninput="requestAnimationFrame(() => (this.value = 'old'))"`, 'new'],
    ['put back by the server', `value="old" oninput="fetch('/slow?ms=150').then(() => (this.value = 'old'))"`, 'new'],
    ['stripped of a decimal point', `oninput="this.value = this.value.replace('.', '')"`, '12.50'],
    ['stripped of a minus sign', `oninput="this.value = this.value.replace('-', '')"`, '-40'],
    ['clamped', `oninput="this.value = Math.min(this.value, 10)"`, '100'],
  ])('are not_applied when %s', async (_, attributes, text) => {
    await open(`<input aria-label="Field" ${attributes}>`);
    expect((await attempt(type('Field', text))).codes).toEqual(['not_applied']);
  });

  test('never land in a field that steals the focus', async () => {
    await open(
      `<input aria-label="Field" onfocus="byId('chat').focus()"><input id="chat" aria-label="Chat" oninput="report(this.value)">`,
    );
    expect((await attempt(type('Field', 'private'))).isError).toBe(true);
    expect(site.reports()).toEqual([]);
  });

  test.each([
    ['cuts the typing short', `alert('Check the code')`],
    ['follows the loss of the focus', `byId('next').focus(); setTimeout(() => alert('Check the code'), 400)`],
  ])('are no success when a dialog %s', async (_, script) => {
    await open(
      `<input id="next" aria-label="Next"><input aria-label="Code" oninput="if (value.length === 2) { ${script} }">`,
    );
    expect((await attempt(type('Code', 'abc', { slow: true }))).codes[0]).toBeOneOf(['not_applied', 'dialog_open']);
  });

  test('are not submitted', async () => {
    await open(`<form onsubmit="report('sent'); return false"><input aria-label="Field" maxlength="2"></form>`);
    expect((await attempt(type('Field', 'abc', { submit: true }))).codes).toEqual(['not_applied']);
    expect(site.reports()).toEqual([]);
  });
});

describe('dates, numbers and sliders', () => {
  test.each([
    ['time', '14:05'],
    ['datetime-local', '2031-03-09T14:05'],
    ['month', '2031-03'],
    ['week', '2031-W10'],
    ['color', '#336699'],
    ['number', '-12.5'],
  ])('a %s input takes %s, and the page hears of it', async (kind, value) => {
    const html = `<input type="${kind}" step="any" aria-label="Field" oninput="window.heard = this.value">`;
    expect(await saved(form(html, 'window.heard'), value)).toBe(value);
  });

  test.each([
    ['date', 'Monday, the 3rd of March 2031', '2031-03-03'],
    ['date', 'Sept. 9, 2031', '2031-09-09'],
    ['month', 'May 2031', '2031-05'],
    ['time', '12:30 a.m.', '00:30'],
    ['datetime-local', '9 Mar 2031 at 2pm', '2031-03-09T14:00'],
  ])('a %s input takes "%s" as %s', async (kind, text, value) => {
    expect(await saved(form(`<input id="f" type="${kind}" aria-label="Field">`), text)).toBe(value);
  });

  test.each([
    ['date', '2030-01-01', '31 April 2031'],
    ['date', '2030-01-01', '2031-02-30'],
    ['date', '2030-01-01', '03/04/2031'],
    ['number', '5', 'many'],
    ['range', '50', '400'],
  ])('a %s input holding %s refuses %s and keeps its value', async (kind, value, text) => {
    await open(form(`<input id="f" type="${kind}" aria-label="Field" value="${value}">`));
    expect((await attempt(type('Field', text))).isError).toBe(true);
    await act(click('Save'));
    expect(site.reports()).toEqual([value]);
  });

  test('an ARIA slider is moved to a value', async () => {
    const html = `<div id="f" role="slider" tabindex="0" aria-label="Field" aria-valuemin="0" aria-valuemax="100" aria-valuenow="20" style="width: 20px; height: 20px"
      onkeydown="this.ariaValueNow -= { ArrowLeft: 5, ArrowDown: 5, ArrowRight: -5, ArrowUp: -5 }[event.key] ?? 0"></div>`;
    expect(await saved(form(html, 'f.ariaValueNow'), '65')).toBe('65');
  });
});

describe('editors', () => {
  test('one that keeps its own model through beforeinput is replaced, once', async () => {
    const html = `<div id="f" contenteditable aria-label="Field"><p>Old <b>draft</b></p></div><script>let model = 'Old draft';
      f.addEventListener('beforeinput', (event) => {
        event.preventDefault();
        model = (getSelection().isCollapsed ? model : '') + (event.data ?? '');
        queueMicrotask(() => { f.firstChild.textContent = model; getSelection().collapse(f.firstChild, f.firstChild.childNodes.length) });
      })</script>`;
    expect(await saved(form(html, 'model'), 'New words')).toBe('New words');
  });

  test('paragraphs are kept', async () => {
    const html = '<div id="f" contenteditable aria-label="Field"><p>One</p><p>Two</p></div>';
    expect(await saved(form(html, 'f.innerText.trim().split(/\\n+/)'), 'Dear Kim,\nThanks.')).toBe('Dear Kim,,Thanks.');
  });

  test('one that is a whole frame in design mode is typed into', async () => {
    const page = await open(
      form(
        `<iframe title="Body" srcdoc="<p>Old</p>" onload="this.contentDocument.designMode = 'on'"></iframe>`,
        'frames[0].document.body.innerText.trim()',
      ),
    );
    const [editor] = page.rows.filter((row) => row.flags.includes('*'));
    await act(type(editor.ref, 'Framed words'), click('Save'));
    expect(site.reports()).toEqual(['Framed words']);
  });
});

describe('keys', () => {
  test.each(['Control+A', 'Meta+A'])('%s selects all, on any platform', async (shortcut) => {
    await open(form(FIELD));
    await act(click('Field'), keys(shortcut, 'x'), click('Save'));
    expect(site.reports()).toEqual(['x']);
  });

  test('edit, move the focus and press', async () => {
    await open(form(FIELD));
    await act(click('Field'), keys('End', 'Backspace', 'ArrowLeft', '.', '+', 'é', 'Shift+a', 'Tab', 'Space'));
    expect(site.reports()).toEqual(['o.+éAl']);
  });

  test('carry the key, code and keyCode of a real keyboard', async () => {
    await open(
      '<body onkeydown="if (event.keyCode > 18) report([event.key, event.code, event.keyCode, event.altKey])"><p>Keys</p>',
    );
    await act(keys('.', '?', 'esc', 'F2', 'Alt+k'));
    expect(site.reports()).toEqual([
      '.,Period,190,false',
      '?,Slash,191,false',
      'Escape,Escape,27,false',
      'F2,F2,113,false',
      'k,KeyK,75,true',
    ]);
  });

  test('go to the focused field in a cross-site frame', async () => {
    const inner = site.page('<input aria-label="Field" onkeydown="report(event.key)">', { origin: site.other });
    await open(`<iframe src="${inner}"></iframe>`);
    await act(click('Field'), { op: 'keys', key: 'Enter' });
    expect(site.reports()).toEqual(['Enter']);
  });

  test('an unknown name is refused before any key is sent', async () => {
    await open('<body onkeydown="report(event.key)"><p>Keys</p>');
    expect((await attempt(keys('a', 'Entre'))).text).toContain('invalid_request');
    expect(site.reports()).toEqual([]);
  });
});
