// Which tests start from the storage that other tests save.
import { existsSync } from 'node:fs';
import { quote } from '../../core/text.js';
import { isStorageName } from '../storage/storage-files.js';
import { absolutePath } from '../storage/uploads.js';
import { BrokenFiles, type FileFault, type StorageUse, type TestCase } from './test-case.js';

/** The set-up tests that each test waits for. */
export type SetUps = ReadonlyMap<TestCase, readonly TestCase[]>;

/** Two spellings of one file have the same key. Case does not count, as it does not on macOS and Windows. */
function keyOf(given: string): string {
  return (isStorageName(given) ? given.replace(/\.json$/i, '') : absolutePath(given)).toLowerCase();
}

/** The tests that save this storage, each with the name under which it does. */
export function saversOf(name: string, tests: readonly TestCase[]): (StorageUse & { test: TestCase })[] {
  return tests.flatMap((test) =>
    test.saves.filter((saved) => keyOf(saved.name) === keyOf(name)).map((saved) => ({ ...saved, test })),
  );
}

/** Whether a test starts from storage that none of them saves. */
export function lacksSetUp(tests: readonly TestCase[]): boolean {
  return tests.some(({ loads }) => loads.some(({ name }) => !saversOf(name, tests).length));
}

/** A bare name never means one in the state folder, which may be left from any earlier day. */
function isOwnFile(name: string): boolean {
  return (!isStorageName(name) || /\.json$/i.test(name)) && existsSync(absolutePath(name));
}

/** Follows `wanted` to all that they need among `tests`. Throws `BrokenFiles` if that is not clear, or cannot be met. */
export function findSetUps(wanted: readonly TestCase[], tests: readonly TestCase[]): SetUps {
  const setUps = new Map<TestCase, TestCase[]>();
  const faults: FileFault[] = [];
  const follow = (test: TestCase, waiting: readonly TestCase[]): void => {
    if (setUps.has(test)) return;
    const needed: TestCase[] = [];
    setUps.set(test, needed);
    for (const { name, line } of test.skip === undefined ? test.loads : []) {
      const refuse = (cause: string, next: string): number => faults.push({ file: test.file, line, cause, next });
      const [first, second] = new Set(saversOf(name, tests).map((saver) => saver.test));
      if (!first) {
        if (!isOwnFile(name))
          refuse(
            `no test saves the storage ${quote(name, 200)}, and it is no file`,
            'Give a set-up test that name as save_storage, or give the path of a storage file',
          );
      } else if (second) {
        const places = [first, second].map(({ file, line }) => `${file}:${line}`).join(' and ');
        refuse(`the storage ${quote(name, 200)} is saved by both ${places}`, 'Give each its own name');
      } else if (first === test || waiting.includes(first)) {
        refuse(`the test that saves ${quote(name, 200)} would have to wait for itself`, 'Save under another name');
      } else {
        needed.push(first);
        follow(first, [...waiting, test]);
      }
    }
  };
  for (const test of wanted) follow(test, []);
  if (faults.length) throw new BrokenFiles(faults);
  return setUps;
}

/** The tests, and every set-up test that they need. */
export function withSetUps(tests: readonly TestCase[], setUps: SetUps): Set<TestCase> {
  const all = new Set(tests);
  for (const test of all) for (const needed of setUps.get(test) ?? []) all.add(needed);
  return all;
}
