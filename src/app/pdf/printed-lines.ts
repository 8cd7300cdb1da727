// Puts a page's pieces of text into lines as they are printed. A PDF may draw them in any order.
import { hasRightToLeft, inReadingOrder, isMostlyRightToLeft } from './reading-order.js';

export interface TextPiece {
  str: string;
  dir: string;
  transform: number[];
  width: number;
  hasEOL: boolean;
}

/** Text on one baseline. Its place is measured along and across its own direction. */
interface Run {
  text: string;
  angle: number;
  left: number;
  right: number;
  baseline: number;
  size: number;
  isRightToLeft: boolean;
}

interface Line extends Run {
  parts: Run[];
}

/** The share of the font's size within which two places count as one. */
const NEAR = 0.15;
/** A column whose usual line is this long is running text, and a shorter one holds labels or values. */
const PROSE_CHARACTERS = 25;

function runOf({ str, dir, width, transform: [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0] }: TextPiece): Run {
  const angle = Math.atan2(b, a);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const left = x * cos + y * sin;
  const place = { left, right: left + width, baseline: y * cos - x * sin };
  return { text: str, angle, ...place, size: Math.hypot(c, d), isRightToLeft: dir === 'rtl' };
}

function isLevel(a: Run, b: Run): boolean {
  return a.angle === b.angle && Math.abs(a.baseline - b.baseline) <= Math.min(a.size, b.size) * NEAR;
}

function overlaps(a: Run, b: Run): boolean {
  return a.left < b.right && b.left < a.right;
}

/** A footnote's mark, a power or raised cents would otherwise become more digits of the number before them. */
function textAfter(last: Run, run: Run): string {
  const isRaised = run.size < last.size && run.baseline - last.baseline > last.size * NEAR;
  return isRaised && /\d$/.test(last.text) && /^\d/.test(run.text) ? `^${run.text}` : run.text;
}

/** The lines in the order in which they are drawn. */
function drawnLines(pieces: readonly TextPiece[]): Line[] {
  const lines: Line[] = [];
  let line: Line | undefined;
  let last: Run | undefined;
  for (const piece of pieces) {
    const run = runOf(piece);
    // Bold type is often faked by drawing the same words twice.
    const isEcho =
      last?.text === run.text && isLevel(last, run) && Math.abs(last.left - run.left) < (run.right - run.left) * NEAR;
    if (!run.text.trim()) {
      if (line) line.text += run.text;
    } else if (!isEcho) {
      // A label may be drawn after its value.
      if (line && last && isLevel(last, run) && run.right < line.left && !run.isRightToLeft && !line.isRightToLeft)
        line = undefined;
      if (line && last) {
        line.text += textAfter(last, run);
        line.parts.push({ ...run, text: textAfter(last, run) });
        [line.left, line.right] = [Math.min(line.left, run.left), Math.max(line.right, run.right)];
      } else {
        line = { ...run, parts: [run] };
        lines.push(line);
      }
      last = run;
    }
    if (piece.hasEOL) line = undefined;
  }
  return lines;
}

/** The lines that stand in columns of running text. */
function proseAmong(lines: readonly Run[]): Set<Run> {
  const columns: Run[][] = [];
  for (const line of lines) {
    const above = columns.at(-1)?.at(-1);
    if (above && line.baseline < above.baseline && overlaps(above, line)) columns.at(-1)?.push(line);
    else columns.push([line]);
  }
  const isProse = (column: Run[]): boolean =>
    column.length > 1 && column.filter(({ text }) => text.length >= PROSE_CHARACTERS).length * 2 >= column.length;
  return new Set(columns.filter(isProse).flat());
}

/** A label and its value share a line however they were drawn, but columns of running text are read one by one. */
export function printedLines(pieces: readonly TextPiece[]): string[] {
  const lines = drawnLines(pieces);
  const prose = proseAmong(lines);
  const rows: Line[][] = [];
  for (const line of lines) {
    const isBeside = (other: Run): boolean =>
      isLevel(other, line) && !overlaps(other, line) && !(prose.has(other) && prose.has(line));
    const row = rows.findLast((each) => each.every(isBeside));
    if (row) row.push(line);
    else rows.push([line]);
  }
  const isPageRightToLeft = isMostlyRightToLeft(lines.map(({ text }) => text).join(''));
  return rows.map((row) => {
    // A row with no such letters still follows the order of its table's headings.
    if (isPageRightToLeft || row.some(({ text }) => hasRightToLeft(text)))
      return inReadingOrder(
        row.flatMap(({ parts }) => parts),
        isPageRightToLeft,
      );
    return row
      .sort((a, b) => a.left - b.left)
      .map(({ text }) => text)
      .join(' ');
  });
}
