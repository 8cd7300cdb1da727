import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { clausesOf, parseGoal, parseStep } from '../../src/runner/grammar/parse.js';

const SEEDED = { seed: 20, numRuns: 300 };

/** A step in a few words, by its first target query. */
function brief(step) {
  const first = step.target?.queries[0] ?? step.queries?.[0];
  const { op, ...fields } = step.op ?? {};
  const body = step.body && `(${step.body.map(brief).join('; ')})`;
  const until = step.until && `until${step.until.gone ? ' gone' : ''} ${step.until.words}`;
  const parts = [op ?? step.kind, first?.label, first?.value, step.words, ...Object.values(fields), body, until];
  return parts.filter((part) => part !== undefined).join('|');
}

const briefs = (steps) => steps.map(brief);
const queries = (text) => parseStep(text)[0].target?.queries ?? parseStep(text)[0].queries;

describe('steps', () => {
  test.each([
    ['go to https://example.com/a?b=c.', 'nav|https://example.com/a?b=c'],
    ['Open localhost:3000/app', 'nav|localhost:3000/app'],
    ['go to {{start}}', 'nav|{{start}}'],
    ['go to the Settings page', 'open_page|the Settings'],
    ['open the "Linen apron" result', 'open_result|the "Linen apron"'],
    ['open the first result', 'open_result|'],
    ['open notes.md', 'click|notes.md'],
    ['go back', 'back'],
    ['Click "Go back".', 'click|Go back'],
    ['click Terms and Conditions', 'click|Terms and Conditions'],
    ['double-click Report.pdf', 'click|Report.pdf|2'],
    ['hover Products', 'hover|Products'],
    ['type red, green and blue into Colours', 'set|Colours|red, green and blue'],
    ['type See you at nine. into Reply', 'set|Reply|See you at nine.'],
    ['type "into the woods." into Title', 'set|Title|into the woods.'],
    ['type walk into town into Title', 'set|Title|walk into town'],
    ["type 'Bob's page' into Title", "set|Title|Bob's page"],
    ['type "She said "hi" to me" into Note', 'set|Note|She said "hi" to me'],
    ['type "  two\n lines " into Note', 'set|Note|  two\n lines '],
    ['set Note to ""', 'set|Note|'],
    ['set Title to Back to basics', 'set|Title|Back to basics'],
    ['set Task to buy milk and read book', 'set|Task|buy milk and read book'],
    ['set Note to Call Bob. Then rest', 'set|Note|Call Bob. Then rest'],
    ['set Quantity to "3" in Linen apron', 'set|Quantity|3'],
    ['fill in Email with ada@example.com', 'set|Email|ada@example.com'],
    ['select “3 adults” from Passengers', 'set|Passengers|3 adults'],
    ['choose Express', 'choose|Express'],
    ['tick Nonstop only', 'toggle|Nonstop only|true'],
    ['UNTICK Nonstop only', 'toggle|Nonstop only|false'],
    ['press Ctrl + A', 'keys|Ctrl+A'],
    ['press the Enter key', 'keys|Enter'],
    ['press Save', 'click|Save'],
    ['upload /tmp/my cv.pdf to CV', 'upload|CV|/tmp/my cv.pdf'],
    ['drag Milk to Done', 'drag|Milk'],
    ['wait for "Saved"', 'wait_for_text|Saved|true'],
    ['wait for Loading to disappear', 'wait_for_text|Loading|true|true'],
    ['wait 1.5 seconds', 'wait|1500'],
    ['scroll to Row 90', 'scroll|Row 90'],
    ['scroll to the bottom', 'scroll|bottom'],
    ['accept the dialog', 'dialog|true'],
    ['Dismiss the dialog.', 'dialog|false'],
    ['take a screenshot', 'screenshot'],
    ['fill the form', 'fill'],
    ['2. Submit the form', 'submit'],
    ['search for linen apron', 'search|linen apron'],
    ['clear the basket', 'clear|basket'],
    ['read the total', 'read|total'],
    ['keep clicking Load more', 'loop|(click|Load more)'],
    ['keep clicking Remove until none are left', 'loop|(click|Remove)'],
    ['repeat click Next until the page shows "Page 4"', 'loop|(click|Next)|until Page 4'],
    [
      'repeat click Delete, then accept the dialog until "Draft" is gone',
      'loop|(click|Delete; dialog|true)|until gone Draft',
    ],
    ['repeat archive the oldest mail until the inbox is empty', 'loop|(goal)|until the inbox is empty'],
    ['repeat "click Remove" until empty', 'loop|(click|Remove)'],
    ['click Load more until "The end" appears', 'loop|(click|Load more)|until The end'],
    ['click Snooze until tomorrow', 'click|Snooze until tomorrow'],
    ['Step 3: type the text "Hi" into Note', 'set|Note|Hi'],
    ['type "Hi"', 'set||Hi'],
    ['search for "linen apron" in the search box', 'search|linen apron'],
    ['search the docs for "cats"', 'search|cats'],
    ['search gifts for men', 'search|gifts for men'],
    ['Search for the linen apron.', 'search|linen apron'],
    ['search The Hobbit', 'search|The Hobbit'],
    ['go to the next page', 'click|next page'],
    ['wait up to 30 seconds for Report ready', 'wait_for_text|Report ready|true|30000'],
    ['wait for the results to load', 'wait_for_load'],
    ['check that the page shows "Saved"', 'wait_for_text|Saved|true'],
    ['remove all items from the basket', 'clear|basket'],
    ['inspect the console', 'inspect|console'],
    ['inspect the errors', 'inspect'],
    ['inspect the network for /api', 'inspect|network|/api'],
    ['inspect request 3', 'inspect|request|3'],
    ['inspect the CSS of Save', 'inspect|Save|css'],
    ['type final.txt', 'set||final.txt'],
    ['type a short poem', 'goal'],
    ['type Call Bob. Then rest into Note', 'set|Note|Call Bob. Then rest'],
    ['append one more line to Notes', 'set|Notes|one more line'],
    ['click File > New', 'path|File > New'],
    ['set Place to Europe > Spain', 'set|Place|Europe > Spain'],
    ['reject all cookies', 'cookies'],
    ['sort the list by Price', 'sort|Price'],
    ['shift-click Row 4', 'click|Row 4|Shift'],
    ['scroll Row 90 into view', 'scroll|Row 90'],
    ['drag Knob by 30, -10', 'drag|Knob|30|-10'],
    ['click Close if it is there', 'if|(click|Close)'],
    ['click Close if "Sale" is shown', 'if|(click|Close)'],
    ['if "Sale" shows, tick Gift and click Save', 'if|(toggle|Gift|true; click|Save)'],
    ['if "Sale" shows, click Buy, otherwise click Leave', 'goal'],
    ['if the price is low, click Buy', 'goal'],
    ['set Note to bring cake if available', 'set|Note|bring cake if available'],
    ['search the web for tides', 'goal'],
    ['inspect the kitchen', 'goal'],
    ['write a short poem in Note', 'goal'],
    ['verify that the order went through', 'goal'],
    ['find the cheapest flight', 'goal'],
    ['check in for today', 'goal'],
    ['set up an alert to watch the price', 'goal'],
    ['click Save. Tell me what it says', 'goal'],
  ])('%j', (text, expected) => {
    expect(briefs(parseStep(text))).toEqual([expected]);
  });

  test('a label is read whole before it is read as a label and a place', () => {
    expect(queries('click Log in to Acme')).toEqual([{ label: 'Log in to Acme' }, { label: 'Log', within: 'to Acme' }]);
    expect(queries('click the second Edit link in the row for "Ada"')).toContainEqual(
      expect.objectContaining({ label: 'Edit', nth: 2, within: 'Ada', prefer: ['link'] }),
    );
    expect(queries('click OK in the dialog')).toContainEqual({ label: 'OK', inDialog: true });
  });

  test('code counts repeats, within a limit', () => {
    expect(briefs(parseStep('click Add twice'))).toEqual(['click|Add', 'click|Add']);
    expect(parseStep('repeat click Add, then click OK 3 times')).toHaveLength(6);
    expect(() => parseStep('click Add 5000 times')).toThrow(/more than 50 times/);
  });
});

describe('goals', () => {
  test.each([
    [
      "Set Passengers to 3 adults, tick 'Nonstop only', then click Search",
      ['set|Passengers|3 adults', 'toggle|Nonstop only|true', 'click|Search'],
    ],
    [
      'set Name to Dr. Ada K. Byron and City to St. Louis. Click Save',
      ['set|Name|Dr. Ada K. Byron', 'set|City|St. Louis', 'click|Save'],
    ],
    ['Set Seats to 3. Click Save.', ['set|Seats|3', 'click|Save']],
    ['1. click New\n2. type Hi into Title\n3. submit', ['click|New', 'set|Title|Hi', 'submit']],
    ['set First name to Ada and Last name to Lovelace', ['set|First name|Ada', 'set|Last name|Lovelace']],
    ['type Hello, then click me into Body and press Enter', ['set|Body|Hello, then click me', 'keys|Enter']],
    ['set City to Paris, France and click Save', ['set|City|Paris, France', 'click|Save']],
    ['go to example.com and search "cats and dogs"', ['nav|example.com', 'search|cats and dogs']],
    [
      'click Basket, then repeat click Remove, then click OK until "Empty", then go back',
      ['click|Basket', 'loop|(click|Remove; click|OK)|until Empty', 'back'],
    ],
  ])('%j runs as steps', (goal, expected) => {
    expect(briefs(parseGoal(goal))).toEqual(expected);
  });

  test.each([
    'Book the cheapest flight, then click Pay',
    'search apron and add the cheapest to the basket',
    'set Name to Ada and save',
    'set City to Paris and search',
    'click Search, then find the cheapest flight',
  ])('%j goes to Jev whole', (goal) => {
    expect(parseGoal(goal)).toEqual([{ kind: 'goal', text: goal }]);
  });

  test.each([
    ['set Name to Ada and save', ['set|Name|Ada', 'goal']],
    ['click Search, then find the cheapest flight, then click Pay', ['click|Search', 'goal', 'click|Pay']],
    ['click Save and continue, then log out', ['click|Save and continue', 'goal']],
    ['tick Milk and save', ['toggle|Milk|true', 'goal']],
    ['find the cheapest flight', undefined],
    ['click Delete. Do so only if the row is old', undefined],
    ['click Pay, then leave, but first add a voucher', undefined],
  ])('with no model, %j is divided into %j', (goal, expected) => {
    expect(clausesOf(goal)?.map(brief)).toEqual(expected);
  });

  test('a label that may be two tasks is not guessed at', () => {
    expect(parseGoal('click Search and find the cheapest flight')).toMatchObject([{ kind: 'op', loose: true }]);
  });
});

describe('properties', () => {
  const word = fc.constantFrom('Linen', 'apron', 'Zürich', '東京', '42', 'e-mail', "O'Neil", 'Ünï');
  const words = fc.array(word, { minLength: 1, maxLength: 3 }).map((list) => list.join(' '));
  const quotes = fc.constantFrom(['', ''], ['"', '"'], ["'", "'"], ['“', '”'], ['‘', '’']);
  const casing = fc.constantFrom(
    (text) => text,
    (text) => text.toUpperCase(),
    (text) => text[0].toUpperCase() + text.slice(1),
  );

  test('case, quotes, "the" and a full stop change nothing', () => {
    const forms = fc.constantFrom(['set', 'to'], ['type', 'into'], ['select', 'in']);
    const article = fc.constantFrom('', 'the ');
    const stop = fc.constantFrom('', '.', ' ', '.\r\n');
    fc.assert(
      fc.property(
        forms,
        words,
        words,
        quotes,
        casing,
        article,
        stop,
        ([verb, joint], label, value, [open, close], cased, the, end) => {
          const [field, text] = [`${the}${open}${label}${close}`, `${open}${value}${close}`];
          const [left, right] = verb === 'set' ? [field, text] : [text, field];
          const steps = parseGoal(`${cased(verb)} ${left} ${cased(joint)} ${right}${end}`);
          expect(steps).toHaveLength(1);
          expect(steps[0].queries).toContainEqual({ label, value });
        },
      ),
      SEEDED,
    );
  });

  test('quoted text stays exact, whatever it holds', () => {
    const piece = fc.oneof(
      fc.constantFrom(' into ', ', then click Pay', '. ', '\n', ' until ', "'", ' to '),
      fc.string({ unit: 'grapheme' }),
    );
    const text = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join('').replace(/["”]/g, ''));
    fc.assert(
      fc.property(text, (value) => {
        const steps = parseGoal(`type "${value}" into Note, then click Save`);
        expect(steps.map(({ kind }) => kind)).toEqual(['set', 'op']);
        expect(steps[0].queries).toEqual([{ label: 'Note', value }]);
      }),
      SEEDED,
    );
  });

  test('clauses joined in any way give the steps that they give alone', () => {
    const clause = fc.tuple(
      fc.constantFrom('click $', 'tick $', 'set $ to 7', 'type x into $', 'search $', 'go back', 'submit'),
      words,
    );
    const joint = fc.constantFrom(', ', ', then ', ' and ', '. ', '; ', '\n', ' and then ');
    fc.assert(
      fc.property(fc.array(fc.tuple(clause, joint), { minLength: 1, maxLength: 6 }), (parts) => {
        const clauses = parts.map(([[form, label]]) => form.replace('$', label));
        const goal = clauses.map((text, index) => (index ? parts[index][1] : '') + text).join('');
        expect(briefs(parseGoal(goal))).toEqual(briefs(clauses.flatMap(parseStep)));
      }),
      SEEDED,
    );
  });

  test('any text gives at least one step', () => {
    const token = fc.constantFrom(
      'click',
      'repeat',
      'until',
      'type',
      'into',
      'the',
      'and',
      'then',
      ',',
      '.',
      '"',
      "'",
      '{{',
      '}}',
      'x',
      'in',
      'keep clicking',
      'wait for',
      '\n',
      'if',
      'if it is there',
      'shows',
      '>',
      'save',
    );
    const text = fc.oneof(
      fc.array(token, { maxLength: 12 }).map((tokens) => tokens.join(' ')),
      fc.string({ unit: 'binary' }),
    );
    fc.assert(
      fc.property(
        text,
        (goal) => parseGoal(goal).length > 0 && parseStep(goal).length > 0 && clausesOf(goal)?.length !== 1,
      ),
      { ...SEEDED, numRuns: 2000 },
    );
  });

  test.each([', click a', ' "a', ' into a', ' in a', ' ', ' repeat a until b,', ' first,', '{{'])(
    'a long run of %j is parsed',
    (piece) => {
      const tail = piece.repeat(20_000 / piece.length);
      for (const start of ['type', 'click', 'set a to', 'repeat', 'wait for'])
        expect(parseGoal(`${start} a${tail} b`).length).toBeGreaterThan(0);
    },
  );
});
