// Writes runs of text as Markdown, so that a page's own characters stay text.
import { withoutInvisibles } from '../../core/text.js';
import type { InlineMark } from '../../observer/article.js';

export interface Span {
  /** A line break in it is one that the page draws. */
  text: string;
  marks: readonly InlineMark[];
  href?: string;
  /** Markdown that stands in place of text, such as an image. */
  isWritten?: boolean;
}

/** An underscore between two letters starts nothing, and an ampersand matters only in a character reference. */
const SPECIAL = /[\\`*[\]<>~|]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
const SIGNS = { strong: '**', emphasis: '*', struck: '~~' } as const;

export function escapeText(text: string): string {
  return text.replace(SPECIAL, '\\$&');
}

/** Keeps a line from being read as a heading, a list, a rule or the underline of the line before it. */
export function escapeLineStart(line: string): string {
  return line.replace(/^[#+=:-]/, '\\$&').replace(/^(\d+)([.)])(?=\s|\\?$)/, '$1\\$2');
}

export function escapeAddress(url: string): string {
  const percent = (sign: string): string => `%${sign.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
  return url.replace(/[\s()<>|\\`]/g, percent).replace(/&(?=#?\w+;)/g, '\\&');
}

/** More backticks than any run of them in `code`, so that nothing in it can close it. */
export function fenceFor(code: string, least: number): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}

/** The text without the characters that could end a reply's line or disguise its words. Tabs and line breaks stay. */
export function printable(text: string): string {
  return withoutInvisibles(text)
    .replace(/\r\n/g, '\n')
    .replace(/[^\P{Cc}\n\t]|[\u2028\u2029]/gu, ' ')
    .toWellFormed();
}

function groupBy<T>(items: readonly T[], keyOf: (item: T) => unknown): [T, ...T[]][] {
  const groups: [T, ...T[]][] = [];
  for (const item of items) {
    const last = groups.at(-1);
    if (last && keyOf(last[0]) === keyOf(item)) last.push(item);
    else groups.push([item]);
  }
  return groups;
}

/** Signs go around the words, and the spaces at either end stay outside them. */
function around(text: string, wrap: (words: string) => string): string {
  const words = text.trim();
  const start = text.length - text.trimStart().length;
  return words ? text.slice(0, start) + wrap(words) + text.slice(start + words.length) : text;
}

function codeOf(code: string, isInTable: boolean): string {
  const [fence, pad] = [fenceFor(code, 1), /^`|`$/.test(code) ? ' ' : ''];
  const line = code.replaceAll('\n', ' ');
  return fence + pad + (isInTable ? line.replaceAll('|', '\\|') : line) + pad + fence;
}

function writeWords(spans: readonly Span[], isInTable: boolean): string {
  const written = groupBy(spans, (span) => (span.isWritten ? span : span.marks.includes('code'))).map((group) => {
    const text = group.map((span) => span.text).join('');
    if (group[0].isWritten) return text;
    return group[0].marks.includes('code') ? around(text, (code) => codeOf(code, isInTable)) : escapeText(text);
  });
  return written.join('');
}

function writeMarks(spans: readonly Span[], isInTable: boolean): string {
  // Two pieces of code side by side would run their backticks together, so code takes no mark but a strike.
  const markOf = ({ marks }: Span): keyof typeof SIGNS | undefined =>
    (['struck', 'strong', 'emphasis'] as const).find(
      (mark) => marks.includes(mark) && (mark === 'struck' || !marks.includes('code')),
    );
  const groups = groupBy(spans, markOf);
  const pieces = groups.map((group) => writeWords(group, isInTable));
  const marked = groups.map(([first], at) => {
    const [piece = '', mark] = [pieces[at], markOf(first)];
    if (!mark) return piece;
    // Markdown reads these signs reliably only at the edges of words. A strike changes the sense, so it is always kept.
    const isFree =
      (/^\s/.test(piece) || /(?:^|[\s(])$/.test(pieces[at - 1] ?? '')) &&
      (/\s$/.test(piece) || /^(?:$|[\s.,;:!?)])/.test(pieces[at + 1] ?? '')) &&
      !piece.trim().includes('\n');
    const isBetweenMarks = [groups[at - 1], groups[at + 1]].some((group) => group && markOf(group[0]));
    if (isFree && !isBetweenMarks) return around(piece, (words) => SIGNS[mark] + words + SIGNS[mark]);
    return mark === 'struck' ? around(piece, (words) => `<del>${words}</del>`) : piece;
  });
  return marked.join('');
}

/** The lines of a paragraph, without the signs that join them. */
export function writeSpans(spans: readonly Span[], isInTable: boolean = false): string[] {
  let text = '';
  const filled = spans.filter((span) => span.text);
  for (const group of groupBy(filled, ({ href }) => href)) {
    const [{ href }, words] = [group[0], writeMarks(group, isInTable)];
    const piece = href ? around(words, (label) => `[${label.replaceAll('\n', ' ')}](${escapeAddress(href)})`) : words;
    // An exclamation mark would make the link after it an image.
    text = piece.startsWith('[') && text.endsWith('!') ? `${text.slice(0, -1)}\\!${piece}` : text + piece;
  }
  return text.split('\n').flatMap((line) => line.replace(/\s+/g, ' ').trim() || []);
}
