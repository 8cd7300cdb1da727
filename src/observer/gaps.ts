// The parts of a page that a read could not cover. While there is one, nothing can be called absent.
import { LIMITS } from '../core/limits.js';
import { plural, quote } from '../core/text.js';

export type Gap =
  | { kind: 'silent_frame' | 'deep_frame' }
  /** `doubt` completes "the PDF …", and `name` is a download's. The observer knows neither, as it cannot read a PDF. */
  | { kind: 'pdf'; doubt?: string; name?: string }
  /**
   * A virtual list. `total` is known only if the page declares it. `sawItGo` says that the words that a wait expects to
   * go were on show, and went although nothing was scrolled.
   */
  | { kind: 'rows'; drawn: number; total?: number; sawItGo?: boolean };

function describeGap(gap: Gap, count: number): string {
  switch (gap.kind) {
    case 'pdf':
      return `the PDF ${gap.name ? `${quote(gap.name)} ` : ''}${gap.doubt ?? 'was not read'}`;
    case 'silent_frame':
      return `${plural(count, 'frame')} could not be read`;
    case 'deep_frame':
      return `frames nested more than ${LIMITS.frameDepth} deep are not read`;
    case 'rows': {
      const share = gap.total ? `${gap.drawn} of its ${gap.total} rows` : `${gap.drawn} rows and has more`;
      return `a list has drawn only ${share} (scroll it, or narrow it with the page's own search)`;
    }
  }
}

/** One clause for each kind of gap. */
export function describeGaps(gaps: readonly Gap[]): string {
  return gaps
    .filter((gap, index) => gaps.findIndex(({ kind }) => kind === gap.kind) === index)
    .map((gap) => describeGap(gap, gaps.filter(({ kind }) => kind === gap.kind).length))
    .join('; ');
}

/** The line that goes with a reading of the page, if it had gaps. */
export function warnOfGaps(gaps: readonly Gap[]): string | undefined {
  return gaps.length ? `this is not the whole page: ${describeGaps(gaps)}` : undefined;
}

/** Why `what`, which was not found, cannot be called absent. Undefined if it can. */
export function doubtAbsence(what: string, gaps: readonly Gap[]): string | undefined {
  return gaps.length ? `${what} was not found, but ${describeGaps(gaps)}` : undefined;
}
