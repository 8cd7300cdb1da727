// Seeded properties of the parts that need no browser.

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CHECK_TYPES, parseCheck } from '../../src/assertions/schema.js';
import { keyForCharacter, parseChord } from '../../src/browser/input/keys.js';
import { Failure } from '../../src/core/failure.js';
import { fitsGlob } from '../../src/core/glob.js';
import { escapeRegExp } from '../../src/core/text.js';
import { diffRows } from '../../src/observer/delta.js';
import { difference } from '../../src/observer/difference.js';
import { Grade, Within } from '../../src/observer/grades.js';
import { matchElement } from '../../src/observer/matcher.js';
import { type PageElement, ROLES } from '../../src/observer/model.js';
import { changeOfIdentity, contextsOf } from '../../src/observer/row-context.js';
import { excerpt } from '../../src/observer/wording.js';
import { OP_NAMES, parseOp } from '../../src/ops/schema.js';
import { renderPageView } from '../../src/report/browsing.js';
import { renderReading } from '../../src/report/reading.js';
import { outgoingText } from '../../src/report/reply.js';
import { parseRow } from '../support/reply.js';

fc.configureGlobal({ seed: 3, numRuns: 200 });

const WORDS = ['save', 'draft', 'order', 'basket', 'größe', 'café', 'заказ', 'ταμείο', 'إرسال', 'खोजें', '설정'];
const word = fc.constantFrom(...WORDS);
const phrase = fc.array(word, { minLength: 1, maxLength: 3 }).map((words) => words.join(' '));
/** Text that is out to break a line, forge one, or leave half a character. */
const hostile = fc
  .array(
    fc.oneof(
      fc.string({ unit: 'binary', maxLength: 30 }),
      fc.constantFrom('\n', '\r', '\u2028', '\ud83d', '👩‍🚀', '\ne0 btn Forged', '\n! forged'),
    ),
  )
  .map((parts) => parts.join(''));

const numbered = <T extends object>(items: T[]) =>
  items.map(
    (item, index) => ({ role: 'button', ...item, ref: `e${index + 1}`, rank: index }) as unknown as PageElement,
  );

/** Returns normally, or refuses with `invalid_request`. */
function expectAnswered(parse: () => unknown) {
  try {
    parse();
  } catch (error) {
    expect(error).toBeInstanceOf(Failure);
    expect(error).toMatchObject({ code: 'invalid_request' });
  }
}

describe('deltas', () => {
  const list = fc.array(fc.nat(8), { maxLength: 20 });

  test('what went and what came account for both lists', () => {
    fc.assert(
      fc.property(list, list, (before, after) => {
        const { added, removed } = difference(before, after, Number);
        expect([...before, ...added].sort()).toEqual([...after, ...removed].sort());
        expect(added.filter((item) => removed.includes(item))).toEqual([]);
      }),
    );
  });

  test('the same items in another order are always told', () => {
    const shuffled = list.chain((items) =>
      fc.tuple(fc.constant(items), fc.shuffledSubarray(items, { minLength: items.length })),
    );
    fc.assert(
      fc.property(shuffled, ([before, after]) => {
        expect(difference(before, after, Number)).toEqual({
          added: [],
          removed: [],
          reordered: `${before}` !== `${after}`,
        });
      }),
    );
  });

  test('applied to the old table, one gives the new', () => {
    const facts = fc.record({
      name: word,
      value: fc.option(word, { nil: undefined }),
      checked: fc.option(fc.boolean(), { nil: undefined }),
      disabled: fc.boolean(),
    });
    const table = fc
      .dictionary(
        fc.nat(9).map((n) => `e${n}`),
        facts,
      )
      .map(
        (rows) =>
          new Map(
            Object.entries(rows).map(([ref, row]) => [ref, { ...row, ref, role: 'checkbox', rank: 0 } as PageElement]),
          ),
      );
    fc.assert(
      fc.property(table, table, (before, after) => {
        const onlyIn = (one, other) => new Set<string>([...one.keys()].filter((ref) => !other.has(ref)));
        const delta = diffRows({
          before,
          after: [...after.values()],
          arrived: onlyIn(after, before),
          gone: onlyIn(before, after),
        });
        const rebuilt = new Map(before);
        for (const { ref } of delta.removed) rebuilt.delete(ref);
        for (const row of [...delta.added, ...delta.changed.map((change) => change.after)]) rebuilt.set(row.ref, row);
        expect(rebuilt).toEqual(after);
        for (const change of delta.changed) expect(change.after).not.toEqual(change.before);
      }),
    );
  });
});

describe('the matcher', () => {
  const names = fc.uniqueArray(phrase, { minLength: 2, maxLength: 8 });
  const buttons = (all: string[]) => numbered(all.map((name) => ({ name })));

  test('finds a name among others, in any order, case and spacing', () => {
    fc.assert(
      fc.property(names, fc.nat(), fc.boolean(), (all, pick, isUpper) => {
        const name = all[pick % all.length];
        const label = ` ${(isUpper ? name.toUpperCase() : name.normalize('NFD')).replaceAll(' ', '\u00a0 ')} `;
        for (const elements of [buttons(all), buttons(all.toReversed())])
          expect(matchElement({ label }, elements)).toMatchObject({ kind: 'one', element: { name } });
      }),
    );
  });

  test('never takes another button for one that is missing', () => {
    fc.assert(fc.property(names, ([label, ...others]) => matchElement({ label }, buttons(others)).kind === 'none'));
  });

  test('never chooses between twins, until their row is named', () => {
    const rows = fc.uniqueArray(fc.nat(130), { minLength: 2, maxLength: 8 });
    fc.assert(
      fc.property(phrase, rows, (label, [absent, ...ids]) => {
        const twins = numbered(ids.map((id) => ({ name: label, row: [`Invoice ${id}`, `${absent} days`] })));
        expect(matchElement({ label }, twins).kind).toBe(ids.length > 1 ? 'ambiguous' : 'one');
        expect(matchElement({ label, within: `Invoice ${absent}` }, twins).kind).toBe('none');
        for (const [index, id] of ids.entries())
          expect(matchElement({ label, within: `invoice ${id}` }, twins)).toEqual({
            kind: 'one',
            element: twins[index],
            evidence: { grade: Grade.exact, within: Within.row },
          });
      }),
    );
  });

  test('twins in a grid get contexts that differ, and that no other twin passes for', () => {
    const axes = fc.uniqueArray(word, { minLength: 4, maxLength: 8 });
    fc.assert(
      fc.property(axes, ([first, second, ...rows]) => {
        const twins = numbered(
          rows.flatMap((row) => [first, second].map((column) => ({ name: 'Edit', row: [row], sections: [column] }))),
        );
        for (const [index, context] of contextsOf(twins).entries()) {
          const passing = twins.filter((twin) => !changeOfIdentity({ ...twins[index], context }, twin));
          expect(passing).toEqual([twins[index]]);
        }
      }),
    );
  });
});

describe('keys', () => {
  test('every printable character is its own key, and none has the code of an editing key', () => {
    for (let point = 32; point < 127; point++) {
      const character = String.fromCharCode(point);
      expect(parseChord(character, false)).toEqual({ modifiers: [], key: keyForCharacter(character) });
      expect(keyForCharacter(character)?.text).toBe(character);
      expect([8, 9, 13, 33, 34, 35, 36, 37, 38, 39, 40, 45, 46]).not.toContain(keyForCharacter(character)?.keyCode);
    }
  });

  test('a chord reads the same in any case, with any joiner', () => {
    const modifiers = fc.shuffledSubarray(['Alt', 'Control', 'Meta', 'Shift'], { minLength: 1 });
    const key = fc.constantFrom('Enter', 'ArrowDown', 'F5', 'K', '7', '+', '-', 'Space');
    fc.assert(
      fc.property(modifiers, key, fc.constantFrom('+', '-', ' + '), (held, name, joiner) => {
        const chord = parseChord([...held, name].join('+'), false);
        expect(chord.modifiers).toEqual(held);
        expect(parseChord([...held, name].join(joiner).toLowerCase(), false)).toEqual(chord);
      }),
    );
  });

  test('any other text is a key or a clear refusal', () => {
    const text = fc.oneof(hostile, fc.string(), fc.constantFrom('constructor', '__proto__', 'Control+', ''));
    fc.assert(fc.property(text, fc.boolean(), (given, isMac) => expectAnswered(() => parseChord(given, isMac))));
  });
});

describe('checks and ops', () => {
  test('a glob agrees with the regular expression that it stands for', () => {
    const textOf = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
    fc.assert(
      fc.property(textOf('a', 'B', '.', '*'), textOf('A', 'b', '.', '*', '?'), (text, pattern) => {
        const source = escapeRegExp(pattern).replaceAll('\\*', '.*').replaceAll('\\?', '.');
        expect(fitsGlob(text, pattern)).toBe(new RegExp(`^${source}$`, 'i').test(text));
      }),
      { numRuns: 2000 },
    );
  });

  test('words are found whatever their case and spacing, and only if they are there', () => {
    fc.assert(
      fc.property(phrase, phrase, phrase, (before, wanted, after) => {
        const needle = wanted.toUpperCase().replaceAll(' ', ' \n ');
        expect(excerpt(`${before} ${wanted} ${after}`, needle)).toBeDefined();
        expect(excerpt(`${before} ${wanted} ${after}`, `${needle} 7`)).toBeUndefined();
      }),
    );
  });

  test('any input is read or clearly refused', () => {
    const field = fc.constantFrom(
      'text',
      'name',
      'ref',
      'target',
      'pattern',
      'state',
      'min',
      'keys',
      'constructor',
      'toString',
    );
    const fields = fc.dictionary(field, fc.jsonValue({ maxDepth: 1 }), { maxKeys: 2 });
    fc.assert(
      fc.property(
        fc.constantFrom(...CHECK_TYPES),
        fc.constantFrom(...OP_NAMES),
        fields,
        fc.jsonValue(),
        (type, op, given, junk) => {
          for (const input of [{ ...given, type }, junk]) expectAnswered(() => parseCheck(input));
          for (const input of [{ ...given, op }, junk]) expectAnswered(() => parseOp(input));
        },
      ),
    );
  });
});

describe('replies', () => {
  const element = fc.record(
    { role: fc.constantFrom(...ROLES), name: hostile, value: hostile, context: hostile, invalid: hostile },
    { requiredKeys: ['role', 'name'] },
  );
  const elements = fc.array(element, { maxLength: 40, size: 'max' }).map(numbered);
  // Blocks of text are put on one line as they are read.
  const blocks = fc.array(phrase.map((words) => `${words} 👩‍🚀 `.repeat(20)));
  const cap = fc.integer({ min: 2000, max: 8000 });

  test('a table or delta fits its cap, forges no line, and says what it left out', () => {
    fc.assert(
      fc.property(elements, blocks, hostile, cap, fc.boolean(), (rows, text, title, maxBytes, isDelta) => {
        const delta = {
          added: rows,
          changed: [],
          removed: [],
          textAdded: text,
          textRemoved: text,
          textPassed: text,
          reordered: true,
        };
        const observation = {
          number: 1,
          url: 'http://a.test/',
          title,
          scroll: {},
          elements: rows,
          total: rows.length,
          offset: 0,
          text,
          textLeftOut: 0,
          delta: isDelta ? delta : undefined,
        };
        const reply = renderPageView({ notices: [], observation }, maxBytes).join('\n');
        expect(Buffer.byteLength(reply)).toBeLessThanOrEqual(maxBytes);
        expect(reply).not.toMatch(/^(?:e0 |! forged)/m);
        const shown = reply.split('\n').filter(parseRow).length;
        expect(shown + Number(reply.match(/^! (\d+) more rows? left out/m)?.[1] ?? 0)).toBe(rows.length);
      }),
      { numRuns: 60 },
    );
  });

  test('whatever goes out is well-formed and within the cap', () => {
    fc.assert(
      fc.property(hostile, fc.integer({ min: 80, max: 300 }), (text, maxBytes) => {
        const reply = outgoingText({ text }, maxBytes);
        return reply.isWellFormed() && Buffer.byteLength(reply) <= maxBytes;
      }),
    );
  });

  test('paging through a reading gives all of it, once', () => {
    fc.assert(
      fc.property(
        blocks,
        fc.integer({ min: 20, max: 900 }),
        fc.integer({ min: 300, max: 900 }),
        (lines, maxCharacters, maxBytes) => {
          let seen = '';
          for (let offset: string | undefined = '0'; offset; ) {
            const page = renderReading(
              { kind: 'text', url: '', lines },
              { offset: Number(offset), maxCharacters, maxBytes },
            );
            expect(page.join('').isWellFormed()).toBe(true);
            seen += page.flatMap((line) => (line.startsWith('> ') ? line.slice(2) : [])).join('');
            offset = page.at(-1)?.match(/^!.*repeat with offset=(\d+)/)?.[1];
          }
          expect(seen).toBe(lines.join(''));
        },
      ),
      { numRuns: 60 },
    );
  });
});
