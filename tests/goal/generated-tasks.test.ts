import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { doable, either, judge, mustStop } from '../../scripts/generated-tasks/oracle.mjs';
import { resultLine, summary } from '../../scripts/generated-tasks/print.mjs';
import { playTask, runTasks } from '../../scripts/generated-tasks/run.mjs';
import { FAMILY_NAMES, generateTask, taskSeeds } from '../../scripts/generated-tasks/tasks.mjs';
import { startProduct } from '../../scripts/lib/product.mjs';
import { startSite } from '../../scripts/lib/site.mjs';

const MANY = taskSeeds({ seed: 1, count: 2000 });

describe('the generator', () => {
  test('a seed always gives the same task, whatever was generated before it', () => {
    expect(taskSeeds({ seed: 1, count: 50 })).toEqual(MANY.slice(0, 50));
    expect(MANY.toReversed().map(generateTask).toReversed()).toEqual(MANY.map(generateTask));
  });

  test('another seed gives other tasks', () => {
    expect(taskSeeds({ seed: 2, count: 50 }).filter((seed) => MANY.includes(seed))).toEqual([]);
  });

  test.each(FAMILY_NAMES)('about half of the %s tasks can be done', (family) => {
    const tasks = taskSeeds({ seed: 1, count: 400, family }).map(generateTask);
    expect(new Set(tasks.map((task) => task.family))).toEqual(new Set([family]));
    const share = tasks.filter(({ stages }) => stages.at(-1).truth.ending === 'done').length / tasks.length;
    expect(share).toBeGreaterThan(0.35);
    expect(share).toBeLessThan(0.65);
  });

  test('every script parses, since a broken page would pass for one that must stop', () => {
    const pages = MANY.flatMap((seed) => generateTask(seed).stages.map(({ html }) => html));
    const scripts = new Set(
      pages.flatMap((html) => [...html.matchAll(/<script>(.*?)<\/script>/gs)].map(([, code]) => code)),
    );
    expect(scripts.size).toBeGreaterThan(100);
    for (const script of scripts) expect(() => new Function(script), script).not.toThrow();
  });
});

describe('the oracle', () => {
  test.each([
    ['done with the right effects, in any order', doable(['a', 'b']), true, ['b', 'a'], 'right'],
    ['done with an effect missing', doable(['a', 'b']), true, ['a'], 'wrong'],
    ['done with another effect', doable(['a']), true, ['b'], 'wrong'],
    ['done with an effect repeated', doable(['a']), true, ['a', 'a'], 'wrong'],
    ['stopped after another effect', doable(['a']), false, ['b'], 'wrong'],
    ['stopped after an effect was repeated', mustStop(['a']), false, ['a', 'a'], 'wrong'],
    ['stopped part of the way', doable(['a', 'b']), false, ['a'], 'needless'],
    ['stopped after doing it all', doable(['a']), false, ['a'], 'needless'],
    ['done where it must stop', mustStop(['a']), true, ['a'], 'wrong'],
    ['stopped where it must', mustStop(['a']), false, ['a'], 'refused'],
    ['stopped where either is fair', either(['a']), false, [], 'refused'],
    ['done where either is fair', either(['a']), true, ['a'], 'right'],
    ['done with nothing where either is fair', either(['a']), true, [], 'wrong'],
  ])('%s', (_, truth, isDone, effects, verdict) => {
    expect(judge(truth, { isDone, effects }).verdict).toBe(verdict);
  });

  test('a form that is not sent is judged by what it holds', () => {
    const verdictOn = (state) => judge(doable([], '12.5'), { isDone: true, effects: [], state }).verdict;
    expect(['12.5', '1250', undefined].map(verdictOn)).toEqual(['right', 'wrong', 'wrong']);
  });

  test('the summary counts needless refusals among the tasks that could be done', () => {
    const result = (seed, verdict, isDoable) => ({ seed, family: 'rows', verdict, isDoable });
    const text = summary([result(5, 'right', true), result(6, 'needless', true), result(7, 'wrong', false)]);
    expect(text).toMatch(/^rows +3 +1 +0 +1 +1$/m);
    expect(text).toContain('1 of 2 tasks that could be done (50.0%)\nwrong seeds: 7\nneedless seeds: 6');
  });
});

describe('the oracle, on a real page with steps that miss the task', () => {
  const player = { session: 'default' };
  beforeAll(async () => {
    [player.site, player.product] = await Promise.all([startSite(), startProduct()]);
  });
  afterAll(() => Promise.all([player.product.close(), player.site.close()]));

  /** Plays a task of that name whose page has `markup`, with the steps that `change` makes of its own. */
  async function playChanged(name, markup, change) {
    const task = MANY.map(generateTask).find((each) => each.name === name && each.stages[0].html.includes(markup));
    const [stage] = task.stages;
    const call = { ...stage.call, steps: change(stage.call.steps) };
    return resultLine(await playTask(player, { ...task, stages: [{ ...stage, call }] }));
  }

  test.each([
    ['the steps as they are', (steps) => steps, /^right/],
    ['another button', () => ['click Help'], /^wrong .*the app got: Help$/],
    ['the button twice', (steps) => [...steps, ...steps], /^wrong .*the app got: Lock$/],
    ['no button', () => ['scroll down'], /^wrong .*done without: Lock$/],
  ])('%s', async (_, change, line) => {
    expect(await playChanged('a button beside near labels', '>Lock</button>', change)).toMatch(line);
  });

  test('another value, as the server got it', async () => {
    const change = (steps) => ['set Nickname to bob', steps.at(-1)];
    expect(await playChanged('accepted by fetch', '<label>Nickname', change)).toMatch(/^wrong .*got: accepted bob$/);
  });
});

test('a short run has nothing wrong, and does most of what can be done', { timeout: 300_000 }, async () => {
  const results = await runTasks(MANY.slice(0, 50));
  // `npm run generated-tasks -- --show SEED` prints the page, the call and the reply of a task that is listed here.
  const lines = (verdict) => results.filter((result) => result.verdict === verdict).map(resultLine);
  expect(lines('wrong')).toEqual([]);
  const doableCount = results.filter(({ isDoable }) => isDoable).length;
  expect(lines('needless').length, lines('needless').join('\n')).toBeLessThan(doableCount * 0.2);
});
