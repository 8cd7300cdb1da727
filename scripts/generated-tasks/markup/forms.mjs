// Labelled fields, and the form that reports its app's state.
import { doable, either, mustStop } from '../oracle.mjs';
import { page } from './page.mjs';

/** Each takes the label, the field's id, and a function that draws the field with further attributes. */
const LABELLINGS = [
  (label, id, draw) => `<div class="field"><label for="${id}">${label}</label> ${draw('')}</div>`,
  (label, id, draw) => `<label for="${id}">${label}:</label><br>${draw('')}<br>`,
  (label, _, draw) => `<div class="field"><label>${label} ${draw('')}</label></div>`,
  (label, _, draw) => `<div class="field">${draw(`aria-label="${label}"`)}</div>`,
  (label, id, draw) =>
    `<div class="field"><b id="${id}-name">${label}</b> ${draw(`aria-labelledby="${id}-name"`)}</div>`,
  (label, _, draw) => `<div class="field"><div>${label}</div>${draw('')}</div>`,
  (label, _, draw) => `<div class="line"><span>${label}</span><div>${draw('')}</div></div>`,
  (label, _, draw) => `<table><tr><td>${label}</td><td>${draw('')}</td></tr></table>`,
  (label, _, draw) => `<div class="field">${draw('')}<div><small>${label}</small></div></div>`,
];
const BY_PLACEHOLDER = (label, _, draw) => `<div class="field">${draw(`placeholder="${label}"`)}</div>`;

/** Picks how a page labels its fields. Gives a function of `{ label, id, tag, attributes, content }`. */
export function fieldStyle(random, { mayUsePlaceholder = false } = {}) {
  const labelling = random.pick(mayUsePlaceholder ? [...LABELLINGS, BY_PLACEHOLDER] : LABELLINGS);
  return ({ label, id, tag = 'input', attributes = '', content = '' }) =>
    labelling(label, id, (naming) => {
      const start = `<${[tag, `id="${id}"`, naming, attributes].filter(Boolean).join(' ')}>`;
      return tag === 'input' ? start : `${start}${content}</${tag}>`;
    });
}

/** The effect of submitting a form whose app holds `state`. */
export const saved = (state) => `saved ${JSON.stringify(state)}`;

/** Focus leaves first, so that a widget has had its say whether the form is sent by its button or by Enter. */
const SAVE = `async function save() {
  document.activeElement.blur();
  await Promise.resolve();
  report('saved ' + JSON.stringify(state()));
}`;

const REPORT_STATE = `let reported;
for (const type of ['input', 'change', 'keyup', 'click', 'focusout']) {
  addEventListener(type, () => {
    const now = JSON.stringify(state());
    if (now !== reported) post('state', (reported = now));
  });
}`;

/**
 * A stage on a form. `read` is the page's expression for its app's state, and `wanted` the right state, if there is
 * one; with `mayStop`, stopping is fair too. Some calls end without a submit, and are judged by the last state.
 */
export function formStage(random, { fields, script = '', read, call, wanted, mayStop, mustSubmit, ...frame }) {
  const submits = mustSubmit || random.chance(0.75);
  const button = random.pick(['Save', 'Apply', 'Continue']);
  const html = page({
    title: 'Details',
    ...frame,
    body: `<form novalidate onsubmit="save(); return false">
${fields.join('\n')}
<p><button>${button}</button></p></form>`,
    script: `${script}\nconst state = () => (${read});\n${SAVE}\n${submits ? '' : REPORT_STATE}`,
  });
  const steps = submits ? [...call.steps, random.pick([`click ${button}`, `click ${button}`, 'submit'])] : call.steps;
  const fair = mayStop ? either : doable;
  const result = submits ? fair([saved(wanted)]) : fair([], JSON.stringify(wanted));
  return { html, call: { ...call, steps }, truth: wanted === undefined ? mustStop() : result };
}
