// Reads the tables that a `read` step names, a row to a line.
import { hasWords } from '../../observer/matcher.js';
import type { StepContext } from '../step-context.js';

const TABLE = /^(?:(?:whole|entire|data)\s+)?(?:(.+?)\s+)?(?:table|grid)(?:\s+of\s+(?:the\s+)?(.+))?$/i;
const OPENING = '[table]';

/** The rows of the tables that `words` name by caption or by a column. Undefined if they name none. */
export async function tableRows({ driver, deadline }: StepContext, words: string): Promise<string[] | undefined> {
  const [isTable, before, after] = TABLE.exec(words) ?? [];
  if (!isTable || /^table of contents$/i.test(words)) return undefined;
  const tables: string[][] = [];
  for (const line of await driver.text(deadline, { kind: 'tables' })) {
    if (line.startsWith(OPENING)) tables.push([line]);
    else tables.at(-1)?.push(line);
  }
  const name = before ?? after;
  const byLine = (at: number): string[][] => tables.filter((lines) => !name || hasWords(lines[at] ?? '', name));
  const named = [byLine(0), byLine(1)].find((found) => found.length) ?? [];
  const lines = named.flat().filter((line, at) => at > 0 || line !== OPENING);
  return lines.length ? lines : undefined;
}
