// Chooses the tests of a run: by file, by `grep` and by shard, each with the set-up tests that it needs.
import { Failure, toFailure } from '../../core/failure.js';
import { plural, quote } from '../../core/text.js';
import { toUrl } from '../../safety/domains.js';
import type { TaskInput } from '../goals/request.js';
import { filesUnder, findFiles, isWanted, readTests } from './find-tests.js';
import { findSetUps, lacksSetUp, type SetUps, withSetUps } from './set-ups.js';
import { BrokenFiles, type FileFault, type TestCase } from './test-case.js';

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

export interface Selection {
  files: readonly string[];
  grep?: string;
  shard?: Shard;
  baseUrl?: string;
}

export interface SuitePlan {
  tests: TestCase[];
  setUps: SetUps;
}

export function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^\s*(\d{1,6})\s*\/\s*(\d{1,6})\s*$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new Failure('invalid_request', `${quote(text)} is not a shard`, 'Write the first of three as 1/3');
}

/** Deals the tests out in turn. A set-up test is not dealt: it goes to every shard that needs it. */
export function shardOf(tests: readonly TestCase[], setUps: SetUps, { index, count }: Shard): TestCase[] {
  const needed = new Set([...setUps.values()].flat());
  const dealt = tests.filter((test) => !needed.has(test));
  // Skipped tests come last, so that no shard is left with only those while another has two to run.
  const ordered = dealt.toSorted((a, b) => Number(a.skip !== undefined) - Number(b.skip !== undefined));
  return ordered.filter((_, place) => place % count === index - 1);
}

/** A name such as "pays (EUR)" is found as it is written, and any other by a regular expression. */
function matcherOf(grep: string): (text: string) => boolean {
  const hasWords = (text: string): boolean => text.toLowerCase().includes(grep.toLowerCase());
  try {
    const pattern = new RegExp(grep, 'i');
    return (text) => hasWords(text) || pattern.test(text);
  } catch {
    return hasWords;
  }
}

/** An address that starts with a slash goes after the whole of the base, its path too. */
export function addressOf(url: string, baseUrl: string | undefined): string {
  if (!/^\/(?!\/)/.test(url.trim())) return url;
  if (baseUrl) return `${baseUrl.replace(/\/*(?:[?#].*)?$/, '')}${url.trim()}`;
  throw new Failure('invalid_request', `the url ${quote(url)} has no site`, 'Give --base-url, or a whole address');
}

function addressFaults({ file, goal, lines, groupLines }: TestCase, baseUrl: string | undefined): FileFault[] {
  const tasks: TaskInput[] = [goal, ...(goal.groups ?? [])];
  return tasks.flatMap(({ url }, index) => {
    try {
      if (url && !addressOf(url, baseUrl).includes('{{')) toUrl(addressOf(url, baseUrl));
      return [];
    } catch (error) {
      const { message: cause, next } = toFailure(error);
      return { file, line: (groupLines[index - 1] ?? lines).url, cause, next };
    }
  });
}

function refuseEmpty(cause: string, next: string): never {
  throw new Failure('invalid_request', `there is no test to run: ${cause}`, next);
}

/** Throws `invalid_request` for a broken file, and if there is nothing to run. */
export async function planSuite({ files, grep, shard, baseUrl }: Selection): Promise<SuitePlan> {
  const named = await findFiles(files);
  let all = await readTests(named);
  // Running one file must not depend on naming the file of its set-up too.
  if (files.length && lacksSetUp(all)) all = await readTests([...named, ...(await filesUnder('.'))]);
  const fits = matcherOf(grep ?? '');
  const wanted = all.filter((test) => isWanted(test, all, named) && (fits(test.name) || fits(test.file)));
  if (!wanted.length)
    refuseEmpty(grep ? `no name or file fits ${quote(grep)}` : 'no test is at that line', 'Check the spelling');

  const setUps = findSetUps(wanted, all);
  const chosen = withSetUps(shard ? shardOf(wanted, setUps, shard) : wanted, setUps);
  const tests = all.filter((test) => chosen.has(test));
  if (shard && !tests.length)
    refuseEmpty(`${plural(wanted.length, 'test')} leave shard ${shard.index} empty`, 'Use fewer shards');
  const runs = (test: TestCase): boolean => test.skip === undefined && (setUps.get(test) ?? []).every(runs);
  if (!tests.some(runs)) refuseEmpty('every chosen test is skipped', 'Take skip out of one');
  const faults = tests.filter(runs).flatMap((test) => addressFaults(test, baseUrl));
  if (faults.length) throw new BrokenFiles(faults);
  return { tests, setUps };
}
