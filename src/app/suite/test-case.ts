// A test as its file gives it, and the faults that keep a file from running.
import { Failure } from '../../core/failure.js';
import type { GoalInput } from '../goals/request.js';

/** One entry of a test file, as a program writes it. */
export interface TestInput extends Omit<GoalInput, 'expect'> {
  name: string;
  expect?: string | readonly string[];
  /** Makes this a set-up test. Tests whose `storage` has this name start with the cookies and storage it ends with. */
  save_storage?: string;
  /** `true`, or the reason why the test is not run. */
  skip?: boolean | string;
}

/** Where the parts of a test, or of one of its groups, stand in the file. */
export interface TaskLines {
  start: number;
  url: number;
  /** The steps as they run. One entry of the file may give several. */
  steps: { text: string; line: number }[];
  checks: number[];
}

/** A saved storage, by its name or path, and the line that names it. */
export interface StorageUse {
  name: string;
  line: number;
}

export interface TestCase {
  name: string;
  /** The file's path, as messages show it. */
  file: string;
  line: number;
  /** The goal's arguments, with `expect` turned into checks at the end of `verify`. */
  goal: GoalInput;
  saveStorage?: string;
  /** The storage that the test starts from or loads, and that it saves, in a field or in a step. */
  loads: StorageUse[];
  saves: StorageUse[];
  /** Why the test is not run. It is empty if no reason was given. */
  skip?: string;
  lines: TaskLines;
  groupLines: TaskLines[];
}

export interface FileFault {
  file: string;
  line: number;
  cause: string;
  next: string;
}

const FAULTS_SHOWN = 20;

/** Names every fault with its file and line. */
export class BrokenFiles extends Failure {
  constructor(readonly faults: readonly FileFault[]) {
    const lines = faults
      .slice(0, FAULTS_SHOWN)
      .map(({ file, line, cause, next }) => `${file}:${line}: ${cause}. ${next}.`);
    const more = faults.length > FAULTS_SHOWN ? [`… and ${faults.length - FAULTS_SHOWN} more.`] : [];
    super('invalid_request', ['the tests cannot be read', ...lines, ...more].join('\n'), 'No test was run');
  }
}
