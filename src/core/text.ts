const encoder = new TextEncoder();

/** Direction overrides and zero-width spaces, with which a page could disguise its words. */
const INVISIBLE = /[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;

export function withoutInvisibles(text: string): string {
  return text.replace(INVISIBLE, '');
}

/** The text on one line: no control characters, and single spaces. */
export function oneLine(text: string): string {
  return withoutInvisibles(text)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}

/** At most `max` UTF-16 units, ending in an ellipsis if cut, and never through a surrogate pair. */
export function clip(text: string, max: number): string {
  if (text.length <= max) return text;
  return `${text.slice(0, Math.max(0, max - 1)).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function byteLength(text: string): number {
  return encoder.encode(text).length;
}

/** At most `maxBytes` of UTF-8, ending in an ellipsis if cut. */
export function clipBytes(text: string, maxBytes: number): string {
  if (byteLength(text) <= maxBytes) return text;
  const { read } = encoder.encodeInto(text, new Uint8Array(Math.max(0, maxBytes - byteLength('…'))));
  return `${text.slice(0, read)}…`;
}

/** Quotes a page's or a user's text for a message: on one line, clipped, and escaped so it cannot close the quotes. */
export function quote(text: string, max: number = 80): string {
  return JSON.stringify(clip(oneLine(text), max).toWellFormed());
}

export function plural(count: number, noun: string): string {
  // `toLocaleString` would load the locale data, which takes longer than a click.
  return `${String(count).replace(/\B(?=(?:\d{3})+$)/g, ',')} ${noun}${count === 1 ? '' : 's'}`;
}

/** A copy of JSON data in which each string value has been changed. */
export function mapStrings(data: unknown, change: (text: string) => string): unknown {
  return JSON.parse(JSON.stringify(data), (_, value) => (typeof value === 'string' ? change(value) : value));
}

export function escapeRegExp(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
}

/** What the browser turns into an underscore when it names a download. */
export const NOT_IN_FILE_NAMES = /["*/:<>?\\|~]/g;
