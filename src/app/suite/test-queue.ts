// Hands tests to the workers, each only after its set-up tests have passed.
import { Signal } from '../../core/signal.js';
import { quote } from '../../core/text.js';
import type { TestResult, TestStatus } from '../../report/suite/model.js';
import type { SuitePlan } from './plan.js';
import type { TestCase } from './test-case.js';

export type TestEnding = Omit<TestResult, 'name' | 'file' | 'line'>;

export function notRun(status: TestStatus, reason?: string): TestEnding {
  return { status, reason: reason || undefined, ms: 0, warnings: [], trace: [] };
}

export class TestQueue {
  readonly endings = new Map<TestCase, TestEnding>();
  readonly #waiting: Set<TestCase>;
  readonly #changed = new Signal();

  constructor(
    private readonly plan: SuitePlan,
    private readonly onEnd: (test: TestCase, ending: TestEnding) => void,
  ) {
    // Set-up tests go first, so that those who wait for them can start soon.
    this.#waiting = new Set([...plan.tests.filter(({ saves }) => saves.length), ...plan.tests]);
  }

  /** Whether a test has yet to be taken. */
  get hasWaiting(): boolean {
    return this.#waiting.size > 0;
  }

  /** Ends the tests that their files skip. */
  start(): void {
    for (const test of this.#waiting) if (test.skip !== undefined) this.end(test, notRun('skipped', test.skip));
  }

  /** The next test that may run, as soon as there is one. Undefined once all are taken. */
  async take(): Promise<TestCase | undefined> {
    while (this.hasWaiting) {
      const ready = [...this.#waiting].find((test) => this.#setUpsOf(test).every((each) => this.endings.has(each)));
      if (ready) {
        this.#waiting.delete(ready);
        return ready;
      }
      let stop = (): void => {};
      await new Promise<void>((resolve) => {
        stop = this.#changed.on(resolve);
      });
      stop();
    }
    return undefined;
  }

  end(test: TestCase, ending: TestEnding): void {
    this.#waiting.delete(test);
    this.endings.set(test, ending);
    this.onEnd(test, ending);
    if (ending.status !== 'passed') {
      const reason = `its set-up ${quote(test.name)} ${ending.status === 'failed' ? 'failed' : 'did not run'}`;
      const status = ending.status === 'interrupted' ? 'interrupted' : 'skipped';
      for (const other of this.#waiting)
        if (this.#setUpsOf(other).includes(test)) this.end(other, notRun(status, reason));
    }
    this.#changed.emit();
  }

  /** Ends every test that has not been taken. */
  abandon(reason: string): void {
    const left = [...this.#waiting];
    this.#waiting.clear();
    for (const test of left) this.end(test, notRun('interrupted', reason));
  }

  #setUpsOf(test: TestCase): readonly TestCase[] {
    return this.plan.setUps.get(test) ?? [];
  }
}
