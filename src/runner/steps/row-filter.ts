// Decides which rows `for each row with <words>` is for.
import { showsWords } from '../../observer/whole-words.js';
import { bare } from '../../observer/wording.js';
import type { Cells } from '../../rows/row-identity.js';

function shownIn(cells: Cells): [column: string, value: string][] {
  return [...cells].filter(([column]) => !column.endsWith(' url'));
}

/** Whether the words are a whole cell, or a column's name and its cell, as in "Status Open". */
function isWholeCell(words: string, cells: Cells): boolean {
  const wanted = bare(words);
  return shownIn(cells).some(([column, value]) =>
    ['', `${column} `, `${column} is `, `${column} = `].some((lead) => bare(lead + value) === wanted),
  );
}

/**
 * Whether the row has the words. Undefined if they are only a part of a cell here, and a whole cell in another row:
 * beside a row with Milk, "Oat milk" may or may not be meant.
 */
export function hasRowWords(words: string, cells: Cells, all: readonly Cells[]): boolean | undefined {
  if (isWholeCell(words, cells)) return true;
  if (!shownIn(cells).some(([, value]) => showsWords([value], words))) return false;
  return all.some((other) => isWholeCell(words, other)) ? undefined : true;
}
