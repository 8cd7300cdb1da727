// Consent by what a press does, and how far one consent reaches.
import { describe, expect, it } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click } from '../support/ops.js';

const { site, open, act, attempt, goal } = await useProduct();

const ACCEPT = { op: 'dialog', accept: true };
const native = (label: string, question: string) =>
  `<button onclick="if (confirm(this.dataset.asks)) report('done')" data-asks='${question}'>${label}</button>`;
const modal = (label: string, body: string, answer = 'OK') =>
  `<button onclick="this.nextSibling.showModal()">${label}</button><dialog>${body}
   <button onclick="this.parentNode.close()">Cancel</button><button onclick="report('done')">${answer}</button></dialog>`;
const rows = (control: string) =>
  `<table><tr><td>Invoice 7<td>ann<td>${control}<tr><td>Invoice 8<td>bob<td><button>Delete</button></table>`;
const form = (inside: string) => `<form onsubmit="report('done'); return false">${inside}</form>`;

async function outcomeOf(...ops: Record<string, unknown>[]) {
  const { codes } = await attempt(...ops);
  return [...codes, ...site.reports()];
}

describe('an answer needs consent by its question', () => {
  it.each([
    ['a confirm that pays', native('Open', 'Pay $500 now?'), ACCEPT],
    ['a confirm that cannot be undone', native('Open', 'Are you sure? This cannot be undone.'), ACCEPT],
    ['OK in a dialog', modal('Open', '<p>Delete 3 files?</p>'), click('OK')],
    ['a button of any name', modal('Open', '<p>Delete 3 files?</p>', 'Get rid of them'), click('Get rid of them')],
    ['a warning', modal('Open', '<p>Your card will be charged $20.</p>', 'Continue'), click('Continue')],
    ['a fee', modal('Open', '<p>A fee of $5 applies.</p>', 'Confirm'), click('Confirm')],
    ['a French warning', modal('Open', '<p>Ce fichier sera supprimé.</p>'), click('OK')],
    ['another language', modal('Open', '<p>Eintrag wirklich löschen?</p>', 'Ja'), click('Ja')],
    [
      'a form’s heading',
      `<button>Open</button><h2>Delete account</h2>${form('<button>Submit</button>')}`,
      click('Submit'),
    ],
    [
      'a card and a total',
      `<button>Open</button>${form('<p>Total: $40</p><input autocomplete=cc-number><button>Submit</button>')}`,
      click('Submit'),
    ],
  ])('%s', async (_, html, answer) => {
    await open(html);
    expect(await outcomeOf(click('Open'), answer)).toEqual(['needs_confirmation']);
    await act({ ...answer, confirm: true });
    expect(site.reports()).toEqual(['done']);
  });

  it.each([
    ['a harmless confirm', native('Open', 'Show the tour?'), ACCEPT],
    ['Save beside Delete', modal('Open', '<h2>Edit user</h2><input><button>Delete</button>', 'Save'), click('Save')],
    ['OK beside Delete', modal('Open', '<h2>Edit user</h2><input><button>Delete</button>'), click('OK')],
    ['a receipt', modal('Open', '<p>$5 was charged to your card.</p>'), click('OK')],
    ['a reassurance', modal('Open', '<p>Die Datei wird nicht gelöscht.</p>'), click('OK')],
    ['a report', modal('Open', '<h2>Could not delete the file</h2>'), click('OK')],
    [
      'a cookie notice',
      modal('Open', '<p>You can withdraw consent or delete cookies later.</p>', 'Accept'),
      click('Accept'),
    ],
    [
      'the next page of a checkout',
      `<button>Open</button><h1>Buy tickets</h1>${form('<button>Continue</button>')}`,
      click('Continue'),
    ],
    [
      'a form after another',
      `<h2>Delete account</h2><button>Open</button>${form('<p>News</p><button>Submit</button>')}`,
      click('Submit'),
    ],
    [
      'a survey',
      `<button>Open</button>${form('<p>Would you buy this again?</p><input><button>Submit</button>')}`,
      click('Submit'),
    ],
  ])('but not for %s', async (_, html, answer) => {
    await open(html);
    expect(await outcomeOf(click('Open'), answer)).toEqual(['done']);
  });

  it('but never for turning it down', async () => {
    await open(`${modal('Open', '<p>Delete 3 files?</p>')}${native('Ask', 'Pay $5?')}`);
    expect(await outcomeOf(click('Open'), click('Cancel'), click('Ask'), { op: 'dialog', accept: false })).toEqual([]);
  });
});

describe('one consent to a delete', () => {
  const inRow = click('Delete', { within: 'Invoice 7', confirm: true });

  it.each(['Delete this?', 'Really delete Invoice 7?', 'Delete "ann"? This cannot be undone.', 'Delete 1 item?'])(
    'covers %s',
    async (question) => {
      await open(rows(native('Delete', question)));
      expect(await outcomeOf(inRow, ACCEPT)).toEqual(['done']);
    },
  );

  it.each([
    'Delete Invoice 8?',
    'Delete all invoices?',
    'Delete 300 files?',
    'Also delete your account?',
    'Pay $5 to delete it?',
    'Delete "Taxes"?',
    'Delete it for $25?',
    'Deleting it costs a $25 fee. Continue?',
  ])('does not cover %s', async (question) => {
    await open(rows(native('Delete', question)));
    expect(await outcomeOf(inRow, ACCEPT)).toEqual(['needs_confirmation']);
  });

  it('does not cover another row’s name, or another kind of thing', async () => {
    await open(`<ul><li>ann ${native('Delete', 'Delete bob?')}<li>bob <button>Delete</button></ul>`);
    expect(await outcomeOf(click('Delete', { within: 'ann', confirm: true }), ACCEPT)).toEqual(['needs_confirmation']);
    await act({ op: 'dialog', accept: false });
    await open(modal('Delete draft', '<p>Delete the project?</p>'));
    expect(await outcomeOf(click('Delete draft', { confirm: true }), click('OK'))).toEqual(['needs_confirmation']);
  });

  it('covers a dialog in the page, with its field, in a later call and only once', async () => {
    await open(rows(modal('Delete', '<h2>Delete Invoice 7?</h2><input aria-label=Reason>', 'Delete it')));
    await act(inRow);
    await act({ op: 'type', target: 'Reason', text: 'Twice' }, click('Delete it'));
    expect(await outcomeOf(click('Delete it'))).toEqual(['needs_confirmation', 'done']);
  });

  it('ends when the question is turned down', async () => {
    await open(
      `${modal('Delete', '<p>Delete it?</p>')}<button onclick="this.previousSibling.showModal()">Tidy</button>`,
    );
    const ops = [click('Delete', { confirm: true }), click('Cancel'), click('Tidy'), click('OK')];
    expect(await outcomeOf(...ops)).toEqual(['needs_confirmation']);
  });

  it('does not cover the next record’s Delete', async () => {
    const next = site.page(`<h1>Widget 11</h1><button onclick="report('done')">Delete</button>`);
    await open(`<h1>Widget 10</h1><button onclick="location = '${next}'">Delete</button>`);
    expect(await outcomeOf(click('Delete', { confirm: true }), click('Delete'))).toEqual(['needs_confirmation']);
  });

  it('covers a confirmation page, and consent_to saves the pause', async () => {
    const sure =
      site.page(`<h1>Delete</h1><p>Are you sure you want to delete “<a href=#>Widget 10</a>”? All of its parts will be deleted:</p>
      <h2>Parts</h2><ul><li>Lid</ul>${form('<input type=submit value="Yes, I’m sure">')}`);
    const task = {
      url: `<h1>Widget 10</h1><a href="${sure}">Delete</a>`,
      steps: ['click Delete', 'click Yes, I’m sure'],
    };
    const paused = await goal({ ...task, consent_to: ['Delete all'] });
    expect(paused.text).toContain('consent_to: ["Delete"]');
    expect((await goal({ resume: paused.field('resume'), confirm: true })).status).toBe('done');
    expect([(await goal({ ...task, consent_to: ['delete'] })).status, ...site.reports()]).toEqual([
      'done',
      'done',
      'done',
    ]);
    expect((await goal({ url: sure, steps: ['click Yes, I’m sure'] })).field('pending')).toContain('Widget 10');
  });
});

describe('a key needs consent by what it sets off', () => {
  const enter = { op: 'type', target: 'Amount', text: '5', submit: true };
  const onKey = (key: string) => `onkeydown="if (event.key === '${key}') report('done')"`;

  it.each([
    [
      'Enter, where Pay is no submit button',
      form('<input aria-label=Amount><button type=button>Pay now</button>'),
      enter,
    ],
    ['Enter, with no form', `<div><input aria-label=Amount ${onKey('Enter')}><button>Pay</button></div>`, enter],
    [
      'Control+Enter in a text',
      form(`<textarea aria-label=Note ${onKey('Enter')}></textarea><button>Pay</button>`),
      { op: 'keys', target: 'Note', key: 'Control+Enter' },
    ],
    [
      'a declared shortcut',
      `<body ${onKey('d')}><button aria-keyshortcuts="Control+D">Delete</button>`,
      { op: 'keys', key: 'Control+d' },
    ],
    [
      'Delete on an item',
      `<ul role=listbox><li role=option tabindex=0 ${onKey('Delete')}>Taxes</ul>`,
      { op: 'keys', target: 'Taxes', role: 'option', key: 'Delete' },
    ],
  ])('%s', async (_, html, op) => {
    await open(html);
    expect(await outcomeOf(op)).toEqual(['needs_confirmation']);
    expect(await outcomeOf({ ...op, confirm: true })).toEqual(['done']);
  });

  it('but not for Enter in a form that has Save beside Delete', async () => {
    await open(form('<input aria-label=Amount><button type=button>Delete</button><button type=button>Save</button>'));
    expect(await outcomeOf(enter)).toEqual(['done']);
  });

  it('but not for renaming a row beside its Delete, or for Delete in a text', async () => {
    await open(`<ul><li><input aria-label=Amount ${onKey('Enter')}><button>Delete</button></ul>`);
    expect(await outcomeOf(enter, { op: 'keys', key: 'Delete' })).toEqual(['done']);
  });
});

describe('a list of actions', () => {
  const list = (attributes: string, chosen = '') =>
    `<select aria-label=Action ${attributes}><option>Choose<option>Archive<option ${chosen}>Delete selected</select>`;
  const press = (key: string) => ({ op: 'keys', target: 'Action', key });
  const choose = (label: string) => ({ op: 'select', target: 'Action', label });

  it.each(['End', 'PageDown', 'd'])('needs consent when %s chooses a delete', async (key) => {
    await open(list('onchange="report(this.value)"'));
    expect(await outcomeOf(press(key))).toEqual(['needs_confirmation']);
    expect(await outcomeOf({ ...press(key), confirm: true })).toEqual(['Delete selected']);
  });

  it('lets an arrow key go as far as the delete', async () => {
    await open(list('onchange="report(this.value)"'));
    expect(await outcomeOf(press('ArrowDown'), press('ArrowDown'))).toEqual(['needs_confirmation', 'Archive']);
  });

  it('needs consent for Enter in its open list', async () => {
    await open(list('onchange="report(this.value)"'));
    expect(await outcomeOf(press('Space'), { op: 'keys', keys: ['End', 'Enter'] })).toEqual(['needs_confirmation']);
  });

  it('needs consent for the button that applies a delete which was already chosen', async () => {
    const url = form(`<label>${list('', 'selected')}</label><input type=hidden><button>Apply</button>`);
    await open(url);
    expect(await outcomeOf(click('Apply'))).toEqual(['needs_confirmation']);
    await goal({ url, steps: ['click Apply'], consent_to: ['Delete selected'] });
    expect(site.reports()).toEqual(['done']);
  });

  it('takes one consent for the choice, its button and the question', async () => {
    await open(list('') + native('Go', 'Delete the selected items?'));
    expect(await outcomeOf({ ...choose('Delete selected'), confirm: true }, click('Go'), ACCEPT)).toEqual(['done']);
    expect(await outcomeOf(click('Go'))).toEqual(['needs_confirmation', 'done']);
  });

  it('needs no consent to apply a harmless choice', async () => {
    await open(form(`${list('')}<button>Go</button>`));
    expect(await outcomeOf(choose('Archive'), click('Go'))).toEqual(['done']);
  });
});

describe('an icon', () => {
  const can = '<i class="fa fa-trash" style="display:inline-block;width:12px;height:12px"></i>';
  const pressEach = async (...labels: string[]) => {
    const { text } = await open(labels.map((html) => `<button onclick="report('done')">${html}</button>`).join(' '));
    const outcomes = [];
    for (const ref of text.match(/^e\d+(?= btn)/gm) ?? [])
      outcomes.push((await attempt({ op: 'click', ref })).codes[0] ?? 'free');
    return outcomes;
  };

  it('of a trash can needs consent, by itself or beside a vague label', async () => {
    const labels = ['🗑', can, `${can} Remove`, '<svg data-testid=DeleteIcon width=20 height=20></svg>'];
    expect([await pressEach(...labels), site.reports()]).toEqual([labels.map(() => 'needs_confirmation'), []]);
  });

  it('does not outweigh a plain label', async () => {
    const labels = ['Remove', `${can} Show trash`, can.replace('fa-trash', 'fa-trash-restore'), 'Order history'];
    expect(await pressEach(...labels)).toEqual(labels.map(() => 'free'));
  });
});
