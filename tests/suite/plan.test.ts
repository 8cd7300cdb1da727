import fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderJUnit } from '../../src/app/suite/junit.js';
import { addressOf, parseShard, shardOf } from '../../src/app/suite/plan.js';
import { findSetUps, withSetUps } from '../../src/app/suite/set-ups.js';
import type { TestCase } from '../../src/app/suite/test-case.js';
import { notRun, TestQueue } from '../../src/app/suite/test-queue.js';
import { parseXml } from '../support/suite.js';

const caseOf = (name: string, loads: string[] = [], saves: string[] = [name]) => {
  const uses = (names: string[]) => names.map((each) => ({ name: each, line: 2 }));
  return { name, file: 'a', line: 1, loads: uses(loads), saves: uses(saves) } as TestCase;
};

/** Tests in any order, each starting from some of the others. */
const suites = fc.array(fc.array(fc.nat(), { maxLength: 2 }), { minLength: 1, maxLength: 12 }).chain((needs) => {
  const tests = needs.map((own, index) => caseOf(`t${index}`, index ? own.map((n) => `T${n % index}.json`) : []));
  return fc.shuffledSubarray(tests, { minLength: tests.length });
});

test('the shards cover every test, and only set-up tests run in more than one', () => {
  fc.assert(
    fc.property(suites, fc.integer({ min: 1, max: 5 }), (tests, count) => {
      const setUps = findSetUps(tests, tests);
      const shards = Array.from({ length: count }, (_, at) =>
        withSetUps(shardOf(tests, setUps, { index: at + 1, count }), setUps),
      );
      for (const each of tests) {
        const runs = shards.filter((shard) => shard.has(each)).length;
        if ([...setUps.values()].flat().includes(each)) expect(runs).toBeGreaterThan(0);
        else expect(runs).toBe(1);
      }
    }),
    { seed: 1 },
  );
});

test('with any workers and failures, a test starts only after its set-ups have passed, and ends once', async () => {
  const property = fc.asyncProperty(
    suites,
    fc.integer({ min: 1, max: 4 }),
    fc.func(fc.nat(3)),
    async (tests, workers, luck) => {
      const setUps = findSetUps(tests, tests);
      const ended: TestCase[] = [];
      const queue = new TestQueue({ tests, setUps }, (each) => ended.push(each));
      const isReady = (each) => setUps.get(each).every((other) => queue.endings.get(other)?.status === 'passed');
      const work = async () => {
        for (let taken = await queue.take(); taken; taken = await queue.take()) {
          expect(isReady(taken)).toBe(true);
          for (let turns = luck(taken.name, 'time'); turns; turns--) await Promise.resolve();
          queue.end(taken, notRun(luck(taken.name) ? 'passed' : 'failed'));
        }
      };
      await Promise.all(Array.from({ length: workers }, work));
      expect(ended.map(({ name }) => name).sort()).toEqual(tests.map(({ name }) => name).sort());
      for (const each of tests) expect(queue.endings.get(each).status === 'skipped').toBe(!isReady(each));
    },
  );
  await fc.assert(property, { seed: 1 });
});

test.each([
  [[caseOf('a', ['ada'])], /a:2: no test saves the storage "ada"/],
  [[caseOf('a', ['x']), caseOf('b', [], ['x']), caseOf('c', [], ['X.json'])], /is saved by both/],
  [[caseOf('a', ['b']), caseOf('b', ['a'])], /would have to wait for itself/],
  [[caseOf('a', ['a'])], /would have to wait for itself/],
])('storage that is lacking, doubled or circular is refused (%#)', (tests, fault) => {
  expect(() => findSetUps(tests, tests)).toThrow(fault);
});

test('a shard and a base address are read as people write them', () => {
  expect(parseShard('2/3')).toEqual({ index: 2, count: 3 });
  for (const text of ['0/3', '4/3', '1', '1/0', 'a/b', '']) expect(() => parseShard(text)).toThrow('is not a shard');
  expect(addressOf('/join?a={{b}}', 'http://localhost:3000/app/')).toBe('http://localhost:3000/app/join?a={{b}}');
  expect(addressOf('example.test/a', 'http://localhost:3000/')).toBe('example.test/a');
  expect(() => addressOf('/join', undefined)).toThrow('has no site');
});

test('JUnit XML is well-formed and keeps its text, whatever a name or a page holds', async () => {
  const pieces = fc.constantFrom(...'<|>|&|&amp;|"|\'|]]>|<!--|true|$&|é|😀|a'.split('|'));
  const text = fc.array(pieces, { minLength: 1 }).map((all) => all.join(''));
  const property = fc.asyncProperty(text, async (name) => {
    const cause = `${name}\0\x1b\ud800\uffff`;
    const failure = { line: 3, status: 'failed', cause, next: '', checks: [], controls: [], errors: [] };
    const tests = [{ ...notRun('failed'), name, file: name, line: 1, failure, trace: [name] }];
    const xml = await renderJUnit({ tests, ms: 1, startedAt: new Date(0).toISOString() } as never);
    const [{ attributes, children }] = parseXml(xml).children[0].children;
    expect(attributes).toMatchObject({ name, classname: name, line: '3' });
    expect([children[0].attributes.message, children[1].text]).toEqual([name + '\ufffd'.repeat(4), name]);
  });
  await fc.assert(property, { seed: 1 });
});
