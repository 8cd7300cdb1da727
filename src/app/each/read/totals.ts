// Finds the rows that add up other rows, and so are not to be entered.
import { quote } from '../../../core/text.js';
import { meaningsOf, parseNumber } from '../../../observer/numbers.js';
import { isFilled, refuse, type SheetRow } from './sheet.js';

const TOTAL_WORD =
  /^(?:grand |sub-? ?)?(?:totals?|sum|summe|gesamt(?:summe)?|zwischensumme|totaal|totale|sous-total|suma|razem|итого|合計|合计|总计)(?![\p{L}\d])|\s(?:sub)?total:?$/iu;
const HALF_A_CENT = 0.005;

/** Each number that the text may mean. */
function numbersIn(text: string = ''): number[] {
  const number = parseNumber(text);
  return number ? meaningsOf(number).map(Number) : [];
}

/** For each number in `row`, whether it is the sum of its column in `above`. */
function sumsIn(row: SheetRow, above: readonly SheetRow[]): boolean[] {
  return row.cells.flatMap(({ text }, column) => {
    const totals = numbersIn(text);
    if (!totals.length) return [];
    const amounts = above.map(({ cells }) => numbersIn(cells[column]?.text));
    const sums = [0, -1].map((reading) => amounts.reduce((sum, each) => sum + (each.at(reading) ?? 0), 0));
    return totals.some((total) => total !== 0 && sums.some((sum) => Math.abs(sum - total) < HALF_A_CENT));
  });
}

/** Whether `row` leaves empty a column that has words in every row of `above`. */
function lacksWords(row: SheetRow, above: readonly SheetRow[]): boolean {
  const hasWords = (column: number): boolean =>
    above.every(({ cells }) => cells[column]?.text && !numbersIn(cells[column].text).length);
  return above[0]?.cells.some((_, column) => !isFilled(row.cells[column]) && hasWords(column)) ?? false;
}

/**
 * A row is a total if a formula says so, or if it adds up the rows above and has no words but a label such as "Total".
 * Throws for a last row that has only the label to show for it, since that could also be a name.
 */
export function findTotals(rows: readonly SheetRow[]): Set<SheetRow> {
  const totals = new Set<SheetRow>();
  const data: SheetRow[] = [];
  let groupStart = 0;
  for (const row of rows) {
    const isLast = row === rows.at(-1);
    const isSuspect = isLast || row.cells.some(({ text }) => TOTAL_WORD.test(text));
    const [label, ...words] = isSuspect ? row.cells.filter(({ text }) => text && !numbersIn(text).length) : [];
    const isLabelled = label !== undefined && !words.length && TOTAL_WORD.test(label.text);
    const isBare = !label && isLast && data.length > 1 && lacksWords(row, data);
    const addsUp = (above: readonly SheetRow[]): boolean => sumsIn(row, above).includes(true);
    if (
      row.cells.some(({ isTotal }) => isTotal) ||
      ((isLabelled || isBare) && [data.slice(groupStart), data].some(addsUp))
    ) {
      totals.add(row);
      groupStart = data.length;
    } else if (isLabelled && isLast && data.length) {
      refuse(
        `row ${row.number}, ${quote(label.text)}, looks like a row of totals, but does not add up the rows above`,
        'Delete it, or move it up if it is to be entered',
      );
    } else data.push(row);
  }
  return totals;
}
