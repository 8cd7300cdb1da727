// Reads the tables that a `read` step names, a row to a line. The rows are those that `collect` takes.
import type { PageList } from '../../browser/query/page-list.js';
import { hasWords } from '../../observer/matcher.js';
import { listsThatFit } from '../../rows/choose-list.js';
import { ColumnSet } from '../../rows/columns.js';
import type { StepContext } from '../step-context.js';

const TABLE = /^(?:(?:whole|entire|data)\s+)?(?:(.+?)\s+)?(table|grid|list)(?:\s+of\s+(?:the\s+)?(.+))?$/i;
/** A reply has room for far fewer. */
const MOST_ROWS = 2_000;

const lineOf = (cells: readonly string[]): string => cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ');

/** The lines, and the same lines without the links' addresses, for a reply that has no room for those. */
export interface TableLines {
  lines: string[];
  shorter: string[];
}

async function linesOf({ deadline }: StepContext, list: PageList): Promise<TableLines> {
  const pulled = await list.pull({ most: MOST_ROWS, scroll: 'none', takesEmpty: true }, deadline);
  if (!pulled) return { lines: [], shorter: [] };
  const columns = new ColumnSet();
  const rows = columns.arrange(pulled.columns, pulled.rows);
  const rest = pulled.stop === 'more' ? [[`[the first ${MOST_ROWS} rows; collect takes more]`]] : [];
  const upTo = (width: number): string[] =>
    [...rest, ...[columns.names, ...rows].map((cells) => cells.slice(0, width)), ...list.offer.notes].map(lineOf);
  return { lines: upTo(columns.names.length), shorter: upTo(pulled.columns.length) };
}

/** The rows of the tables that `words` name by caption or by a column. Undefined if they name none. */
export async function tableRows(ctx: StepContext, words: string): Promise<TableLines | undefined> {
  const [, before, noun, after] = TABLE.exec(words) ?? [];
  const name = before ?? after;
  // A list may be no table at all, so only a table's own name makes it that list.
  const isList = noun?.toLowerCase() === 'list';
  if (!noun || (isList && !name) || /^table of contents$/i.test(words)) return undefined;
  const tables = (await ctx.driver.lists(ctx.deadline)).filter(
    ({ offer }) => offer.shape.kind === 'table' && (!isList || offer.names.some((each) => hasWords(each, name ?? ''))),
  );
  const offers = tables.map(({ offer }) => offer);
  const fitting = listsThatFit(offers, { name });
  const all: TableLines = { lines: [], shorter: [] };
  for (const list of tables.filter(({ offer }) => fitting.includes(offer))) {
    const opening = fitting.length > 1 ? [`[table] ${list.offer.names[0] ?? ''}`.trim()] : [];
    const { lines, shorter } = await linesOf(ctx, list);
    all.lines.push(...opening, ...lines);
    all.shorter.push(...opening, ...shorter);
  }
  return all.lines.length ? all : undefined;
}
