// A secret stays hidden in the shapes that fields, forms, pictures and macros give it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click } from '../support/ops.js';

const SECRETS = {
  IBAN: 'XX47123456780099887766',
  KEY: 'ABCD-9F8A-7B6C-5D4E',
  PW: 'tulip-café-93',
  A: 'key_9f8a7b6c5d4e3f2a',
  B: 'key_0011223344556677',
};
const { open, act, attempt, call, goal, product } = await useProduct({
  env: Object.fromEntries(
    Object.entries(SECRETS).flatMap(([name, text]) => [
      [`JEVMCP_SECRET_${name}`, text],
      [`JEVMCP_SECRET_${name}_DOMAINS`, '127.0.0.1'],
    ]),
  ),
});
const type = (target: string, text: string) => ({ op: 'type', target, text });
const table = async () => (await call('browser_observe', { mode: 'full' })).text;

it.each([
  ['groups', 'IBAN', `.replaceAll(' ', '').replace(/(....)/g, '$1 ').trim()`, '1234 5678'],
  ['joins', 'KEY', `.replaceAll('-', '')`, '9F8A7B6C'],
  ['cuts', 'IBAN', '.slice(0, 16)', '12345678'],
])('a field that %s a secret does not show it', async (_, name, change, shown) => {
  await open(
    `<label>Account <input size=40 oninput="value = value${change}"></label><input aria-label=Town value=Kendal>`,
  );
  const replies = (await attempt(type('Account', `{{secret:${name}}}`))).text + (await table());
  expect([replies.includes(shown), replies.includes('Kendal')]).toEqual([false, true]);
});

it('a Latin-1 form does not show it in the address', async () => {
  await open('<form action=/in accept-charset=iso-8859-1><input aria-label=Account name=x><button>Go</button></form>');
  const { text } = await act(type('Account', '{{secret:PW}}'), click('Go'));
  expect([text.includes('/in?x='), text.includes('tulip')]).toEqual([true, false]);
});

it('a screenshot is the same for two secrets, wherever they are drawn', async () => {
  const pictureOf = async (text: string) => {
    await open(`<style>body * { display: block; width: 300px; font-family: monospace } i::after { content: attr(title) }</style>
      <select><option>${text}</select><input placeholder=${text}><input type=button value=${text}><i title=${text}></i>
      <p aria-hidden=true style="width: 20px">${text}</p>`);
    const { text: reply } = await act({ op: 'screenshot', format: 'png' });
    return readFileSync(/\S+\.png/.exec(reply)?.[0] ?? '', 'base64');
  };
  const first = await pictureOf(SECRETS.A);
  expect([first === (await pictureOf(SECRETS.B)), first === (await pictureOf('key_shown_to_anyone_'))]).toEqual([
    true,
    false,
  ]);
});

it('a combobox that only turns autofill off is no password, but a password in clear is', async () => {
  await open(`<input aria-label=Priority autocomplete=new-password role=combobox value=Urgent>
    <input aria-label=Choice autocomplete=new-password value=walnut>`);
  const text = await table();
  expect([text.includes('Urgent'), text.includes('walnut')]).toEqual([true, false]);
});

it('a macro’s goal names the password’s value in place of its text', async () => {
  await goal({
    url: `<label>Password <input type=password></label><button onclick="this.after('Welcome')">Sign in</button>`,
    goal: 'Sign in with walnut-Gate-44',
    steps: ['type {{p}} into Password', 'click Sign in'],
    values: { p: 'walnut-Gate-44' },
    expect: 'Welcome',
    macro: 'club',
  });
  const file = readFileSync(join(product.stateDir, 'macros', 'club.json'), 'utf8');
  expect([JSON.parse(file).goal, file.includes('walnut')]).toEqual(['Sign in with {{p}}', false]);
});
