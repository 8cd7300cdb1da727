import { describeMock, type MockRule, type MockUse } from '../core/mock-use.js';
import { clip } from '../core/text.js';
import type { Halt } from './result.js';

/** The mocks that a run's own steps have set. While one has taken no request, the checks say nothing of its case. */
export class OwnMocks {
  #unmatched: MockRule[] = [];
  #wereReported = false;

  /** `uses` gives the session's mocks, oldest first. */
  constructor(private readonly uses: () => MockUse[] | undefined) {}

  /** Call this before a mock op too, which may drop a mock along with its count. */
  haveAllMatched(): boolean {
    this.#unmatched = this.#unmatched.filter((rule) => !this.#latest((use) => isSame(use, rule))?.hits);
    return !this.#unmatched.length;
  }

  /** A mock op has run. After a halt, it is the caller's correction of the mocks that the halt named. */
  noteOp(hasAdded: boolean): void {
    if (this.#wereReported) [this.#unmatched, this.#wereReported] = [[], false];
    const added = hasAdded && this.#latest(() => true);
    if (added) this.#unmatched = [...this.#unmatched.filter((rule) => !isSame(rule, added)), added];
  }

  halt(): Halt | undefined {
    if (this.haveAllMatched()) return undefined;
    this.#wereReported = true;
    const named = clip(this.#unmatched.map(describeMock).join('; '), 200);
    return {
      status: 'unconfirmed',
      cause: `the checks pass, but prove nothing of a mock that no request has matched: ${named}`,
      next: 'See the real addresses with "inspect the network", and correct the glob (* is its wildcard). If the mock was only a precaution, resume with the step "stop mocking"',
    };
  }

  #latest(fits: (use: MockUse) => boolean): MockUse | undefined {
    return this.uses()?.findLast((use) => !use.isOff && fits(use));
  }
}

function isSame(a: MockRule, b: MockRule): boolean {
  return a.url === b.url && a.method === b.method;
}
