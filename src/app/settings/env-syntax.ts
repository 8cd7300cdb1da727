// The syntax of `.env`. The usual parsers skip a line that they cannot read, and here that line may be a guard.
import { isMisdecoded } from '../../core/decode.js';
import { Failure } from '../../core/failure.js';
import { VARIABLES } from './variables.js';

const ASSIGNMENT = /^\s*(?:export\s+)?([A-Za-z_][\w.-]*)(?:\s*=|:(?=\s|$))(.*)$/s;
const BLANK_OR_COMMENT = /^\s*(?:#|$)/;
const ANOTHER_ASSIGNMENT = /JEVMCP_\w+\s*=/i;
const SECRET = /^JEVMCP_SECRET_(.+?)(_DOMAINS)?$/i;
/** A second line for one of these reads as an addition, and would take the first line's guard away. */
const BLOCK_LISTS = ['JEVMCP_DENY_DOMAINS', 'JEVMCP_CONFIRM_PATTERNS'];
/** Values in which a `#` can stand, so that cutting them there would lose a part in silence. */
const FREE_TEXT = /^JEVMCP_SECRET_.+(?<!_DOMAINS)$|^JEVMCP_\w*(CHROME|DIRS?|ARGS|HEADERS|PATTERNS)$/;

type Refuse = (fault: string, next: string) => never;

/** The file's variables, with nothing expanded. An error names its line and never echoes a value, which may be a key. */
export function parseEnv(text: string, path: string): Record<string, string> {
  const lines = text.split(/\r\n|\r|\n/);
  const variables = new Map<string, string>();
  for (let at = 0; at < lines.length; at++) {
    const place = `line ${at + 1} of ${path}`;
    const refuse: Refuse = (fault, next) => {
      throw new Failure('invalid_request', `${place} ${fault}`, `${next}, then start again`);
    };
    const refuseEncoding = (): never => refuse('is not UTF-8 text', 'Save the file as UTF-8');
    const line = lines[at] ?? '';
    if (line.includes('\0')) refuseEncoding();
    if (BLANK_OR_COMMENT.test(line)) continue;
    const [, written, rest = ''] = ASSIGNMENT.exec(line) ?? [];
    if (!written) refuse('is not of the form NAME=value', remedyFor(line));
    const name = nameOf(written, refuse);
    const refuseValue: Refuse = (fault, next) => refuse(`gives ${name} ${fault}`, next);
    const value = quotedValue(rest.trimStart(), lines.slice(at + 1), refuseValue) ?? bareValue(name, rest, refuseValue);
    if (isMisdecoded(value)) refuseEncoding();
    if (ANOTHER_ASSIGNMENT.test(value)) {
      refuseValue('a value that runs into another variable', 'Close its quote, and give each variable its own line');
    }
    if (BLOCK_LISTS.includes(name) && (variables.get(name) || value) !== value) {
      refuse(`sets ${name} a second time`, 'Put the whole list on one line, with commas');
    }
    variables.set(name, value);
    at += value.split('\n').length - 1;
  }
  return Object.fromEntries(variables);
}

function remedyFor(line: string): string {
  const prefix = /^\s*(setx?(?=\s)|\$env:)/i.exec(line)?.[1];
  if (prefix) return `Write it without "${prefix}"`;
  return 'Start a comment with #, and keep a list on one line or in quotes';
}

/** Our own names count in any case, as on Windows. A name that is nearly one of ours is a slip. */
function nameOf(written: string, refuse: Refuse): string {
  const [, secret, domains] = SECRET.exec(written) ?? [];
  if (secret) return `JEVMCP_SECRET_${secret}${domains ? '_DOMAINS' : ''}`;
  const name = written.toUpperCase();
  if (VARIABLES.some((known) => known.name === name)) return name;
  const meant = VARIABLES.find((known) => known.name.startsWith('JEVMCP_') && isOneSlipApart(name, known.name));
  return meant ? refuse(`sets ${written}, which is no setting`, `Write ${meant.name}, or remove the line`) : written;
}

/** Whether the names differ, punctuation aside, in at most two neighbouring letters. */
function isOneSlipApart(one: string, other: string): boolean {
  const [a = '', b = ''] = [one, other].map((name) => name.replace(/[_.-]/g, ''));
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return Math.max(a.length, b.length) - head - tail <= 2;
}

/** The text between the quotes, which may span lines. Undefined unless the quotes hold the whole value. */
function quotedValue(start: string, laterLines: string[], refuse: Refuse): string | undefined {
  if (/^[“”„‘’]/.test(start)) refuse('a value in curly quotes', 'Use straight quotes');
  const mark = /^["'`]/.exec(start)?.[0];
  if (!mark) return undefined;
  const whole = new RegExp(`^${mark}([^]*?)${mark}[^\\S\\n]*(?:#[^\\n]*)?(?:\\n|$)`);
  const isOpen = !start.slice(1).replaceAll(`\\${mark}`, '').includes(mark);
  const value = whole.exec(isOpen ? [start, ...laterLines].join('\n') : start)?.[1];
  return value === undefined && isOpen ? refuse('a quote that is never closed', 'Close it') : value;
}

function bareValue(name: string, rest: string, refuse: Refuse): string {
  const value = rest.replace(/\s#.*/s, '').trim();
  if (!value.includes('#')) return value;
  if (!FREE_TEXT.test(name)) return value.replace(/#.*/s, '');
  return refuse('a # that may or may not start a comment', 'Quote the value, or put a space before the comment');
}
