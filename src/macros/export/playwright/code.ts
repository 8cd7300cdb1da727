// Writes data as TypeScript. Text of a macro enters an exported file only through `literal`.
import { placeholdersIn } from '../../../runner/values.js';
import { unexportable } from '../refusal.js';

const BRACED = /(\{\{[^{}]*\}\})/;
const SECRET = /^\{\{\s*secret\s*:\s*([^{}\s]*)\s*\}\}$/i;
const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
/** Characters that end a line, or that would hide or reorder the code for its reader. */
const UNSEEN = /[\u007f-\u009f\u200b-\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g;

/** Code, as opposed to a text that is yet to be escaped. */
export class Code {
  constructor(readonly source: string) {}
}

export function notInPlaywright(reason: string): never {
  return unexportable(reason, 'Export it with --as test, or change the step');
}

export function literal(text: string): string {
  const body = JSON.stringify(text)
    .slice(1, -1)
    .replace(/\\.|'/g, (found) => (found === '\\"' ? '"' : found === "'" ? "\\'" : found))
    .replace(UNSEEN, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return `'${body}'`;
}

export function keyOf(name: string): string {
  // A plain `__proto__` key would set the object's prototype.
  return name === '__proto__' ? `[${literal(name)}]` : IDENTIFIER.test(name) ? name : literal(name);
}

export function valueNamed(name: string): string {
  return IDENTIFIER.test(name) ? `values.${name}` : `values[${literal(name)}]`;
}

export function secretVariable(name: string): string {
  return `JEVMCP_SECRET_${name.toUpperCase()}`;
}

function joined(template: string, codeOf: (piece: string, isFirst: boolean) => string | undefined): string {
  const parts: (string | Code)[] = [];
  for (const piece of template.split(BRACED).filter(Boolean)) {
    const [code, last] = [codeOf(piece, !parts.length), parts.at(-1)];
    if (code !== undefined) parts.push(new Code(code));
    else if (typeof last === 'string') parts[parts.length - 1] = last + piece;
    else parts.push(piece);
  }
  return parts.map((part) => (part instanceof Code ? part.source : literal(part))).join(' + ') || "''";
}

function secretIn(piece: string): string | undefined {
  const name = SECRET.exec(piece)?.[1];
  return name && `env(${literal(secretVariable(name))})`;
}

function parameterIn(piece: string): string | undefined {
  const [name] = placeholdersIn(piece);
  return name && valueNamed(name);
}

/** A value's own text, in which only a secret's name means anything. */
export function valueText(value: string): string {
  return joined(value, secretIn);
}

/** A text with `{{name}}` and `{{secret:NAME}}`. `encode` names a function that each value goes through. */
export function text(template: string, encode?: string): string {
  return joined(template, (piece) => {
    const code = secretIn(piece) ?? parameterIn(piece);
    return code && encode ? `${encode}(${code})` : code;
  });
}

/** As `fillUrl`: a value cannot add a path or a query, unless it starts the address. */
export function address(template: string): string {
  return joined(template, (piece, isFirst) => {
    const code = parameterIn(piece);
    return code && !isFirst ? `encodeURIComponent(${code})` : code;
  });
}

/** Plain data, whose strings are texts. Fields that are undefined are left out. */
export function data(value: unknown): string {
  if (value instanceof Code) return value.source;
  if (typeof value === 'string') return text(value);
  if (Array.isArray(value)) return `[${value.map(data).join(', ')}]`;
  if (!value || typeof value !== 'object') return String(value);
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return fields.length ? `{ ${fields.map(([key, field]) => `${keyOf(key)}: ${data(field)}`).join(', ')} }` : '{}';
}

/** A call. Arguments at its end that are undefined or hold no field are left out. */
export function call(name: string, ...args: unknown[]): string {
  const written = args.map(data);
  while (/^(?:undefined|\{\})$/.test(written.at(-1) ?? '')) written.pop();
  return `${name}(${written.join(', ')})`;
}

export const PAGE = new Code('page');
export const CONTROL = new Code('control');

export function block(opening: string, lines: readonly string[], closing: string): string[] {
  return [opening, ...lines.map((line) => line && `  ${line}`), closing];
}
