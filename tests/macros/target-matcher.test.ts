import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { SavedTarget } from '../../src/macros/file/macro.js';
import { TargetMatcher } from '../../src/macros/match/target-matcher.js';
import { describeTarget } from '../../src/macros/record/describe-target.js';
import { Templates } from '../../src/macros/record/templates.js';
import type { PageElement } from '../../src/observer/model.js';

let refs = 0;
const control = (name: string, facts: Partial<PageElement> = {}): PageElement => ({
  ref: `e${++refs}`,
  rank: 0,
  role: 'button',
  name,
  ...facts,
});
const inRow = (...row: string[]) => control('Add', { row, inRow: true });

/** The saved target for the first control, recorded with the other controls on the page. */
function recorded([element, ...alike]: PageElement[], values = {}, wording?: string): SavedTarget {
  return describeTarget({ element: element as PageElement, alike, wording }, new Templates(values));
}

/** The index of the control that replay would act on, or why replay would stop. */
function replayed(target: SavedTarget, elements: PageElement[], values = {}) {
  const match = new TargetMatcher(target, values).pick(elements);
  return match.kind === 'one' ? elements.indexOf(match.element) : match.kind;
}

describe('a recorded control', () => {
  it('is never mistaken for one that stood beside it, whichever of them are left', () => {
    const cell = fc.constantFrom(
      'Apron',
      'Apron strings',
      'Blue',
      'Invoice 1041',
      'Invoice 1042',
      '€5',
      '€9',
      '3 Dec 2026',
      '4 Dec 2026',
      '2',
    );
    const element = fc
      .record({
        name: fc.constantFrom('Add', 'Add (2)', 'Add (3)', 'Add for 3 Dec', 'Add for 4 Dec', ''),
        role: fc.constantFrom('button', 'link'),
        row: fc.array(cell, { maxLength: 3 }),
        sections: fc.subarray(['Basket', 'Saved', 'header']),
        inRow: fc.boolean(),
        inDialog: fc.constantFrom(undefined, undefined, true),
      })
      .map(({ name, ...facts }) => control(name, facts));
    const property = fc.property(fc.array(element, { minLength: 1, maxLength: 5 }), (page) => {
      const target = recorded(page);
      if (target.match !== 'ask') expect(replayed(target, page)).toBe(0);
      for (const other of page.slice(1)) expect(replayed(target, [other])).not.toBe(0);
    });
    fc.assert(property, { seed: 5, numRuns: 600 });
  });

  it('may change its date and price, unless they told its row from another', () => {
    const lone = recorded([inRow('Statement', '1 Dec 2026', '€5'), inRow('Receipt', '1 Dec 2026', '€5')]);
    expect(replayed(lone, [inRow('Statement', '1 Jan 2027', '€8')])).toBe(0);
    const monthly = recorded([inRow('Statement', '1 Dec 2026'), inRow('Statement', '1 Nov 2026')]);
    expect(replayed(monthly, [inRow('Statement', '1 Jan 2027')])).toBe('none');
  });

  it('needs all of a true row, and only the title of any other surroundings', () => {
    expect(replayed(recorded([inRow('Linen apron', 'Blue')]), [inRow('Linen apron', 'Red')])).toBe('none');
    const save = recorded([control('Save', { row: ['Your details', 'Name', 'Town'] })]);
    expect(replayed(save, [control('Save', { row: ['Your details', 'City', 'Full name'] })])).toBe(0);
    expect(replayed(save, [control('Save', { row: ['Bank account', 'Name', 'Town'] })])).toBe('none');
  });

  it('is told from a twin by a stable attribute, and never by a numbered one', () => {
    const pair = (...ids: string[]) => ids.map((id) => control('Next', { hints: { id } }));
    expect(replayed(recorded(pair('top', 'bottom')), pair('bottom', 'top'))).toBe(1);
    expect(replayed(recorded(pair('next-1', 'next-2')), pair('next-1'))).toBe('ambiguous');
  });

  it('follows a parameter to another row, but not to its near miss', () => {
    const target = recorded([inRow('Linen apron', 'Kitchen', '€24'), inRow('Wool scarf', 'Wear', '€31')], {
      item: 'Linen apron',
    });
    expect(target.context).toEqual(['{{item}}']);
    expect(replayed(target, [inRow('Clay mug lid', 'Table'), inRow('Clay mug', 'Table')], { item: 'clay mug' })).toBe(
      1,
    );
    expect(replayed(target, [inRow('Clay mug lid', 'Table')], { item: 'Clay mug' })).toBe('none');
  });

  it('holds a parameter to a whole phrase of a longer line', () => {
    const asked = (...lines: string[]) =>
      recorded(
        lines.map((line) => inRow(line)),
        { item: 'Linen apron' },
        'click Add in {{item}}',
      );
    const on = (target: SavedTarget, ...lines: string[]) =>
      replayed(
        target,
        lines.map((line) => inRow(line)),
        { item: 'Clay mug' },
      );
    const priced = asked('Linen apron – €24', 'Wool scarf – €31');
    expect(on(priced, 'Clay mug lid – €3', 'Clay mug – €9')).toBe(1);
    expect(on(priced, 'Clay mug lid – €3', 'Clay mug, small – €9', 'Clay mug 2')).toBe('none');
    const described = asked('Linen apron · Kitchen', 'Wool scarf · Wear');
    expect(on(described, 'Clay mug lid · Table', 'Clay mug · Table')).toBe(1);
    expect(on(asked('Spare Linen apron', 'Spare Wool scarf'), 'Broken Clay mug')).toBe('none');
  });

  it('keeps the titles that stood around it before any value was used', () => {
    const templates = new Templates({ note: 'hello' });
    templates.noteUse(['Linen apron']);
    const describing = (title: string) =>
      describeTarget({ element: control('Add', { row: [title] }), alike: [] }, templates);
    expect(replayed(describing('Linen apron'), [control('Add', { row: ['Linen apron strings'] })])).toBe('none');
    expect(replayed(describing('First result'), [control('Add', { row: ['Another result'] })])).toBe(0);
  });

  it('has a twin when a second one joins its group, whichever of them then leads the group', () => {
    const box = (group: string, ...row: string[]) =>
      control('Gift', { role: 'checkbox', group, sections: [group], row });
    const target = recorded([box('Delivery', 'Delivery', 'Street'), box('Billing', 'Billing', 'Street')]);
    expect(replayed(target, [box('Delivery', 'Delivery', 'Street'), box('Delivery', 'Town')])).toBe('ambiguous');
  });

  it('is not the button of an item under the same heading', () => {
    const target = recorded([control('Archive', { sections: ['Inbox'] })]);
    expect(replayed(target, [control('Archive', { sections: ['Inbox'], row: ['Ada'], inRow: true })])).toBe('none');
  });

  it('keeps the row’s title when a value is only one of its cells', () => {
    const target = recorded([inRow('Linen apron', 'Blue'), inRow('Wool scarf', 'Red')], { colour: 'Blue' });
    expect(replayed(target, [inRow('Wool scarf', 'Green')], { colour: 'Green' })).toBe('none');
  });

  it('takes a date that a parameter gives as exact', () => {
    const target = recorded([control('Book 3 Dec')], { day: '3 Dec' });
    expect(replayed(target, [control('Book 5 Dec')], { day: '4 Dec' })).toBe('none');
    expect(replayed(target, [control('Book 5 Dec'), control('Book 4 Dec')], { day: '4 Dec' })).toBe(1);
  });

  it('from the predecessor may have other spacing, or be named by its options', () => {
    expect(replayed({ role: 'link', name: 'Sign up' }, [control('Signup', { role: 'link' })])).toBe(0);
    const options = ['Standard', 'Express'].map((label) => ({ label, value: label }));
    expect(replayed({ role: 'combobox', name: 'Standard Express' }, [control('', { role: 'combobox', options })])).toBe(
      0,
    );
  });

  it('from the predecessor is held to its row’s text', () => {
    const target: SavedTarget = { role: 'button', name: 'Add', context: 'Linen apron €24.00 Add' };
    expect(replayed(target, [inRow('Linen apron strings', '€24.00'), inRow('Linen apron', '€26.00')])).toBe(1);
    for (const other of ['Linen apron strings', 'Apron', 'Wool scarf'])
      expect(replayed(target, [inRow(other, '€24.00')])).toBe('none');
  });
});
