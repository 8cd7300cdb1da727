import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BrokenFiles } from '../../src/app/suite/test-case.js';
import { parseTestFile, writeTestFile } from '../../src/app/suite/test-file.js';

const HEAD = '- name: a\n  url: /\n';
const read = async (body: string) => (await parseTestFile(HEAD + body, 'a.browser.yaml'))[0];
const expected = (text: string) => ({ type: 'text_contains', text, whole: true });

async function faultsOf(text: string): Promise<string[]> {
  const error = await parseTestFile(text, 'a.browser.yaml').catch((thrown) => thrown);
  if (!(error instanceof BrokenFiles)) throw new Error(`not refused: ${JSON.stringify(error)}`);
  return error.faults.map(({ line, cause }) => `${line}: ${cause}`);
}

test.each(['12.50', '007', 'no', 'null', '~', '1e3', '0x1F', '2027-03-01', '12:30', 'Welcome, Ada', 'C#'])(
  'the value %s stays as it was typed',
  async (text) => {
    const found = await read(`  expect: ${text}\n  values:\n    n: ${text}\n`);
    expect(found?.goal).toMatchObject({ verify: [expected(text)], values: { n: text } });
  },
);

test('flags, numbers, comments, lists of words and shared steps are read', async () => {
  const tests = await parseTestFile(
    `- name: a # why
  url: /app#/home
  steps: &sign-in [set Name to Ada, click Submit, Log out]
  timeout_ms: 900 # 0.9 seconds
  verify: [{type: checked, name: Gift, state: no}]
  expect: [One, "Order #12"]
- name: b
  url: /
  skip: not built yet
  steps:
    - *sign-in
    - 'set Note to To do: milk' # quoted
  expect: Done
`.replaceAll('\n', '\r\n'),
    'a.browser.yaml',
  );
  expect(tests[0]?.goal).toMatchObject({
    url: '/app#/home',
    timeout_ms: 900,
    verify: [{ type: 'checked', name: 'Gift', state: false }, expected('One'), expected('Order #12')],
  });
  expect(tests[1]).toMatchObject({ line: 7, skip: 'not built yet' });
  expect(tests[1]?.goal.steps).toEqual(['set Name to Ada', 'click Submit', 'Log out', 'set Note to To do: milk']);
});

test.each([
  ['  expect: Order #12', /^3: YAML drops "#12"/],
  ['  expect: Order # 12', /^3: YAML drops "# 12"/],
  ['  expect: #12', /^3: (YAML drops "#12"|expect is empty)/],
  ['  expect: Total: 12', /^3: this is not valid YAML/],
  ['  expect: {{name}}', /^3: YAML reads a text that starts with \{\{/],
  ['  expect: *new*', /^3: YAML reads \*new\* as an alias/],
  ['  expect: !important notice', /^3: this is not valid YAML/],
  ['  expect: &more to come', /^3: YAML drops "&more"/],
  ['  expect: [1,000]', /^3: the comma makes two items of "1,000"/],
  ['  expect:', /^3: expect is empty/],
  ['  expect: a\n  expect: b', /^4: this is not valid YAML: Map keys must be unique/],
  ['  expect: a\n  steps:\n    - click A\n    - set Note to To do: milk', /^6: the colon makes a map/],
  ['  expect: a\n  steps:\n    - click A\n    -', /^6: the step is empty/],
  ['  expect: a\n  steps:\n    - click A\n    - click Next 900 times', /^6: .*repeats more than/],
  ['  expect: a\n  steps: [set Name to Lovelace, Ada, click Save]', /^4: the comma makes two items/],
  ['  expect: a\n  steps: [for each row, click Archive]', /^4: the comma makes two items/],
  ['  expect: a\n  steps: [click Map at 120,40]', /^4: the comma makes two items/],
  ['  expect: a\n  steps:\n    - set Title to x\n      - tick Urgent', /^6: YAML joins "- tick Urgent"/],
  ['  expect: a\r\n  steps:\r\n    - set Title to x\r\n\r\n      Log out', /^7: YAML joins "Log out"/],
  [
    `  expect: a\n  steps:\n    - set Title to ${'long '.repeat(15)}\n      tick Urgent`,
    /^6: YAML joins "tick Urgent"/,
  ],
  ['  expect: a\n  steps:\n    set Title to x\n    click Save', /^6: YAML joins "click Save"/],
  ['  expect: a\n  steps: |\n    set Title to x\n    click Save', /^6: YAML joins "click Save"/],
  ['  expect: a\n  steps: [\n    set Title to x\n    click Save\n    ]', /^6: YAML joins "click Save"/],
  ['  expect:\n    - Saved\n      - Sent', /^5: YAML joins "- Sent"/],
  ['  verify: [{type: text_contains, text: Welcome, Ada}]', /^3: the comma before "Ada"/],
  ['  verify:\n    - {type: url_contains, text: a}\n    - {type: shows}', /^5: verify 2: there is no check "shows"/],
  ['  steps: [click Save]', /^1: the test "a" has no check/],
  ['  groups:\n    - expect: a\n    - steps: click Save', /^1: the test "a" has no check/],
  ['  expects: a', /^3: a test has no field "expects"/],
  ['  expect: a\n  no_fail: true', /^4: a test cannot have no_fail/],
  ['  expect: a\n  isolated: false', /^4: every test has cookies of its own/],
  ['  expect: a\n  timeout_ms: soon', /^4: timeout_ms: /],
  ['  expect: a\n---\n- name: b', /^4: a test file is one list/],
  ['  expect: a\n- {name: b, steps: [go to /join], expect: b}', /^4: the test "b" has no url/],
  [`  expect: a\n${HEAD}  expect: b`, /^4: line 1 has the name "a" too/],
])('%j is refused at its line', async (body, fault) => {
  expect(await faultsOf(`${HEAD}${body}\n`)).toEqual([expect.stringMatching(fault)]);
});

test('a long step that a formatter wrapped, and a block of text, are one step each', async () => {
  const long = `set Note to ${'word '.repeat(12)}`;
  const found = await read(
    `  expect: a\n  steps:\n    - ${long}\n      more words\n    - |-\n      set Note to a\n      b\n`,
  );
  expect(found?.goal.steps).toEqual([`${long}more words`, 'set Note to a\nb']);
});

test('a file with no tests is refused, and every broken test is named', async () => {
  for (const text of ['', '# nothing\n', '[]', 'name: a'])
    expect((await faultsOf(text))[0]).toContain('no list of tests');
  expect(await faultsOf('- url: /\n- click Save\n- name: c\n  expect: x\n')).toEqual([
    '1: the test has no name',
    '2: a test is a map of a name, a url, steps and checks',
    '3: the test "c" has no url',
  ]);
});

test('whatever is written is read back the same', async () => {
  const piece = fc.constantFrom(...' |#|: |,|\n|"|\'|{{a}}|[|]|*|&|!|-|12.50|no|é|\\|a|\t'.split('|'));
  const words = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(''));
  await fc.assert(
    fc.asyncProperty(words, async (text) => {
      fc.pre(text.trim() !== '');
      const input = { name: 'a', url: '/', steps: [text], values: { n: text }, expect: text };
      const [found] = await parseTestFile(await writeTestFile([input]), 'a');
      expect(found?.goal).toMatchObject({ steps: [text], values: { n: text }, verify: [expected(text)] });
    }),
    { seed: 1, numRuns: 100 },
  );
});
