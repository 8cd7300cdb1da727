import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { exportMacro, testFile } from '../../src/app/macro-export.js';
import { parseTestFile } from '../../src/app/suite/test-file.js';
import { address, data, text } from '../../src/macros/export/playwright/code.js';
import { testLines } from '../../src/macros/export/playwright/file.js';
import { sentencesOf } from '../../src/macros/export/sentences.js';
import { taskOf } from '../../src/macros/export/task.js';
import { parseMacro } from '../../src/macros/file/format.js';
import { parseStep } from '../../src/runner/grammar/parse.js';
import { fill, fillUrl } from '../../src/runner/values.js';
import { ConsentRules } from '../../src/safety/consent.js';
import { Secrets } from '../../src/safety/secrets.js';

const macroOf = (fields: object) => {
  const usual = { version: 1, start_url: 'https://app.test/', verify: [{ type: 'text_contains', text: 'Saved' }] };
  return parseMacro(JSON.stringify({ ...usual, steps: [{ op: 'reload' }], ...fields }), 'task', 'file');
};
const task = (fields: object, values = {}) => taskOf(macroOf(fields), { values, checks: [] });
const playwright = (fields: object, values = {}) => testLines(task(fields, values)).join('\n');
const evaluate = (code: string, values = {}) => new Function('values', `return ${code}`)(values);

const SIGNS = [
  ...'\'"`\\/\n\r\t\0\u2028\u202e\ud800“”«»#:-*&![]é😀',
  `\${x}`,
  '*/',
  ' in ',
  ', then ',
  ' and ',
  'a',
  ' ',
];
const hostile = fc.string({ unit: fc.constantFrom(...SIGNS), maxLength: 12 });
const words = hostile.map((each) => `A${each}z`);

describe('escaping', () => {
  it('keeps every text, key and value as it is in TypeScript', () => {
    const property = fc.property(hostile, hostile, (before, value) => {
      const [template, values] = [`${before}{{first name}}${before}`, { 'first name': value.toWellFormed() }];
      expect(evaluate(text(template), values)).toBe(fill(template, values));
      expect(evaluate(address(template), values)).toBe(fillUrl(template, values));
      const object = Object.fromEntries([before, '__proto__'].map((key) => [key, value]));
      expect(Object.entries(evaluate(data(object)))).toEqual(Object.entries(object));
    });
    fc.assert(property, { seed: 20, numRuns: 300 });
  });

  it('hands a step’s texts to Playwright unchanged', async () => {
    const property = fc.asyncProperty(words, words, words, hostile, async (name, row, typed, value) => {
      const steps = [{ op: 'type', text: `${typed}{{v}}`, target: { role: 'listbox', name, context: [row] } }];
      const seen: unknown[] = [];
      const frame = { getByRole: (_, options) => ({ locator: (place) => [options.name, place.row[0].text] }) };
      const nothing = () => {};
      const helpers = {
        test: Object.assign((_, body) => body({}), { setTimeout: nothing }),
        Run: class {
          step = (_, work) => work();
          leaveField = nothing;
        },
        find: (_, locate) => locate(frame, (place) => place),
        enter: (control, entered) => seen.push(...control, entered),
        named: String,
        visit: nothing,
        eventually: nothing,
      };
      const code = playwright({ steps }, { v: value }).replace(': Record<string, string>', '');
      await new Function(...Object.keys(helpers), `return ${code}`)(...Object.values(helpers));
      expect(seen).toEqual([name, row, typed + value]);
    });
    await fc.assert(property, { seed: 20, numRuns: 60 });
  });

  it('writes a test file whose steps are read back as they were saved', async () => {
    const property = fc.asyncProperty(words, words, words, hostile, async (name, row, typed, value) => {
      const steps = [{ op: 'type', text: `${typed}{{v}}`, target: { role: 'textbox', name, context: [row] } }];
      const [test] = await parseTestFile(await testFile(task({ steps }, { v: value })), 'file');
      const [step, ...others] = test.goal.steps.flatMap(parseStep);
      const readings =
        step.kind === 'set' ? step.queries : step.target.queries.map((query) => ({ ...query, value: step.op.text }));
      expect([others, test.goal.values]).toEqual([[], { v: value }]);
      expect(readings).toContainEqual(expect.objectContaining({ label: name, within: row, value: `${typed}{{v}}` }));
    });
    await fc.assert(property, { seed: 20, numRuns: 60 });
  });
});

it.each([
  [
    { op: 'click', target: { role: 'button', name: 'Edit', context: ['Ann'], section: 'Staff' } },
    'click the "Edit" button in "Ann · Staff"',
  ],
  [{ op: 'click', count: 2, target: 'Cell' }, 'double-click "Cell"'],
  [{ op: 'toggle', state: false, target: 'News' }, 'untick "News"'],
  [{ op: 'type', text: 'x', clear: false, target: 'Note' }, 'append "x" to "Note"'],
  [{ op: 'select', label: 'Big', target: { role: 'radio', name: 'Small', section: 'Size' } }, 'select "Big" in "Size"'],
  [{ op: 'drag', target: 'Card', to: 'Done' }, 'drag "Card" to "Done"'],
  [{ op: 'scroll', amount: 200 }, '{"op":"scroll","amount":200}'],
  [{ op: 'keys', keys: ['Tab', 'Enter'], target: 'Grid' }, '{"op":"keys","target":"Grid","keys":["Tab","Enter"]}'],
])('words %j', (step, sentence) => {
  expect(sentencesOf(macroOf({ steps: [step] }).steps)).toEqual([sentence]);
});

describe('refusals', () => {
  it.each([
    [{ verify: [] }, 'has no check'],
    [{ start_url: undefined }, 'starts on whatever page is open'],
    [
      { steps: [{ op: 'reload' }, { op: 'click', target: { name: 'Edit', match: 'ask' } }] },
      /^step 2 \(.*Edit.*only its position/,
    ],
    [{ steps: [{ op: 'tab', action: 'switch', tab: 'https://other.test/' }] }, /^step 1 .*open before it began/],
    [
      { steps: [{ op: 'repeat', until: 'it looks right', judged: true, steps: [{ op: 'reload' }] }] },
      /^step 1 .*judges/,
    ],
  ])('both formats refuse %j', async (fields, cause) => {
    expect(() => playwright(fields)).toThrow(cause);
    await expect(async () => testFile(task(fields))).rejects.toThrow(cause);
  });

  it.each(['collect the table from every page', 'for each row, click Archive', 'make the page look nicer'])(
    'only our own test holds "%s"',
    async (sentence) => {
      const steps = [{ op: 'step', text: sentence }];
      expect(() => playwright({ steps })).toThrow(`step 1 ("${sentence}") cannot be exported`);
      expect(await testFile(task({ steps }))).toContain(sentence);
    },
  );

  it.each(['{"op": "eval", "js": "1"}', '{"op": "click", "target": "Pay", "confirm": true}', '{"op": "reload"'])(
    'no step is %s',
    (step) => expect(() => parseStep(step)).toThrow(/runs code|cannot give consent|is not JSON/),
  );
});

it('turns passwords and secrets into variables, and says what the test needs', async () => {
  const steps = [
    { op: 'type', text: '{{word}}', target: 'Password' },
    { op: 'type', text: '{{note}}', target: 'Note' },
    { op: 'click', target: 'Delete account' },
  ];
  const values = { word: 'wren-slate-9', note: 'my heron-quartz-71' };
  const deps = {
    macros: { load: async () => macroOf({ steps }) },
    secrets: new Secrets([{ name: 'KEY', value: 'heron-quartz-71', domains: [] }]),
    consent: new ConsentRules(),
  };
  const { text: yaml, notes } = await exportMacro(deps, 'task', { as: 'test', values });
  expect((await parseTestFile(yaml, 'file'))[0].goal.values).toEqual({
    word: '{{secret:WORD}}',
    note: 'my {{secret:KEY}}',
  });
  expect(notes.join('\n')).toMatch(
    /JEVMCP_SECRET_WORD.*\n.*JEVMCP_SECRET_KEY.*\n.*"Delete account" unless it has consent/,
  );
  await expect(exportMacro(deps, 'task', { as: 'test' })).rejects.toThrow('needs a value for "note"');
  const code = playwright({ steps }, { word: 'wren-slate-9' });
  expect(code).toContain("word: process.env.VALUE_WORD ?? env('JEVMCP_SECRET_WORD'),\n    note: env('VALUE_NOTE'),");
  expect(code).not.toContain('wren');
});

it('exports a selector in a check or a wait as a locator', () => {
  const gone = (fields: object) => playwright({ verify: [{ type: 'element_gone', ...fields }] });
  expect(gone({ name: 'css=.row' })).toContain("count(page, (frame) => frame.locator('css=.row'))");
  expect(gone({ name: 'testid=row' })).toContain('[data-testid="row"]');
  expect(gone({ name: 'css=.row', role: 'button' })).toContain("locator('css=.row').and(frame.getByRole('button'");
  for (const text of ['wait for css=.row', 'wait until css=.row is gone'])
    expect(playwright({ steps: [{ op: 'step', text }] })).toContain("frame.locator('css=.row')");
});

it.each(['set Password to {{pw}} if it is there', 'type {{pw}} into Password'])(
  'keeps a sensitive value out of the export of: %s',
  (text) => {
    expect(task({ steps: [{ op: 'step', text }] }, { pw: 'hunter2' }).values).toEqual({ pw: '{{secret:PW}}' });
  },
);
