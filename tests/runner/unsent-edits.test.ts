import { expect, it } from 'vitest';
import { mayLeaveUnsent, unsentEdits } from '../../src/runner/unsent-edits.js';
import { button, field, link, PAGE_URL, past, situationOf } from '../policy/situations.js';

const form = 'f';
const price = field('Price', { ref: 'price', form });
const loose = field('Price', { ref: 'price' });
const search = field('Search', { ref: 'search', form: 'g', inSearch: true });
const city = field('City', { ref: 'city', form, role: 'combobox' });
const submit = (name, facts = {}) => button(name, { submits: true, form, ...facts });
const save = submit('Save');
const WRITE = { result: { requests: [{ isWrite: true, hasFailed: false }] } };
const type = (element, effects = {}) => past({ op: 'type', text: '12.99' }, element, effects);
const click = (element, effects = {}) => past({ op: 'click' }, element, effects);
const shows = (text) => ({ delta: { textAdded: [text] } });
const unsent = (history, controls) =>
  unsentEdits(history, situationOf('', controls).page).map(({ field }) => field.ref);

it.each([
  ['a typed field', [type(price)], [price, save]],
  ['a ticked box', [past({ op: 'toggle' }, price)], [price, save]],
  ['a form whose button is in any language', [type(price)], [price, submit('Tallenna')]],
  ['a form that only Enter sends', [type(price)], [price]],
  ['a form whose button is disabled', [type(price)], [price, submit('Save', { disabled: true })]],
  ['a field with a Save button and no form', [type(loose)], [loose, button('Save changes')]],
  ['an edit after a save', [type(price), click(save), type(price)], [price, save]],
  ['an edit that wrote only a draft', [type(price, { ...WRITE, ...shows('Draft saved') })], [price, save]],
  ['an edit that the page calls not saved', [type(price, shows('Changes not saved'))], [price, save]],
  ['a preview', [type(price), click(submit('Preview'), WRITE)], [save]],
  ['a cancelled form', [type(price), click(button('Cancel', { form }))], []],
  ['a form that was left by a link', [type(price), click(link('Home', '/'), { result: { url: '/' } })], []],
  ['the sending of another form', [type(price), click(submit('Star', { form: 'g' }), WRITE)], [price, save]],
  ['a button that only adds a line', [type(price), click(button('Add', { form }))], [price, save]],
  ['a press that failed', [type(price), click(save, { result: { ok: false } })], [price, save]],
  ['a save on another page', [type(price), click(save, { result: { fromUrl: `${PAGE_URL}/2` } })], []],
])('counts as unsent: %s', (_, history, controls) => {
  expect(unsent(history, controls)).toEqual(['price']);
});

const [next, back, finish] = [submit('Next'), button('Back'), submit('Finish')];

it('follows an edit through a wizard, until its last button', () => {
  const begun = [type(price), click(next)];
  expect(unsent(begun, [back, finish])).toEqual(['price']);
  expect(unsent([type(loose), click(button('Continue'), WRITE)], [back, button('Place order')])).toEqual(['price']);
  expect(unsent([...begun, click(next)], [back, finish])).toEqual(['price']);
  expect(unsent([...begun, click(back)], [price, next])).toEqual(['price']);
  expect(unsent([...begun, click(finish)], [back, finish])).toEqual([]);
  // This "Continue" ended its form, and the page that follows has another.
  expect(unsent([type(price), click(submit('Continue'), WRITE)], [submit('Post', { form: 'g' })])).toEqual([]);
});

it('lets a goal stop at the screen of a wizard that it names', () => {
  const edit = { field: price, senders: [], isCarried: true };
  expect(mayLeaveUnsent('Price it at 12.99 and go on to the review step', edit, [])).toBe(true);
  expect(mayLeaveUnsent('Price it at 12.99', edit, [])).toBe(false);
});

it('follows ticked rows through a bulk action, until it is confirmed', () => {
  const [first, second] = ['one', 'two'].map((ref) => ({ role: 'checkbox', name: 'Select', ref, form }));
  const [action, yes] = [link('Archive', '/bulk', { ref: 'archive' }), submit('Yes, archive', { form: 'g' })];
  const url = new URL('/bulk', PAGE_URL).href;
  const asked = [
    past({ op: 'toggle' }, first, { delta: { added: [action] } }),
    past({ op: 'toggle' }, second),
    click(action, { result: { url } }),
  ];
  const edits = unsentEdits(asked, situationOf('', [yes], { page: { url } }).page);
  expect(edits.map(({ senders }) => senders[0].element.name)).toEqual(['Yes, archive', 'Yes, archive']);
  expect(unsent([...asked, click(yes, { result: { fromUrl: url } })], [])).toEqual([]);
  expect(unsent([...asked, click(link('No', '/start'), { result: { fromUrl: url } })], [])).toEqual(['one', 'two']);
});

it('counts a pick from a drawn list, and a search that has only brought suggestions', () => {
  expect(unsent([click(city), click({ role: 'option', name: 'Bern' })], [city, save])).toEqual(['city']);
  expect(unsent([type(search, shows('red shoes'))], [search])).toEqual(['search']);
});

it.each([
  ['a submit', [type(price), click(save)], [price, save]],
  ['Enter', [type(price), past({ op: 'keys', key: 'Enter' }, price)], [price, save]],
  ['a shortcut that wrote', [type(price), past({ op: 'keys', key: 'Ctrl+S' }, undefined, WRITE)], [price, save]],
  ['a Save button with no form', [type(loose), click(button('Save'))], [loose, button('Save')]],
  ['a button of any name that wrote', [type(price), click(button('Tallenna', { form }), WRITE)], [price]],
  ['a save after a preview', [type(price), click(submit('Preview')), click(submit('Save', { form: 'g' }), WRITE)], []],
  ['an app that says it saved', [type(price, shows('All changes saved'))], [price, save]],
  ['an app that writes, and has no button', [type(price, WRITE)], [price]],
  ['a field with nothing to press', [type(loose)], [loose, button('Add column'), button('Next')]],
  ['a choice that loads a page', [past({ op: 'select' }, price, { result: { isNewPage: true } })], []],
  ['a filter that works as one types', [type(search, { delta: { textRemoved: ['Emma'] } })], [search]],
  ['a field that had the value', [type(price, { result: { unchanged: true } })], [price, save]],
])('leaves nothing unsent: %s', (_, history, controls) => {
  expect(unsent(history, controls)).toEqual([]);
});

it.each([
  ['Type 12.99 as the price', [], true],
  ['Fill in the form for Dune', [], true],
  ['Put 12.99 in the first field', [], true],
  ['Dune costs 12.99, but don’t save it yet', [], true],
  ['Dune costs 12.99', [{ kind: 'op', text: 'click Save' }], true],
  ['Dune costs 12.99', [{ kind: 'goal', text: 'Submit the whole thing' }], true],
  ['Change the price of Dune to 12.99', [], false],
  ['Change the price field to 12.99', [], false],
  ['Fill in the price and save it', [], false],
  ['Fill in my timesheet', [], false],
  ['Enter a price of 12.99 for Dune', [], false],
  ['Call it "Do not send"', [], false],
  ['Dune costs 12.99', [{ kind: 'goal', text: 'Emma costs 8' }], false],
  ['Dune costs 12.99', [{ kind: 'op', text: 'take a screenshot', op: { op: 'screenshot' } }], false],
  ['Dune costs 12.99', [{ kind: 'op', text: 'save the storage as a', op: { op: 'storage', action: 'save' } }], false],
  ['Dune costs 12.99', [{ kind: 'read', text: 'read the total' }], false],
])('whether "%s", before %j, may leave its form unsent: %s', (goal, ahead, may) => {
  expect(mayLeaveUnsent(goal, { field: price, senders: [] }, ahead)).toBe(may);
});
