// jsonc-parser's own `modify` reformats the lines around an edit and drops the comments beside a
// removed property, so only its parser is used.
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import {
  type ConfigFormat,
  type KeyPath,
  lineEnding,
  malformed,
  syntaxFault,
  type Table,
  withValue,
} from './config-format.js';

const BLANKS_AND_COMMENTS = /(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*/y;

/** JSON with comments and trailing commas. */
export const json: ConfigFormat = {
  parse(text: string): Table {
    const root = treeOf(text);
    return root ? getNodeValue(root) : {};
  },

  set(text: string, path: KeyPath, value: unknown): string {
    let node = treeOf(text);
    if (!node) {
      const eol = lineEnding(text);
      const lead = text === '' || text.endsWith(eol) ? text : text + eol;
      return lead + render(withValue({}, path, value), text, '') + eol;
    }
    const missing = [...path];
    for (const key of path) {
      const child: Node | undefined = propertyOf(node, key)?.children?.[1];
      if (!child) break;
      node = child;
      missing.shift();
    }
    const [key, ...rest] = missing;
    const nest = (keys: KeyPath): unknown => (keys.length ? withValue({}, keys, value) : value);
    if (key !== undefined && node.type === 'object') return append(text, node, key, nest(rest));
    return splice(text, node.offset, endOf(node), render(nest(missing), text, indentAt(text, node.offset)));
  },

  remove(text: string, path: KeyPath): string {
    const property = path.reduce<Node | undefined>(
      (node, key, depth) => propertyOf(depth ? node?.children?.[1] : node, key),
      treeOf(text),
    );
    // Once more, in case the key was written twice.
    return property ? json.remove(cut(text, property), path) : text;
  },
};

function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first) {
    const lines = text.slice(0, first.offset).split(/\r\n|\n|\r/);
    const fault = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
    throw syntaxFault(lines.length, (lines.at(-1)?.length ?? 0) + 1, fault.toLowerCase());
  }
  if (root && root.type !== 'object') throw malformed(`it holds a JSON ${root.type}, not an object`);
  return root;
}

/** Of two equal keys, clients read the last. */
function propertyOf(node: Node | undefined, key: string): Node | undefined {
  return node?.type === 'object' ? node.children?.findLast(({ children }) => children?.[0]?.value === key) : undefined;
}

function append(text: string, object: Node, key: string, value: unknown): string {
  const last = object.children?.at(-1);
  const close = endOf(object) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const hasTrailingComma = last !== undefined && commaAfter(text, last) !== undefined;
  const eol = lineEnding(text);
  const outer = indentAt(text, object.offset);

  let member: string;
  if (last && !/[\r\n]/.test(text.slice(object.offset, close))) {
    member = ` ${JSON.stringify(key)}: ${JSON.stringify(value)}`;
  } else {
    const indent = last && startsLine(text, last.offset) ? indentAt(text, last.offset) : outer + indentUnit(text);
    member = `${eol}${indent}${JSON.stringify(key)}: ${render(value, text, indent)}`;
  }
  if (hasTrailingComma) member += ',';
  if (!last && !/[\r\n]/.test(text.slice(at, close))) member += eol + outer;

  // Blanks at the end of the line above stay on that line.
  const lineEnd = at + (/^[ \t]*(?=[\r\n])/.exec(text.slice(at, close))?.[0].length ?? 0);
  const added = splice(text, lineEnd, lineEnd, member);
  return last && !hasTrailingComma ? splice(added, endOf(last), endOf(last), ',') : added;
}

function cut(text: string, property: Node): string {
  const siblings = property.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(property) - 1];
  const ownComma = commaAfter(text, property);
  const rest = ownComma === undefined ? text : splice(text, ownComma, ownComma + 1, '');

  // The line break before the property goes too, unless that would pull the following text into a line comment.
  const endsLine = /^[ \t]*[\r\n]/.test(rest.slice(endOf(property)));
  let start = lineStart(rest, property.offset);
  if (!startsLine(rest, property.offset)) start = rest.slice(0, property.offset).trimEnd().length;
  else if (endsLine) start -= rest.endsWith('\r\n', start) ? 2 : 1;
  const removed = splice(rest, start, endOf(property), '');

  const earlierComma = previous && ownComma === undefined ? commaAfter(text, previous) : undefined;
  return earlierComma === undefined ? removed : splice(removed, earlierComma, earlierComma + 1, '');
}

function commaAfter(text: string, node: Node): number | undefined {
  BLANKS_AND_COMMENTS.lastIndex = endOf(node);
  BLANKS_AND_COMMENTS.test(text);
  return text[BLANKS_AND_COMMENTS.lastIndex] === ',' ? BLANKS_AND_COMMENTS.lastIndex : undefined;
}

function render(value: unknown, text: string, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', lineEnding(text) + indent);
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? '';
}

function startsLine(text: string, offset: number): boolean {
  return text.slice(lineStart(text, offset), offset).trim() === '';
}

function lineStart(text: string, offset: number): number {
  return Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, start: number, end: number, insert: string): string {
  return text.slice(0, start) + insert + text.slice(end);
}
