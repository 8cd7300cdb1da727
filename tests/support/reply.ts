// Reads replies by their documented format alone, with none of the product's code.

export interface Row {
  /** In a delta: `+` new, `~` changed, `-` gone. */
  change?: string;
  ref: string;
  role: string;
  flags: string;
  name: string;
  value?: string;
  context?: string;
  line: string;
}

const ROW = /^(?:([~+-]) )?(e\d+) ([a-z]+)([*»⊘⊗⋮▾✓·!]*)( .*)?$/;

function unquote(text: string): string {
  try {
    return JSON.parse(text);
  } catch {
    return text.slice(1, -1);
  }
}

export function parseRow(line: string): Row | undefined {
  const [, change, ref, role, flags, rest = ''] = line.match(ROW) ?? [];
  if (!ref) return undefined;
  const name = rest.split(/ (?:▸|@|opts\{|accept=|\(was )/)[0].trim();
  const [, quoted, bare] = rest.match(/ ▸ (?:("(?:[^"\\]|\\.)*")|(.*?)(?= opts\{| @| \(was |$))/) ?? [];
  const context = rest.replace(quoted ?? '', '').match(/ @(.*)$/)?.[1];
  return { change, ref, role, flags, name, value: quoted ? unquote(quoted) : bare, context, line };
}

export class Reply {
  readonly text: string;
  readonly isError: boolean;
  /** The MCP content parts, images included. */
  readonly content: { type: string; data?: string; mimeType?: string }[];

  constructor({ text, isError, result }) {
    this.text = text;
    this.isError = isError;
    this.content = result.content;
  }

  get lines(): string[] {
    return this.text.split('\n');
  }

  get bytes(): number {
    return Buffer.byteLength(this.text);
  }

  /** The rows shown, without those that a delta lists as gone. */
  get rows(): Row[] {
    return this.lines.flatMap((line) => parseRow(line) ?? []).filter((row) => row.change !== '-');
  }

  get names(): string[] {
    return this.rows.map((row) => row.name);
  }

  /** The lines that start with `!`, as one text. */
  get warnings(): string {
    return this.lines.filter((line) => line.startsWith('!')).join('\n');
  }

  /** The code of each op that failed. */
  get codes(): string[] {
    return this.lines.flatMap((line) => line.match(/^x \w+ (?:.*? )??([a-z_]+):(?: |$)/)?.[1] ?? []);
  }

  /** What follows `status:` in a goal's reply. */
  get status(): string | undefined {
    return this.field('status');
  }

  /** The rest of the first line that starts with `name:`, such as `verified` or `resume`. */
  field(name: string): string | undefined {
    return this.lines.find((line) => line.startsWith(`${name}: `))?.slice(name.length + 2);
  }

  /** The one row with that name, and with `context` among its context's words. Throws unless there is just one. */
  row(name: string | RegExp, context = ''): Row {
    const isNamed = (row: Row) => (typeof name === 'string' ? row.name === name : name.test(row.name));
    const rows = this.rows.filter((row) => isNamed(row) && (row.context ?? '').includes(context));
    if (rows.length !== 1) throw new Error(`${rows.length} rows are named ${name} in:\n${this.text}`);
    return rows[0];
  }

  ref(name: string | RegExp, context?: string): string {
    return this.row(name, context).ref;
  }
}
