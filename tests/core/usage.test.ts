// A wrong field gets an error that shows a right call.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseGoalRequest } from '../../src/app/goals/request.js';
import { parseRequest } from '../../src/app/requests.js';
import { OTHER_CHECK_NAMES } from '../../src/assertions/other-names.js';
import { CHECKS, parseCheck } from '../../src/assertions/schema.js';
import { describeFailure, type Failure } from '../../src/core/failure.js';
import { TOOLS } from '../../src/mcp/tools/index.js';
import { unknownTool } from '../../src/mcp/unknown-tool.js';
import { OTHER_OP_NAMES } from '../../src/ops/other-names.js';
import { OPS, parseOp } from '../../src/ops/schema.js';

function refusalOf(parse: () => unknown): string {
  try {
    parse();
  } catch (error) {
    expect(error).toMatchObject({ code: 'invalid_request' });
    return describeFailure((error as Failure).report());
  }
  throw new Error('it was accepted');
}

const callIn = (refusal: string) => JSON.parse(refusal.match(/A right call: (\{.*\})\. /)[1]);

const SUBJECTS = [
  ...Object.entries(OPS).map(([op, { fields }]) => ({ name: `the op ${op}`, tag: { op }, fields, parse: parseOp })),
  ...Object.entries(CHECKS).map(([type, { fields }]) => ({
    name: `the check ${type}`,
    tag: { type },
    fields,
    parse: parseCheck,
  })),
  ...TOOLS.map(({ name, input, example }) => ({
    name,
    tag: {},
    fields: input,
    parse: (given) => parseRequest(input, given, name, example),
  })),
];

test.each(SUBJECTS)('$name answers a wrong field with a call that it takes', ({ tag, fields, parse }) => {
  const right = callIn(refusalOf(() => parse({ ...tag, no_such_field: 1 })));
  expect(parse(right)).toMatchObject(tag);
  for (const field of Object.keys(fields).filter((each) => !['ops', 'checks', 'verify', 'body'].includes(each))) {
    const refusal = refusalOf(() => parse({ ...right, [field]: [[() => {}]] }));
    expect(refusal).toContain(field);
    expect(parse(callIn(refusal))).toMatchObject(tag);
  }
});

test('the goal’s example is a whole goal', () => {
  const { example } = TOOLS.find(({ name }) => name === 'browser_goal');
  expect(parseGoalRequest(example).task.steps.map(({ kind }) => kind)).not.toContain('goal');
});

describe('a near miss is told our name', () => {
  test.each([
    [{ op: 'click', selector: '#go' }, 'use target, as in "target": "css=#save"'],
    [{ op: 'click', uid: '1_4' }, 'use ref'],
    [{ op: 'click', element: 'Save button', ref: 'e1', doubleClick: true }, 'use count'],
    [{ op: 'click', target: 'Go', timeout: 5 }, 'timeout_ms goes with wait_for_ref'],
    [{ op: 'click', traget: 'Go' }, 'use target'],
    [{ op: 'click' }, 'needs ref or target or x. A right call: {"op":"click","target":"Save"}'],
    [{ op: 'type', target: 'Name', value: 'Ada' }, 'use text'],
    [{ op: 'wait', time: 2 }, 'use ms, in milliseconds'],
    [{ op: 'wait_for_text', text: 'Saved', timeoutMs: 5 }, 'use timeout_ms'],
    [{ op: 'screenshot', fullPage: true, filename: 'a.png' }, '(use full); there is no field "filename" (use path)'],
    [{ op: 'drag', from_uid: 'a', to_uid: 'b' }, 'use to'],
    [{ op: 'fill' }, '(use type). A right call: {"op":"type"'],
    [{ op: 'press_key' }, 'use keys'],
    [{ action: 'hover' }, 'has no "op" field. A right call: {"op":"hover"'],
    ['click Save', 'A right call: {"op":"click"'],
  ])('%j', (op, words) => expect(refusalOf(() => parseOp(op))).toContain(words));

  test.each([
    [{ type: 'toHaveScreenshot' }, 'use looks_like'],
    [{ type: 'looks_like', name: 'a', maxDiffPixelRatio: 0.1 }, 'use tolerance'],
    [{ type: 'element_exists', target: 'Save' }, 'use name'],
    [{ type: 'element_exists', selector: '#a' }, 'use name'],
    [{ text_absent: 'Error' }, 'A right call: {"type":"text_absent"'],
  ])('%j', (check, words) => expect(refusalOf(() => parseCheck(check))).toContain(words));

  test.each([
    ['browser_navigate', 'Call browser_open with {"url"'],
    ['take_snapshot', 'Call browser_observe'],
    ['browser_click', 'Call browser_act with {"ops":[{"op":"click"'],
    ['browser_take_screenshot', '{"op":"screenshot"'],
    ['list_console_messages', '"what": "console"'],
    ['browser_verify_text_visible', 'Call browser_assert'],
    ['make_coffee', 'Use one of: browser_'],
  ])('the tool %s', (name, words) => expect(unknownTool(name, TOOLS).next).toContain(words));

  test('and a group’s field too', () => {
    expect(refusalOf(() => parseGoalRequest({ groups: [{ actions: ['click Go'] }] }))).toMatch(
      /use steps.*"groups":\[/,
    );
  });
});

test('every other name leads to one of ours', () => {
  expect(Object.keys(OPS)).toEqual(expect.arrayContaining([...new Set(OTHER_OP_NAMES.map(([ours]) => ours))]));
  expect(Object.keys(CHECKS)).toEqual(expect.arrayContaining([...new Set(OTHER_CHECK_NAMES.map(([ours]) => ours))]));
});

test('whatever the fields are called, the refusal is short and repeats no value', () => {
  const names = fc.oneof(fc.string({ size: 'large' }), fc.constantFrom('constructor', 'toString', 'selector', ''));
  const property = fc.property(fc.constantFrom(...SUBJECTS), fc.array(names), ({ tag, parse }, keys) => {
    const fields = Object.fromEntries([...keys, 'no_such_field'].map((key) => [key, 'private words']));
    const refusal = refusalOf(() => parse({ ...fields, ...tag }));
    expect(refusal.length).toBeLessThan(1500);
    expect(refusal).not.toContain('private words');
    expect(parse(callIn(refusal))).toMatchObject(tag);
  });
  fc.assert(property, { seed: 19, numRuns: 200 });
});
