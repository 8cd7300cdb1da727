// Writes an article as GitHub's Markdown.
import { oneLine } from '../../core/text.js';
import type { ArticleElement, ArticleNode } from '../../observer/article.js';
import { escapeAddress, escapeLineStart, escapeText, fenceFor, printable, type Span, writeSpans } from './inline.js';
import { besideRows, dataRows, writeTable } from './table.js';

export interface MarkdownContext {
  /** Masks secrets. Each string of the tree is masked already, but a secret may run through several. */
  redact(text: string): string;
  /** An address as it may be shown. */
  shown(url: string): string;
}

interface Block {
  lines: string[];
  /** A list that may follow a paragraph with no empty line between. */
  isTight?: boolean;
}

type Style = Pick<Span, 'marks' | 'href'>;

const PLAIN: Style = { marks: [] };

function joinBlocks(blocks: readonly Block[], isInItem: boolean = false): string[] {
  return blocks.flatMap(({ lines, isTight }, index) =>
    index && !(isInItem && isTight && index === 1) ? ['', ...lines] : lines,
  );
}

/** The text of a listing, in which a highlighter may have made each line a block. */
function codeOf(nodes: readonly ArticleNode[]): string {
  let code = '';
  const add = (node: ArticleNode): void => {
    if (typeof node === 'string' || node.kind === 'break') {
      code += typeof node === 'string' ? node : '\n';
      return;
    }
    node.children.forEach(add);
    if (/^(?:block|row|item)$/.test(node.kind) && !code.endsWith('\n')) code += '\n';
  };
  nodes.forEach(add);
  return code;
}

/** The blocks of one container. With a `place`, they will share one line, so they take no signs of their own. */
class Blocks {
  readonly #blocks: Block[] = [];
  #spans: Span[] = [];

  constructor(
    private readonly ctx: MarkdownContext,
    private readonly place?: 'heading' | 'cell',
  ) {}

  of(nodes: readonly ArticleNode[], style: Style): Block[] {
    this.#addAll(nodes, style);
    this.#endParagraph();
    return this.#blocks;
  }

  #addAll(nodes: readonly ArticleNode[], style: Style): void {
    for (const node of nodes) {
      if (typeof node === 'string') this.#spans.push({ ...style, text: printable(node) });
      else if (!this.#addInline(node, style)) this.#addBlock(node, style);
    }
  }

  #addInline(node: ArticleElement, style: Style): boolean {
    switch (node.kind) {
      case 'strong':
      case 'emphasis':
      case 'struck':
      case 'code':
        this.#addAll(node.children, { ...style, marks: [...style.marks, node.kind] });
        return true;
      case 'sup':
      case 'sub':
        if (!node.children.length) return true;
        this.#spans.push({ ...style, text: `<${node.kind}>`, isWritten: true });
        this.#addAll(node.children, style);
        this.#spans.push({ ...style, text: `</${node.kind}>`, isWritten: true });
        return true;
      case 'link':
        this.#addAll(node.children, { ...style, href: this.ctx.shown(node.href) });
        return true;
      case 'image': {
        const alt = escapeText(oneLine(printable(node.alt)));
        const text = alt && `![${alt}](${escapeAddress(this.ctx.shown(node.src))})`;
        this.#spans.push({ ...style, text, isWritten: true });
        return true;
      }
      case 'checkbox':
        this.#spans.push({ ...PLAIN, text: node.isChecked ? ' [x] ' : ' [ ] ', isWritten: true });
        return true;
      case 'break':
        this.#spans.push({ ...PLAIN, text: '\n' });
        return true;
      default:
        return false;
    }
  }

  #addBlock(node: ArticleElement, style: Style): void {
    this.#endParagraph();
    const lines = this.place ? undefined : this.#linesOf(node, style);
    if (lines?.length) this.#blocks.push({ lines, isTight: node.kind === 'list' && (node.start ?? 1) === 1 });
    if (lines) return;
    this.#addAll(node.children, style);
    this.#endParagraph();
  }

  /** Undefined for an element that adds nothing to the blocks in it. */
  #linesOf(node: ArticleElement, style: Style): string[] | undefined {
    switch (node.kind) {
      case 'heading': {
        const words = this.#lineOf(node.children, style, 'heading').replace(/(?<!\\)#$/, '\\#');
        return words ? [`${'#'.repeat(Math.min(6, Math.max(1, node.rank)))} ${words}`] : [];
      }
      case 'rule':
        return ['***'];
      case 'quote':
        return joinBlocks(new Blocks(this.ctx).of(node.children, style)).map((line) => `> ${line}`.trimEnd());
      case 'listing': {
        const code = this.ctx
          .redact(printable(codeOf(node.children)))
          .trimEnd()
          .replace(/^\n+/, '');
        const fence = fenceFor(code, 3);
        return code ? [fence + (node.language ?? ''), ...code.split('\n'), fence] : [];
      }
      case 'list':
        return this.#listOf(node, style);
      case 'table': {
        const rows = dataRows(node);
        if (!rows) return undefined;
        this.#addAll(besideRows(node.children), style);
        this.#endParagraph();
        return writeTable(rows, ({ children }) => this.#lineOf(children, style, 'cell'));
      }
      default:
        return undefined;
    }
  }

  #lineOf(nodes: readonly ArticleNode[], style: Style, place: 'heading' | 'cell'): string {
    const blocks = new Blocks(this.ctx, place).of(nodes, style);
    return blocks.flatMap(({ lines }) => lines).join(place === 'cell' ? '<br>' : ' ');
  }

  #listOf({ children, start, isReversed }: Extract<ArticleElement, { kind: 'list' }>, style: Style): string[] {
    const unwrapped = (node: ArticleNode): ArticleNode[] =>
      typeof node !== 'string' &&
      node.kind === 'block' &&
      node.children.some((each) => typeof each !== 'string' && each.kind === 'item')
        ? node.children.flatMap(unwrapped)
        : [node];
    // Whatever stands between two items, as a nested list often does, belongs to the first.
    const items: ArticleNode[][] = [];
    for (const node of children.flatMap(unwrapped)) {
      if (typeof node !== 'string' && node.kind === 'item') items.push([node]);
      else if (items.length) items.at(-1)?.push(node);
      else if (typeof node !== 'string' || node.trim()) items.push([node]);
    }
    let next = start ?? 1;
    return items.flatMap((item) => {
      const [first] = item;
      const number = (typeof first === 'object' && first.kind === 'item' ? first.number : undefined) ?? next;
      next = number + (isReversed ? -1 : 1);
      const marker = start === undefined ? '- ' : `${Math.max(0, number)}. `;
      const lines = joinBlocks(new Blocks(this.ctx).of(item, style), true);
      return lines.map((line, at) => line && (at ? ' '.repeat(marker.length) : marker) + line);
    });
  }

  #endParagraph(): void {
    const spans = this.#spans.splice(0);
    const words = spans.map(({ text, isWritten }) => (isWritten ? '' : text)).join('');
    const masked = this.ctx.redact(words);
    const lines = writeSpans(masked === words ? spans : [{ ...PLAIN, text: masked }], this.place === 'cell');
    if (!lines.length) return;
    const joined = (line: string, at: number): string => escapeLineStart(line) + (at < lines.length - 1 ? '\\' : '');
    this.#blocks.push({ lines: this.place ? lines : lines.map(joined) });
  }
}

export function writeMarkdown(nodes: readonly ArticleNode[], ctx: MarkdownContext): string[] {
  return joinBlocks(new Blocks(ctx).of(nodes, PLAIN));
}
