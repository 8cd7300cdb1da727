import { messageOf } from '../../../core/failure.js';
import { type Cell, cellOf, isFilled, refuse, requireSize, type Sheet, type SheetRow } from './sheet.js';

const SHAPE = 'Give a list of objects, such as [{"Name": "Ada"}, {"Name": "Grace"}]';

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** The list itself, or the only list in an object such as `{"rows": […]}`. */
function listIn(data: unknown): unknown[] {
  if (Array.isArray(data)) return data;
  const [list, other] = isRecord(data) ? Object.values(data).filter(Array.isArray) : [];
  return list?.some(isRecord) && !other ? list : refuse('the JSON is not one list of rows', SHAPE);
}

/** With `isLines`, each line of the text is one row. Numbers keep the digits that were written. */
export async function readJson(text: string, isLines: boolean): Promise<Sheet> {
  const { isLosslessNumber, parseJson } = await import('./parsers.js');
  const parse = (json: string, what: string): unknown => {
    try {
      return parseJson(json);
    } catch (error) {
      return refuse(`${what} is not JSON: ${messageOf(error)}`, 'Correct it');
    }
  };
  const jsonCell = (value: unknown): Cell =>
    typeof value === 'object' && value !== null && !isLosslessNumber(value)
      ? { text: '', fault: 'holds a list or an object, and not one value' }
      : cellOf(String(value ?? ''));
  const lines = isLines ? text.trimEnd().split('\n') : [];
  requireSize(lines.length, 0);
  const items = isLines
    ? lines.map((line, at) => (line.trim() ? parse(line, `line ${at + 1}`) : {}))
    : listIn(parse(text, 'the file'));
  if (items.length && !items.some(isRecord)) refuse('the rows of the JSON are not objects', SHAPE);
  const header = [...new Set(items.filter(isRecord).flatMap(Object.keys))];
  requireSize(items.length, header.length);
  const rows = items.map((item, at): SheetRow => {
    if (!isRecord(item)) return { number: at + 1, cells: [], fault: 'it is not an object' };
    return { number: at + 1, cells: header.map((name) => jsonCell(Object.hasOwn(item, name) ? item[name] : '')) };
  });
  return { header, rows: rows.filter(({ cells, fault }) => fault || cells.some(isFilled)) };
}
