// Finds a secret in a page's text, even where the page has encoded, escaped, regrouped or shortened it.

import { escapeRegExp, NOT_IN_FILE_NAMES, oneLine } from '../core/text.js';

/** A shorter value turns up inside other words by chance, so it counts only when it stands alone. */
const SHORT = 6;
/** A value this long is no ordinary word, so it matches in upper or lower case, which a page's CSS can change. */
const DISTINCTIVE = 10;
/** A long value is looked for in pieces, which keeps each expression small. */
const PIECE = 128;
const SHORTEST_PART = 4;

const NAMED_ESCAPES: Record<string, string[]> = {
  '&': ['&amp;'],
  '<': ['&lt;'],
  '>': ['&gt;'],
  '"': ['&quot;', '\\\\"'],
  "'": ['&apos;', "\\\\'"],
  '/': ['\\\\/'],
};
const GAP = '(?:[\\s+\\x00-\\x1f]|%(?:25)?(?:20|2[bB]|0[9aAdD]|[cC]2%[aA]0|[eE]3%80%80)|\\\\[nrt]|&nbsp;)';
const SEPARATOR = '[-./(),_:·–]|%(?:25)?(?:2[89cCfF]|3[aA])';
const LEGACY_ENCODINGS = [
  ...[1250, 1251, 1252, 1253, 1254, 1255, 1256, 1257, 1258, 874].map((page) => `windows-${page}`),
  ...[2, 5, 7, 15].map((part) => `iso-8859-${part}`),
  ...['koi8-r', 'shift_jis', 'euc-jp', 'euc-kr', 'gb18030', 'big5'],
];
const WORD_START = '(?:(?<![A-Za-z\\d])|(?<=%[\\dA-Fa-f]{2}|\\\\[nrt]))';
const WORD_END = '(?![A-Za-z\\d])';

function hex(value: number, digits: number): string {
  const text = value.toString(16).padStart(digits, '0');
  return text.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
}

/** A pattern for one character: plain, percent-encoded once or twice, or escaped for JSON or HTML. */
function spellings(character: string): string {
  const point = character.codePointAt(0) ?? 0;
  const percent = [...new TextEncoder().encode(character)].map((byte) => `%(?:25)?${hex(byte, 2)}`).join('');
  const json = character.split('').map((unit) => `\\\\u${hex(unit.charCodeAt(0), 4)}`);
  const html = `&#(?:0*${point}|[xX]0*${hex(point, 1)});`;
  const literal = new Set([character, character.replace(NOT_IN_FILE_NAMES, '_')].map(escapeRegExp));
  return `(?:${[percent, json.join(''), html, ...(NAMED_ESCAPES[character] ?? []), ...literal].join('|')})`;
}

function patternOfRun(run: string): string {
  if (/^\s/.test(run)) return `${GAP}{0,${run.length + 8}}`;
  // JSON doubles backslashes. Matching the whole run by its count keeps the expression from backtracking.
  if (run.startsWith('\\')) return `${spellings('\\')}{${run.length},${run.length * 2}}`;
  // Replies drop invisible characters.
  return oneLine(run) ? spellings(run) : `${spellings(run)}?`;
}

/** Expressions that between them find `value` wherever a page has echoed it. */
export function echoPatterns(value: string): RegExp[] {
  const text = value.trim();
  if (!oneLine(text)) return [];
  const runs = (text.match(/\s+|\\+|./gsu) ?? []).map(patternOfRun);
  if (text.length < SHORT) return [new RegExp(WORD_START + runs.join('') + WORD_END, 'g')];
  const count = Math.ceil(runs.length / PIECE);
  const pieces = Array.from({ length: count }, (_, index) => {
    const piece = runs.slice((index * runs.length) / count, ((index + 1) * runs.length) / count);
    return new RegExp(piece.join(''), text.length < DISTINCTIVE ? 'g' : 'gi');
  });
  return [...pieces, ...regrouped(text)];
}

/** A field for a number or a key drops its separators, puts in its own, and may change its case. */
function regrouped(text: string): RegExp[] {
  const characters = text.replace(/[\s./()_:-]/g, '');
  const isCode = /^[a-z\d]+$/i.test(characters) && (/\d/.test(characters) || characters.length >= DISTINCTIVE);
  if (!isCode || characters.length < SHORT || characters.length > PIECE) return [];
  const pattern = [...characters].join(`(?:${GAP}|${SEPARATOR}){0,3}`);
  return [new RegExp(characters.length < DISTINCTIVE ? WORD_START + pattern + WORD_END : pattern, 'gi')];
}

/**
 * Finds `value` in an address from a form that is not in UTF-8. Such a form writes a character in the page's own
 * encoding, or as `&#233;` if that has none for it.
 */
export function legacyFormEchoes(value: string, text: string): { start: number; end: number }[] {
  if (!/%[89a-f]|%26%23/i.test(text) || !/\P{ASCII}/u.test(value)) return [];
  const holdsValue = (part: string): boolean => {
    const bytes = Uint8Array.from(part.replaceAll('+', ' ').match(/%[\da-f]{2}|./gis) ?? [], (unit) =>
      unit.length === 3 ? Number.parseInt(unit.slice(1), 16) : unit.charCodeAt(0),
    );
    const written = [...value.trim()].map((each) => `(?:${escapeRegExp(each)}|&#${each.codePointAt(0)};)`).join('');
    const pattern = new RegExp(written);
    return LEGACY_ENCODINGS.some((encoding) => pattern.test(new TextDecoder(encoding).decode(bytes)));
  };
  return [...text.matchAll(/[\w%+*.~@-]+/g)]
    .filter(([part]) => part.includes('%') && part.length >= value.trim().length && holdsValue(part))
    .map(({ 0: part, index }) => ({ start: index, end: index + part.length }));
}

/**
 * Finds the start or the end of `value` next to a "…". The page script shortens texts before the server sees them, and
 * may cut through a value.
 */
export function cutEchoes(value: string, text: string): { start: number; end: number }[] {
  const spans = [];
  for (const form of new Set([oneLine(value), encodeURIComponent(value.toWellFormed())])) {
    if (form.length <= SHORTEST_PART) continue;
    const longest = Math.min(form.length, PIECE);
    for (const start of indexesOf(form.slice(0, SHORTEST_PART), text)) {
      const length = text.slice(start, start + longest).indexOf('…');
      if (length > 0 && text.startsWith(form.slice(0, length), start)) spans.push({ start, end: start + length });
    }
    for (const place of indexesOf(form.slice(-SHORTEST_PART), text)) {
      const end = place + SHORTEST_PART;
      const [rest = '', beforeCut] = text
        .slice(Math.max(0, end - longest), end)
        .split('…')
        .reverse();
      if (rest && beforeCut !== undefined && form.endsWith(rest)) spans.push({ start: end - rest.length, end });
    }
  }
  return spans;
}

function indexesOf(part: string, text: string): number[] {
  const places = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) places.push(at);
  return places;
}
