// What comes of reading a PDF, wherever its bytes are from.
import { LIMITS } from '../../core/limits.js';
import { oneLine } from '../../core/text.js';
import type { Secrets } from '../../safety/secrets.js';

export interface PdfText {
  /** The lines of each page. They are not masked yet. */
  pages: string[][];
  /** Why `pages` may lack words that a person would see. It completes "the PDF …". */
  doubt?: string;
}

/** A PDF's bytes, or the path of its file. */
export type PdfSource = { base64: string[] } | { path: string };

/** Never rejects: a PDF that cannot be read has no pages, and a doubt. */
export type PdfParser = (source: PdfSource) => Promise<PdfText>;

export const TOO_LARGE = `is larger than the limit of ${LIMITS.pdfBytes / 1e6} MB`;
export const ENCRYPTED = 'needs a password, so its text cannot be read';
export const BROKEN = 'is damaged or is no PDF, so its text cannot be read';

export function unread(doubt: string): PdfText {
  return { pages: [], doubt };
}

/** A PDF breaks its lines wherever the margin is, so lines that share a secret are joined before they are masked. */
export function maskedLines(pages: readonly string[][], secrets: Pick<Secrets, 'redact' | 'isEmpty'>): string[] {
  const lines = pages.flatMap((page) => page.map((line) => oneLine(line).toWellFormed())).filter(Boolean);
  if (secrets.isEmpty) return lines;
  const joined: string[] = [];
  for (const line of lines) {
    const last = joined.at(-1) ?? '';
    const hidesMore = (glue: string): boolean =>
      secrets.redact(last + glue + line) !== secrets.redact(last) + glue + secrets.redact(line);
    const glue = last ? ['', ' '].find(hidesMore) : undefined;
    if (glue === undefined) joined.push(line);
    else joined[joined.length - 1] = last + glue + line;
  }
  return joined.map((line) => secrets.redact(line));
}
