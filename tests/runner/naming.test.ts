import { describe, expect, test } from 'vitest';
import { meaningsOf } from '../../src/observer/naming/icons.js';
import { Phrase } from '../../src/observer/naming/phrase.js';
import { positionedPlace } from '../../src/observer/naming/positions.js';
import { queriesOf } from '../../src/observer/naming/queries.js';
import { selectorIn } from '../../src/observer/naming/selectors.js';

const read = (words: string) => queriesOf(Phrase.of(words));

describe('a place by position', () => {
  test.each([
    ['the second row of Variants', { of: 'row', nth: 2, rest: 'Variants' }],
    ['the last line in the table', { of: 'row', nth: -1 }],
    ['the header row', { of: 'row', nth: 0 }],
    ['column 3', { of: 'column', nth: 3, isNumbered: true }],
    ['the second Milk row', undefined],
    ['First aid', undefined],
  ])('%s', (words, place) => {
    expect(positionedPlace(words)).toEqual(place);
  });

  test('has the number of any ordinal', () => {
    for (let nth = 1; nth < 2000; nth += 37) expect(positionedPlace(`the ${nth}th row`)?.nth).toBe(nth);
  });
});

describe('the words for a control', () => {
  test('name a kind only with an article or an ordinal, and never in quotes', () => {
    const kindIn = (words: string) => read(words).find(({ kind }) => kind)?.kind;
    expect(['the editor', 'second editor', 'Editor', 'the "editor"'].map(kindIn)).toEqual([
      'editor',
      'editor',
      undefined,
      undefined,
    ]);
  });

  test('are first read as one label', () => {
    for (const words of ['the text area', 'the last Edit', 'Ann’s Delete', 'Name in the second row'])
      expect(read(words)[0]).toEqual({ label: words });
  });

  test('keep a selector whole, whatever noun it ends in', () => {
    for (const noun of ['button', 'input', 'menu', 'option', 'textarea'])
      expect(read(`css=form ${noun}`)).toEqual([{ label: `css=form ${noun}` }]);
  });
});

test('a test id is text, and cannot add to its selector', () => {
  expect(selectorIn('testid=a"],b')).toContain('[data-testid="a\\"],b"]');
});

test('an icon’s style does not change its meaning, and its subject does', () => {
  expect(meaningsOf('trash alt')).toContain('delete');
  expect(meaningsOf('trash restore')).not.toContain('delete');
});
