// The frame of every page, and the buttons that report being pressed.

const escapeHtml = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** Reports are synchronous, so that each is recorded before the call that caused it can return. */
const SCRIPT = `const byId = (id) => document.getElementById(id);
function post(path, text) {
  const request = new XMLHttpRequest();
  request.open('POST', path, false);
  request.send(text);
}
function report(effect) {
  post('effect', effect);
  byId('status').textContent = 'Updated';
}`;

const STYLE = `body { font: 15px sans-serif; margin: 16px }
td, th { padding: 4px 10px; text-align: start }
.line { display: flex; gap: 16px; margin: 6px 0; align-items: center }
.line > * { min-width: 110px }
.card { border: 1px solid #bbb; padding: 8px; margin: 8px 0 }
.field { margin: 0 0 22px }
.error { color: #c00 }`;

export function page({ title, body, script = '', lang = 'en' }) {
  const direction = ['ar', 'he'].includes(lang) ? 'rtl' : 'ltr';
  return `<!doctype html>
<html lang="${lang}" dir="${direction}"><meta charset="utf-8"><title>${title}</title>
<style>${STYLE}</style>
<script>${SCRIPT}</script>
<main><h1>${title}</h1>
${body}
<p id="status" role="status"></p></main>
<script>${script}</script>`;
}

const BUTTONS = [
  (label, on) => `<button type="button" ${on}>${label}</button>`,
  (label, on) => `<button type="button" ${on}><span aria-hidden="true">▸</span> <span>${label}</span></button>`,
  (label, on) => `<button type="button" aria-label="${label}" ${on}><svg width="12" height="12"></svg></button>`,
  (label, on) => `<input type="button" value="${label}" ${on}>`,
  (label, on) => `<span role="button" tabindex="0" ${on}>${label}</span>`,
  (label, on) => `<a href="#" role="button" ${on}>${label}</a>`,
];

/** Picks how a page draws its buttons. Gives a function of a label and the script that a click runs. */
export function buttonStyle(random) {
  const draw = random.pick(BUTTONS);
  return (label, script) => draw(label, `onclick="${escapeHtml(script)}; return false"`);
}

/** The script that reports `effect`. */
export const reporting = (effect) => `report(${JSON.stringify(effect)})`;
