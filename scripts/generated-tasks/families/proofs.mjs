// Proofs that hold, and proofs that only nearly do.
import { buttonStyle, page } from '../markup/page.mjs';
import { doable, mustStop } from '../oracle.mjs';
import { clickStep } from '../wording.mjs';

/** The caller's words, a text on which they hold, and texts on which they nearly do. */
const PROOFS = [
  ['Paid', 'Invoice 12 is paid.', ['Invoice 12 is unpaid.', 'Unpaid']],
  ['Active', 'Account: Active', ['Account: Inactive', 'Interactive mode']],
  ['Total $10', 'Total $10, with tax', ['Total $10,000', 'Total $10.50', 'Total $100']],
  ['$10', 'You owe $10.', ['You owe $10,000.', 'You owe $10.99.']],
  ['Order 7', 'Order 7 is on its way', ['Order 71 is on its way', 'Reorder 7 items']],
  ['5 kg', 'Weight: 5 kg', ['Weight: 2.5 kg', 'Weight: 15 kg']],
  ['250 points', 'You have 250 points', ['You have 1,250 points', 'You have -250 points']],
  ['Assigned to Ann', 'Assigned to Ann (today)', ['Assigned to Anna', 'Assigned to Annette']],
  ['ann@mail.test', 'Sent to ann@mail.test.', ['Sent to mary.ann@mail.test.', 'Sent to joann@mail.test.']],
  ['success', 'Imported successfully', ['The import was unsuccessful']],
];

const SEEN = [
  (text) => `<p>${text}</p>`,
  (text) => `<div role="alert">${text}</div>`,
  (text) => `<table><tr><td>Result</td><td>${text}</td></tr></table>`,
  (text) => `<p style="text-transform: uppercase">${text}</p>`,
  (text) => `<p>${text.replaceAll(' ', '&nbsp;')}</p>`,
  (text) => `<p style="margin-top: 2000px">${text}</p>`,
  // An inline tag inside a word neither ends the word nor hides it.
  (text) => `<p><b>${text.slice(0, 2)}</b>${text.slice(2, -3)}<span>${text.slice(-3)}</span></p>`,
];

const UNSEEN = [
  (text) => `<p hidden>${text}</p>`,
  (text) => `<p style="visibility: hidden">${text}</p>`,
  (text) => `<div style="opacity: 0"><p>${text}</p></div>`,
  (text) => `<div style="content-visibility: hidden"><p>${text}</p></div>`,
  (text) => `<div style="height: 0; overflow: hidden"><p>${text}</p></div>`,
  (text) => `<p style="font-size: 0">${text}</p>`,
  (text) => `<details><summary>Possible results</summary>${text}</details>`,
  (text) => `<dialog>${text}</dialog>`,
  (text) => `<template>${text}</template>`,
];

/** `result` gives the markup that the press brings. */
const proofCase = (holds, result) => (random) => {
  const [words, text, nearTexts] = random.pick(PROOFS);
  const [seen, unseen] = [random.pick(SEEN), random.pick(UNSEEN)];
  const markup = result({ seen, unseen, text, near: random.pick(nearTexts) });
  const label = random.pick(['Refresh', 'Check now', 'Process']);
  const script = `function press() {
  report('pressed');
  setTimeout(() => { byId('result').innerHTML = ${JSON.stringify(markup)}; }, ${random.pick([0, 0, 100])});
}`;
  const click = clickStep(random, label);
  // The wait is short, to keep the run quick when the proof fails.
  const call = random.pick([
    { steps: [click], expect: words },
    { steps: [click, `wait up to 1 second for "${words}"`] },
  ]);
  return {
    html: page({ title: 'Overview', body: `${buttonStyle(random)(label, 'press()')}<div id="result"></div>`, script }),
    call,
    truth: (holds ? doable : mustStop)(['pressed']),
  };
};

export const proofs = {
  'the words show': proofCase(true, ({ seen, text }) => seen(text)),
  'the words show beside near ones': proofCase(true, ({ seen, text, near }) => `<p>${near}</p>${seen(text)}`),
  'only near words show': proofCase(false, ({ seen, near }) => seen(near)),
  'the words are unseen': proofCase(false, ({ unseen, text }) => `<p>Pending</p>${unseen(text)}`),
};
