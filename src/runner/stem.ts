import type { PageElement } from '../observer/model.js';
import { bare, fold, indexOfWords } from '../observer/wording.js';

/** A control's name without the words that name its row: "Remove Linen apron" gives "remove". */
export function stemOf({ name, row = [] }: PageElement): string {
  const words = bare(name) || fold(name);
  const starts = row.map((piece) => indexOfWords(words, bare(piece))).filter((at) => at > 0);
  // "Delete message from Ann" names only the start of its row's line.
  const [, lead = words, owner = ''] = /^(.+? (?:from|by|for)) (.+)$/.exec(words) ?? [];
  if (row.some((piece) => indexOfWords(bare(piece), owner) === 0)) starts.push(lead.length);
  return words.slice(0, Math.min(words.length, ...starts)).trim();
}

/** The stem of a control that removes its row. */
export const REMOVES =
  /^(?:remove|delete|discard|dismiss|trash|entfernen|loschen|supprimer|retirer|eliminar|quitar|rimuovi|удалить|删除|移除|削除|삭제|[x×✕✖]|🗑\ufe0f?)(?: (?:this )?(?:item|row|line|entry|product|message|task)(?: from)?| from \w+(?: \w+)?)?$/iu;
