// Turns results into text.
import { VERDICTS } from './oracle.mjs';

const COLUMN_WIDTH = 10;
const ENDINGS = { done: 'should be done with', stop: 'must stop, with at most', either: 'may stop, or be done with' };

const withVerdict = (results, verdict) => results.filter((result) => result.verdict === verdict);
const tableRow = ([name, ...cells]) =>
  name.padEnd(COLUMN_WIDTH) + cells.map((cell) => String(cell).padStart(COLUMN_WIDTH)).join('');
const effectsText = ({ effects, state }) => JSON.stringify(effects) + (state ? ` and the form holding ${state}` : '');

export const resultLine = ({ verdict, seed, family, name, reason, status }) =>
  `${verdict} ${seed} (${family}: ${name}): ${reason ?? status}`;

/** Counts by family, the share of needless refusals, and the seeds to look at. */
export function summary(results) {
  const counts = (name, some) =>
    tableRow([name, some.length, ...VERDICTS.map((verdict) => withVerdict(some, verdict).length)]);
  const ofFamily = (name) => results.filter(({ family }) => family === name);
  const families = [...new Set(results.map(({ family }) => family))].sort();
  const seedsOf = (verdict) => withVerdict(results, verdict).map(({ seed }) => seed);
  const needless = seedsOf('needless').length;
  const doable = results.filter(({ isDoable }) => isDoable).length;
  const share = doable ? ` (${((100 * needless) / doable).toFixed(1)}%)` : '';
  return [
    tableRow(['family', 'tasks', ...VERDICTS]),
    ...families.map((name) => counts(name, ofFamily(name))),
    counts('all', results),
    '',
    `refused needlessly: ${needless} of ${doable} tasks that could be done${share}`,
    ...['wrong', 'needless'].map((verdict) => `${verdict} seeds: ${seedsOf(verdict).join(' ') || 'none'}`),
  ].join('\n');
}

/** All of one task: each stage's page, call, reply, truth and outcome. */
export function details(result) {
  const stages = result.played.flatMap(({ html, answers, call, replies, truth, outcome }) => [
    `page:\n${html}`,
    ...(answers ? [`the server's answers:\n${JSON.stringify(answers, null, 2)}`] : []),
    `call:\n${JSON.stringify(call, null, 2)}`,
    ...replies.map((reply) => `reply:\n${reply}`),
    `truth: ${ENDINGS[truth.ending]} ${effectsText(truth)}\nthe app got: ${effectsText(outcome)}`,
  ]);
  return [...stages, resultLine(result)].join('\n\n');
}
