// The writer is judged by what an independent parser makes of its output.
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { writeMarkdown } from '../../src/browser/markdown/write-markdown.js';
import type { ArticleNode, Meaning } from '../../src/observer/article.js';

const parser = new MarkdownIt({ html: true });
const write = (nodes: ArticleNode[], redact = (text: string) => text): string =>
  writeMarkdown(nodes, { redact, shown: (url) => url }).join('\n');
const node = (meaning: Meaning, ...children: ArticleNode[]): ArticleNode => ({ ...meaning, children });
const cell = (...children: ArticleNode[]) => node({ kind: 'cell', isHeader: true, columns: 1, rows: 1 }, ...children);

const PIECES = [...'\\`*_[]()<>~|&#+-=:!. \n1aé', '```', '&amp;', '<b>', '1. ', '---', '    ', '](x)', '![', '<!--'];
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 6 }).map((pieces) => pieces.join(''));
const HREF = 'http://a.test/x_(1)|y';
const marks = fc.constantFrom<Meaning>(
  { kind: 'strong' },
  { kind: 'emphasis' },
  { kind: 'struck' },
  { kind: 'code' },
  { kind: 'link', href: HREF },
);
const run = fc
  .tuple(text, fc.array(marks, { maxLength: 2 }))
  .map(([words, around]) => ({ words, node: around.reduce<ArticleNode>((inner, mark) => node(mark, inner), words) }));

const PLACES: [string, (nodes: ArticleNode[]) => ArticleNode, string][] = [
  ['paragraph', (nodes) => node({ kind: 'block' }, ...nodes), 'p'],
  ['heading', (nodes) => node({ kind: 'heading', rank: 2 }, ...nodes), 'h2'],
  ['list', (nodes) => node({ kind: 'list' }, node({ kind: 'item' }, ...nodes)), 'ul li p'],
  ['quote', (nodes) => node({ kind: 'quote' }, ...nodes), 'blockquote p'],
  ['table', (nodes) => node({ kind: 'table' }, node({ kind: 'row' }, cell(...nodes))), 'table thead tr th'],
  ['listing', (nodes) => node({ kind: 'listing' }, ...nodes), 'code'],
];
const squeezed = (words: string): string => words.replace(/\s/g, '');

test.each(PLACES)('any text in a %s stays that text, and makes no markup', (_, place, tags) => {
  const holds = (runs: { words: string; node: ArticleNode }[]): void => {
    const words = squeezed(runs.map((each) => each.words).join(''));
    const blocks = parser.parse(write([place(runs.map((each) => each.node))]), {});
    const tokens = blocks.flatMap((block) => block.children ?? block);
    const shown = tokens.filter(({ type }) => /^(?:text|code_inline|fence)$/.test(type));
    expect(squeezed(shown.map(({ content }) => content).join(''))).toBe(words);
    const opened = blocks.filter(({ type, nesting }) => type !== 'inline' && nesting >= 0);
    expect(opened.map(({ tag }) => tag).join(' ')).toBe(words && tags);
    for (const token of tokens) {
      expect(token.type).not.toBe('image');
      if (token.type === 'html_inline') expect(token.content).toMatch(/^<(?:\/?del|br)>$/);
      if (token.type === 'link_open') expect(decodeURIComponent(String(token.attrGet('href')))).toBe(HREF);
    }
  };
  fc.assert(fc.property(fc.array(run, { maxLength: 5 }), holds), { seed: 1, numRuns: 1000 });
});

test('a secret that runs through several elements is masked', () => {
  const redact = (words: string): string => words.replace('a_*b', '•••');
  expect(write(['Key a_', node({ kind: 'strong' }, '*b')], redact)).toBe('Key •••');
  expect(write([node({ kind: 'listing' }, 'a_', node({ kind: 'code' }, '*b'))], redact)).toBe('```\n•••\n```');
});
