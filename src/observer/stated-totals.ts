// Reads what the words around a list say of its size: "21–40 of 55", "Page 2 of 3", "55 results".

const NUMBER = String.raw`(\d{1,3}(?:[,.'\u00a0\u202f]\d{3})+|\d+)`;
const OF = '(?:of|out of|von|sur|de|di|van|av|af|z|из|/)';
/** "100+" and "10k" are no totals. */
const WHOLE = String.raw`(?![\d+%kKM]|[,.]\d)`;
const NOUNS =
  'results?|items?|rows?|records?|entries|entry|matches|hits|Ergebnisse|Einträge|Treffer|résultats|resultados|risultati|resultaten|wyników|результат(?:а|ов)?';
const RANGE = new RegExp(
  String.raw`(?<![\d/-])${NUMBER} ?(?:[-–—]|to|bis|à|a) ?${NUMBER} ?(?:\p{L}+ )?${OF} ?${NUMBER}${WHOLE}`,
  'iu',
);
const PAGE = new RegExp(String.raw`(?:page|seite|página|pagina|strona) ?(\d+) ?${OF} ?${NUMBER}${WHOLE}`, 'iu');
const SHOWN = new RegExp(
  String.raw`^(?:(?:showing|displaying|viewing|loaded|you[’']ve viewed) (?:(?:the )?(?:first|top|latest) )?${NUMBER} of ${NUMBER}${WHOLE}|${NUMBER} of ${NUMBER} (?:${NOUNS}|shown|loaded)\.?$)`,
  'iu',
);
const FIRST = new RegExp(
  String.raw`(?:(?:showing|displaying|only)(?: only)? (?:the )?(?:first|top|latest|last|most recent)|(?:limited|truncated) to(?: the first)?) ${NUMBER}\b(?! (?:second|minute|hour|day|week|month|year))`,
  'iu',
);
const BEFORE_COUNT =
  'total|(?:we )?found|all|there are|insgesamt|il y a|se (?:encontraron|han encontrado)|hay|trovat[ie]|znaleziono|найдено|всего';
const AFTER_COUNT = 'found|in total|total|gefunden|insgesamt|trouvée?s|encontrad[oa]s|trovat[ie]|gevonden';
/** Chinese, Japanese and Korean put a word for "in all" before the number, and a counter after it. */
const IN_ALL = new RegExp(`^(?:共|全|총) ?${NUMBER} ?[条條件건]`, 'u');
const COUNT = new RegExp(
  String.raw`^\(?(?:(?:${BEFORE_COUNT}):? )?${NUMBER} (?:total |matching )?(\p{L}+)(?: (?:${AFTER_COUNT}))?[.)]?(?: ?\(.*)?$`,
  'iu',
);
const TITLED = new RegExp(String.raw`^(?:total )?(\p{L}+)(?: ?\(${NUMBER}\)|: ${NUMBER})$`, 'iu');
const BARE_TOTAL = new RegExp(`^total:? ${NUMBER}$`, 'iu');
const GENERAL_NOUN = new RegExp(`^(?:${NOUNS})$`, 'iu');

export type Statement =
  | { kind: 'range'; from: number; to: number; total: number }
  | { kind: 'page'; page: number; pages: number }
  | { kind: 'count'; total: number }
  /** The list is cut off after this many rows. */
  | { kind: 'first'; count: number };

const numberOf = (digits: string = ''): number => Number(digits.replace(/\D/g, ''));

/** A word without the ending of an English plural, so that "issue" and "Issues" compare equal. */
export function singular(word: string): string {
  return word
    .toLowerCase()
    .replace(/ies$/, 'y')
    .replace(/(?<=ch|sh|x|ss)es$|(?<!s)s$/, '');
}

/** `nouns` are the singular words for the list's rows. In a pager, any noun is one. */
export function statementIn(text: string, nouns: ReadonlySet<string>, isInPager: boolean): Statement | undefined {
  const [from = 0, to = 0, total] = RANGE.exec(text)?.slice(1).map(numberOf) ?? [];
  if (total !== undefined && from <= to && from <= total) return { kind: 'range', from, to, total };
  const [page = 0, pages] = PAGE.exec(text)?.slice(1).map(numberOf) ?? [];
  if (pages !== undefined && page <= pages) return { kind: 'page', page, pages };
  const shown = SHOWN.exec(text);
  if (shown) return { kind: 'count', total: numberOf(shown[2] ?? shown[4]) };
  const [, inAll] = IN_ALL.exec(text) ?? [];
  if (inAll) return { kind: 'count', total: numberOf(inAll) };
  const [, first] = FIRST.exec(text) ?? [];
  if (first) return { kind: 'first', count: numberOf(first) };
  const isForRows = (noun: string): boolean => GENERAL_NOUN.test(noun) || nouns.has(singular(noun));
  const [, count, noun = ''] = COUNT.exec(text) ?? [];
  if (count && (isForRows(noun) || (isInPager && /^(?!pages)\p{Ll}{3,}s$/u.test(noun))))
    return { kind: 'count', total: numberOf(count) };
  const [, title = '', inBrackets, afterColon] = TITLED.exec(text) ?? [];
  // "Rows: 20" is as often the size of a page.
  if (/s$/i.test(title) && isForRows(title) && (inBrackets || /^total /i.test(text)))
    return { kind: 'count', total: numberOf(inBrackets ?? afterColon) };
  const [, bare] = (isInPager && BARE_TOTAL.exec(text)) || [];
  return bare ? { kind: 'count', total: numberOf(bare) } : undefined;
}
