// Lays an article's table out as a grid, and writes it as a Markdown table.
import type { ArticleElement, ArticleNode } from '../../observer/article.js';

type Cell = Extract<ArticleElement, { kind: 'cell' }>;

/** A page may give any number as a span. */
const WIDEST_SPAN = 100;

/** The nearest elements of a kind, below the wrappers that a page may put between. */
function partsOf<Kind extends ArticleElement['kind']>(
  nodes: readonly ArticleNode[],
  kind: Kind,
): (ArticleElement & { kind: Kind })[] {
  return nodes.flatMap((node) => {
    if (typeof node === 'string') return [];
    return node.kind === kind ? [node as ArticleElement & { kind: Kind }] : partsOf(node.children, kind);
  });
}

/** What a table holds beside its rows, such as its caption. */
export function besideRows(nodes: readonly ArticleNode[]): ArticleNode[] {
  return nodes.flatMap((node): ArticleNode[] => {
    if (typeof node === 'string') return [node];
    return node.kind === 'row' ? [] : [{ ...node, children: besideRows(node.children) }];
  });
}

/** The cells of each row. Undefined for a table that lays a page out, whose cells hold more than a line can. */
export function dataRows({ children }: ArticleElement): Cell[][] | undefined {
  const rows = partsOf(children, 'row').map((row): Cell[] => partsOf(row.children, 'cell'));
  const cells = rows.flat();
  const hasHeader = cells.some(({ isHeader }) => isHeader);
  const holds = (kind: 'table' | 'heading' | 'listing' | 'frame'): boolean =>
    cells.some((cell) => partsOf(cell.children, kind).length);
  if (holds('table') || holds('frame') || !cells.length) return undefined;
  const isLayout = !hasHeader && (holds('heading') || holds('listing') || rows.every((row) => row.length < 2));
  return isLayout ? undefined : rows.filter((row) => row.length);
}

/** A cell that spans rows is repeated in each, so that every row can be read alone. */
export function writeTable(rows: readonly Cell[][], textOf: (cell: Cell) => string): string[] {
  const grid: (string | undefined)[][] = rows.map(() => []);
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const cell of row) {
      while (grid[top]?.[left] !== undefined) left++;
      const [text, columns] = [textOf(cell), Math.min(Math.max(1, cell.columns), WIDEST_SPAN)];
      for (const line of grid.slice(top, top + Math.max(1, cell.rows)))
        for (let column = 0; column < columns; column++) line[left + column] = column && !cell.isHeader ? '' : text;
    }
  }
  const width = grid.reduce((most, line) => Math.max(most, line.length), 0);
  const write = (line: readonly (string | undefined)[]): string =>
    `| ${Array.from({ length: width }, (_, column) => line[column] ?? '').join(' | ')} |`;
  const hasHeader = rows[0]?.every((cell) => cell.isHeader || !textOf(cell));
  const header = (hasHeader && grid.shift()) || [];
  const filled = grid.filter((line) => line.some(Boolean));
  return filled.length || header.some(Boolean) ? [header, Array(width).fill('---'), ...filled].map(write) : [];
}
