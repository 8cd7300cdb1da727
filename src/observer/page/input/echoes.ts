// Where text went that a field no longer holds. A console or a list of tags shows it outside the field.

import { difference } from '../../difference.js';
import type { Scan } from '../dom/items.js';
import { scanPage } from '../snapshot/scan.js';

/** `whole`: the page shows the text anew. `some`: new text has a part of it, or quotes it, as a complaint does. */
export type Echo = 'whole' | 'some' | 'none';

/** What a tag has beside its text. */
const REMOVE_MARK = /^(?:x|remove|delete|close|cancel)$/;

function wordsIn(texts: string[]): string[] {
  return texts.flatMap((text) => text.toLowerCase().match(/[\p{L}\p{N}\p{M}]+/gu) ?? []);
}

/** How the text that the page has gained since the scan `before` repeats `typed`. */
export function echoOf(typed: string, before: Scan): Echo {
  const wanted = wordsIn([typed]);
  const { added, removed } = difference(before.blocks, scanPage().blocks, ({ text }) => text);
  const echoes = added.filter(({ text }) => wanted.some((word) => text.toLowerCase().includes(word)));
  if (!echoes.length) return 'none';
  // A console or a row of tags adds to a line that was there, so that line's old words are not new.
  const shown = new Set(wordsIn(echoes.map(({ text }) => text)));
  const earlier = removed.filter(({ text }) => wordsIn([text]).every((word) => shown.has(word)));
  const [old, now] = [earlier, echoes].map((blocks) => wordsIn(blocks.map(({ text }) => text)));
  const gained = difference(old ?? [], now ?? [], (word) => word).added;
  const { added: extra, removed: missing } = difference(wanted, gained, (word) => word);
  const isContinued = echoes.some(({ text }) => removed.some((line) => text === line.text + typed));
  return isContinued || (!missing.length && extra.every((word) => REMOVE_MARK.test(word))) ? 'whole' : 'some';
}
