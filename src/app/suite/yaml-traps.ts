// Finds the places where valid YAML does not say what its writer meant, such as a step cut short at a comma or a #.
import type { Document, Node, Scalar, YAMLSeq } from 'yaml';
import { quote } from '../../core/text.js';
import { parseStep } from '../../runner/grammar/parse.js';

type Yaml = typeof import('./libraries.js');

export interface Trap {
  /** Where it is in the text. */
  offset: number;
  cause: string;
  next: string;
}

/** A comment as people write one has a space and then words. "#12" and "# 12" are more likely part of the text. */
const TEXT_AFTER_HASH = /^[ \t]*(#(?:[^\s#]|[ \t]+\d)[^\r\n]*)/;
/** The first half of a step that has a comma of its own. */
const OPEN_CLAUSE = /^(?:for\s+(?:each|every)\s+row|if|when)\b/i;
const NUMBER_FIELD = /^(?:timeout_ms|max_(?:rows|rounds|steps)|tolerance|min|status)$/;
/** A formatter breaks a line only where its next word would pass about this column. */
const WRAP_COLUMN = 72;
const IN_QUOTES = 'Put the whole text in quotes';

const startOf = (node: Node): number => node.range?.[0] ?? 0;
const endOf = (node: Node): number => node.range?.[1] ?? 0;

function kindOf(step: string): string | undefined {
  try {
    return parseStep(step).at(-1)?.kind;
  } catch {
    return undefined;
  }
}

/** Whether the second step reads as the rest of the first, as in "set Name to Lovelace, Ada". */
function continues(first: string, second: string): boolean {
  if (OPEN_CLAUSE.test(first)) return true;
  return kindOf(second) === 'goal' && (/^wait\s/i.test(first) || /^(?:set|search|collect)$/.test(kindOf(first) ?? ''));
}

class TrapFinder {
  readonly traps: Trap[] = [];

  constructor(
    private readonly yaml: Yaml,
    private readonly text: string,
  ) {}

  search(document: Document): void {
    const { visit, isPair, isScalar, isSeq, isMap } = this.yaml;
    const aliases = new Set<string>();
    visit(document, { Alias: (_, { source }) => void aliases.add(source) });
    visit(document, {
      Scalar: (place, node, parents) => {
        const field = parents.at(-1);
        const isNumber = isPair(field) && NUMBER_FIELD.test(String(field.key));
        if (place !== 'key' && !isNumber) this.#cutAtHash(node);
        if (node.anchor && !aliases.has(node.anchor))
          this.#add(node, `YAML drops ${quote(`&${node.anchor}`)} as an anchor`, IN_QUOTES);
      },
      Map: (_, map) => {
        if (map.flow && this.text.startsWith('{{', startOf(map))) {
          this.#add(map, 'YAML reads a text that starts with {{ as a map', IN_QUOTES);
          return visit.SKIP;
        }
        for (const { key, value } of map.items) {
          if (!isScalar(key)) continue;
          if (map.flow && !value)
            this.#add(key, `the comma before ${quote(String(key.value))} ends the text`, IN_QUOTES);
          if (key.value !== 'steps' && key.value !== 'expect') continue;
          const items = isSeq(value) ? value.items : [value];
          for (const item of items) {
            if (isMap(item)) this.#cutAtColon(item);
            // Lines under `steps: |` are meant as steps, while those under `- |` are one step's text.
            const isBlockOfSteps = key.value === 'steps' && item === value;
            if (isScalar(item) && (isBlockOfSteps || item.type === 'PLAIN')) this.#joinedLines(item);
          }
          if (isSeq(value) && value.flow) this.#cutAtComma(value, key.value === 'steps');
        }
        return undefined;
      },
    });
  }

  #add(node: Node, cause: string, next: string): void {
    this.traps.push({ offset: startOf(node), cause, next });
  }

  #isPlain(node: unknown): node is Scalar<string> {
    return this.yaml.isScalar(node) && node.type === 'PLAIN';
  }

  #cutAtHash(node: Scalar): void {
    const [, rest] = (this.#isPlain(node) && TEXT_AFTER_HASH.exec(this.text.slice(endOf(node)))) || [];
    if (rest)
      this.#add(node, `YAML drops ${quote(rest)} as a comment`, `${IN_QUOTES}, or give the comment its own line`);
  }

  #cutAtColon(node: Node): void {
    const words = this.text.slice(startOf(node), endOf(node));
    if (!words.startsWith('{{')) this.#add(node, `the colon makes a map of ${quote(words)}`, IN_QUOTES);
  }

  /** An item that lacks its dash, or is indented too far, becomes the end of the text above it. */
  #joinedLines(node: Scalar): void {
    const lines = [...this.text.slice(startOf(node), endOf(node)).matchAll(/\S[^\r\n]*/g)];
    if (node.type?.startsWith('BLOCK')) lines.shift();
    for (const [index, { 0: line, index: at }] of lines.entries()) {
      const above = lines[index - 1];
      if (!above) continue;
      const end = startOf(node) + above.index + above[0].length;
      const width = end - this.text.lastIndexOf('\n', end - 1) + line.search(/\s|$/);
      const isWrapped = width > WRAP_COLUMN && !/^-\s/.test(line) && kindOf(line) === 'goal';
      if (isWrapped) continue;
      this.traps.push({
        offset: startOf(node) + at,
        cause: `YAML joins ${quote(line)} to the line above`,
        next: 'Start each item with "- ", all indented alike, or put the whole text on one line',
      });
      return;
    }
  }

  #cutAtComma({ items }: YAMLSeq, areSteps: boolean): void {
    for (const [index, second] of items.entries()) {
      const first = items[index - 1];
      if (!this.#isPlain(first) || !this.#isPlain(second)) continue;
      const isNumber = /^\d,\d$/.test(this.text.slice(endOf(first) - 1, startOf(second) + 1));
      if (!isNumber && !(areSteps && continues(first.value, second.value))) continue;
      const words = quote(this.text.slice(startOf(first), endOf(second)));
      this.#add(first, `the comma makes two items of ${words}`, 'Put each item in quotes, or on a line of its own');
    }
  }
}

export function trapsIn(yaml: Yaml, document: Document, text: string): Trap[] {
  const finder = new TrapFinder(yaml, text);
  finder.search(document);
  return finder.traps;
}
