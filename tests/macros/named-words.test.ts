import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseMacro, writeMacro } from '../../src/macros/file/format.js';
import type { SavedAction } from '../../src/macros/file/macro.js';
import { TargetMatcher } from '../../src/macros/match/target-matcher.js';
import { describeTarget } from '../../src/macros/record/describe-target.js';
import { Templates } from '../../src/macros/record/templates.js';
import { namingsOf } from '../../src/macros/step-words.js';
import type { PageElement } from '../../src/observer/model.js';
import { parseStep } from '../../src/runner/grammar/parse.js';

const control = (name: string, facts = {}): PageElement => ({ ref: 'e1', rank: 0, role: 'button', name, ...facts });
const row = (cells: string, facts = {}) => control('Archive', { row: cells.split('|'), inRow: true, ...facts });
const elements = (page: (string | PageElement)[]) => page.map((each) => (typeof each === 'string' ? row(each) : each));

/** Learns the step on the page's first control. The result gives the index that a replay acts on, or why it stops. */
function learn(wording: string, page: (string | PageElement)[], values = {}) {
  const [element, ...alike] = elements(page) as [PageElement];
  const templates = new Templates(values, [wording], { byName: Object.keys(values) });
  templates.beginStep(wording);
  const learned = describeTarget(
    { element, alike, wording, namings: parseStep(wording).flatMap(namingsOf) },
    templates,
  );
  const file = writeMacro({ name: 'm', steps: [{ kind: 'action', op: { op: 'click' }, target: learned }] });
  const { target = learned } = parseMacro(file, 'm', 'm.json').steps[0] as SavedAction;
  return (later: (string | PageElement)[], params = values) => {
    const controls = elements(later);
    const match = new TargetMatcher(target, params).pick(controls);
    return match.kind === 'one' ? controls.indexOf(match.element) : match.kind;
  };
}

describe('the words of a step', () => {
  it.each([
    ['7', '7|Ann|Open', '9|Ann|7', '7|Ann|Closed'],
    ['Backup 2031-11-01', 'Backup 2031-11-01|4 GB', 'Backup 2031-12-27|4 GB', 'Backup 2031-11-01|5 GB'],
    ['Gift card $10', 'Gift card $10|Post', 'Gift card $10.50|Post', 'Gift card $10|Mail'],
    ['3 März 2031', 'Miete|3 März 2031', 'Miete|3 April 2031', 'Miete|3 März 2031|offen'],
    ['Monday', 'Yoga, Monday|9 left', 'Yoga, Friday|9 left', 'Yoga, Monday|2 left'],
    ['Water', 'Water – $120', 'Water, hot – $120', 'Water – $131'],
  ])('hold a replay to the row %s, whose other texts may change', (words, learned, other, same) => {
    const replay = learn(`click Archive in the ${words} row`, [learned, '8|Bob|Open']);
    expect([replay([other]), replay([other, same])]).toEqual(['none', 1]);
  });

  it('hold a name to its date only if the step said the date', () => {
    const page = [control('Book, 3 Dec')];
    expect(learn('click "Book, 3 Dec"', page)([control('Book, 4 Dec')])).toBe('none');
    expect(learn('click Book', page)([control('Book, 4 Dec')])).toBe(0);
  });

  it('hold a replay to their section', () => {
    const under = (title: string) => row('Ann', { sections: ['People', title] });
    const replay = learn('click Archive under Shift of 3 Dec', [under('Shift of 3 Dec')]);
    expect([replay([under('Shift of 4 Dec')]), replay([under('Shift of 3 Dec')])]).toEqual(['none', 0]);
  });

  it('keep the verb beside a parameter in a name', () => {
    const replay = learn('click Remove {{item}}', [control('Remove Mug, blue')], { item: 'Mug' });
    expect(replay([control('Buy Hat, red'), control('Remove Hat, red')], { item: 'Hat' })).toBe(1);
  });
});

describe('a parameter', () => {
  const STEP = 'click Archive in the {{who}} row';

  it.each([
    ['Bob|Ann', 'Cy|Di', 'Ed|Flo', 'New|Flo|Ed'],
    ['Bob · Ann', 'Cy · Di', 'Ed · Flo', 'Flo · Ed'],
    ['Owner: Bob', 'Owner: Cy', 'Deputy: Flo', 'Owner: Flo'],
    ['Desk of Bob', 'Desk of Cy', 'Old desk of Flo', 'Desk of Flo'],
    ['Bob Office: Oslo', 'Cy Office: Rome', 'Flo Jo Office: Oslo', 'Flo Office: Bern'],
  ])('names the same part of a row as in "%s"', (learned, beside, wrong, right) => {
    const replay = learn(STEP, [learned, beside], { who: 'Bob' });
    expect([replay([wrong], { who: 'Flo' }), replay([wrong, right], { who: 'Flo' })]).toEqual(['none', 1]);
  });

  it('is a whole address', () => {
    const replay = learn(STEP, ['Bob Lee <bob@x.test>', 'Cy Do <cy@x.test>'], { who: 'bob@x.test' });
    const others = ['Mary <mary.ann@x.test>', 'Ann <ann@x.test.org>', 'Ed <ed@x.test> for <ann@x.test>'];
    expect(replay(others, { who: 'ann@x.test' })).toBe('none');
  });

  it('follows its column, wherever that moves', () => {
    const names = fc.constantFrom('Ann', 'Bob', 'Mary Ann', '7', '17');
    const order = fc.shuffledSubarray(['Name', 'Manager', 'Deputy'], { minLength: 3 });
    const columns = ['Name', 'Manager'];
    const replay = learn(STEP, [row('Cy|Di', { columns }), row('Ed|Di', { columns })], { who: 'Cy' });
    const property = fc.property(order, fc.tuple(names, names, names), names, (moved, cells, who) => {
      const expected = cells[moved.indexOf('Name')] === who ? 0 : 'none';
      expect(replay([row(cells.join('|'), { columns: moved })], { who })).toBe(expected);
    });
    fc.assert(property, { seed: 3, numRuns: 200 });
  });

  it('finds a control that is named after its row', () => {
    const named = (verb: string, who: string) => row(who, { name: `${verb} ${who}` });
    const replay = learn(STEP, [named('Archive', 'Bob'), named('Archive', 'Cyd')], { who: 'Bob' });
    expect(replay([named('Delete', 'Cyd'), named('Archive', 'Cyd')], { who: 'Cyd' })).toBe(1);
  });

  it('does not replace the same number in the row of its field', () => {
    const field = (shelf: string) => row(shelf, { role: 'textbox', name: 'Count' });
    const page = [field('Shelf 3'), field('Shelf 4')];
    expect(learn('set Count in the Shelf 3 row to {{n}}', page, { n: '3' })(page, { n: '4' })).toBe(0);
  });
});
