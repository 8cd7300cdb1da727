// Finds test files, and reads all of them before any test runs.
import { readFile, stat } from 'node:fs/promises';
import { relative, resolve, sep } from 'node:path';
import { decodeText, isMisdecoded } from '../../core/decode.js';
import { Failure, messageOf } from '../../core/failure.js';
import { LIMITS } from '../../core/limits.js';
import { quote } from '../../core/text.js';
import { BrokenFiles, type FileFault, type TestCase } from './test-case.js';
import { parseTestFile } from './test-file.js';

const TEST_FILES = '**/*.browser.{yaml,yml}';

/** A file that was asked for. With `line`, only the test at that line is meant. */
export interface WantedFile {
  file: string;
  line?: number;
}

/** The same on every system, so that every machine cuts the same shards. */
function shownPath(path: string): string {
  return relative('.', path).replaceAll(sep, '/');
}

async function search(pattern: string, cwd: string): Promise<WantedFile[]> {
  const { glob } = await import('./libraries.js');
  const paths = await glob(pattern, { cwd, absolute: true, ignore: ['**/node_modules/**'], expandDirectories: false });
  return paths.map((path) => ({ file: shownPath(path) }));
}

export function filesUnder(folder: string): Promise<WantedFile[]> {
  return search(TEST_FILES, resolve(folder));
}

async function filesNamedBy(given: string): Promise<WantedFile[]> {
  const [, path = given, line] = /^(.+\.ya?ml):(\d+)$/i.exec(given) ?? [];
  const facts = await stat(path).catch(() => undefined);
  if (facts?.isFile()) return [{ file: shownPath(path), line: line ? Number(line) : undefined }];
  // Windows leaves a pattern for the program to expand.
  const found = await (facts ? filesUnder(path) : search(given.replaceAll(sep, '/'), resolve()));
  if (found.length) return found;
  throw new Failure(
    'invalid_request',
    facts ? `there is no *.browser.yaml file under ${resolve(path)}` : `there is no file ${quote(given, 300)}`,
    'Write a test file such as sign-up.browser.yaml, or name the file or its folder',
  );
}

/** The files that paths, folders and patterns name. With none, those under the working folder. */
export async function findFiles(given: readonly string[]): Promise<WantedFile[]> {
  return (await Promise.all((given.length ? given : ['.']).map(filesNamedBy))).flat();
}

async function readTestFile(file: string): Promise<TestCase[]> {
  const refuse = (cause: string, next: string, line: number = 1): never => {
    throw new BrokenFiles([{ file, line, cause, next }]);
  };
  const refuseUnread = (error: unknown): never => refuse(`it cannot be read: ${messageOf(error)}`, 'Check its rights');
  if ((await stat(file).catch(refuseUnread)).size > LIMITS.testFileBytes)
    refuse(`it is larger than ${LIMITS.testFileBytes / 1e6} MB`, 'Split it into several files');
  const text = decodeText(await readFile(file).catch(refuseUnread));
  if (isMisdecoded(text))
    refuse('this line is not UTF-8 text', 'Save the file as UTF-8', text.split('\n').findIndex(isMisdecoded) + 1);
  return parseTestFile(text, file);
}

/** The files' tests, in a fixed order. Throws `BrokenFiles` with the faults of them all. */
export async function readTests(files: readonly WantedFile[]): Promise<TestCase[]> {
  const tests: TestCase[] = [];
  const faults: FileFault[] = [];
  for (const file of [...new Set(files.map((each) => each.file))].sort()) {
    try {
      tests.push(...(await readTestFile(file)));
    } catch (error) {
      if (!(error instanceof BrokenFiles)) throw error;
      faults.push(...error.faults);
    }
  }
  if (faults.length) throw new BrokenFiles(faults);
  return tests;
}

/** Whether a test was asked for. A line names the test that it is part of. */
export function isWanted(test: TestCase, tests: readonly TestCase[], files: readonly WantedFile[]): boolean {
  const testAt = (line: number): TestCase | undefined =>
    tests.findLast((each) => each.file === test.file && each.line <= line);
  return files.some(({ file, line }) => file === test.file && (line === undefined || testAt(line) === test));
}
