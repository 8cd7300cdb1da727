// Reads the tables that a `read` step names, a row to a line.
import { hasWords } from '../../observer/matcher.js';
import type { StepContext } from '../step-context.js';

const TABLE = /^(?:(?:whole|entire|data)\s+)?(?:(.+?)\s+)?(table|grid|list)(?:\s+of\s+(?:the\s+)?(.+))?$/i;
const OPENING = '[table]';

/** The rows of the tables that `words` name by caption or by a column. Undefined if they name none. */
export async function tableRows({ driver, deadline }: StepContext, words: string): Promise<string[] | undefined> {
  const [, before, noun, after] = TABLE.exec(words) ?? [];
  const name = before ?? after;
  // A list may be no table at all, so only a table's own name makes it that list.
  const isList = noun?.toLowerCase() === 'list';
  if (!noun || (isList && !name) || /^table of contents$/i.test(words)) return undefined;
  const tables: string[][] = [];
  for (const line of await driver.text(deadline, { kind: 'tables' })) {
    if (line.startsWith(OPENING)) tables.push([line]);
    else tables.at(-1)?.push(line);
  }
  const byLine = (at: number): string[][] => tables.filter((lines) => !name || hasWords(lines[at] ?? '', name));
  const named = [byLine(0), isList ? [] : byLine(1)].find((found) => found.length) ?? [];
  const lines = named.flat().filter((line, at) => at > 0 || line !== OPENING);
  return lines.length ? lines : undefined;
}
