// Whole-page reads: text, links, tables and markup.

import { Failure } from '../../../core/failure.js';
import { MASK } from '../../../core/sensitive.js';
import type { Gap } from '../../gaps.js';
import type { ExtractRequest } from '../../lines-request.js';
import type { FrameText } from '../../page-protocol.js';
import { around } from '../../wording.js';
import { containerName, nameOf } from '../dom/accessible-name.js';
import { closest, contains, matches, shadowOf } from '../dom/dom.js';
import type { Item, Scan } from '../dom/items.js';
import { elementOf } from '../dom/registry.js';
import { takesText } from '../dom/roles.js';
import { watchedShadowRoots } from '../watch/mutations.js';
import { checkedOf, rawValueOf } from './element-state.js';
import { describeFrame } from './frames.js';
import { outputOf } from './outputs.js';
import { wasShownHere } from './past-text.js';
import { withCurrentScan } from './scan.js';
import { selectAll } from './selected.js';
import { isSensitive } from './sensitive.js';
import { undrawnRows } from './undrawn-rows.js';

const CELL = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';
const TABLE = 'table, [role=table], [role=grid], [role=treegrid]';

/** What a field holds, in full. Undefined for any other item, and for a field whose value the page draws as text. */
function heldBy(item: Item): string | undefined {
  if (item.kind !== 'control') return undefined;
  if (/checkbox|radio|switch/.test(item.role)) return checkedOf(item) ? '[x]' : '[ ]';
  const value =
    item.role !== 'button' && item.element.matches('input, select, textarea') ? rawValueOf(item) : undefined;
  return value && isSensitive(item.element, nameOf(item)) ? MASK : value;
}

function valueLines(items: Item[]): string[] {
  return items.flatMap((item) => {
    const isText = item.kind === 'control' && takesText(item.element) && !isSensitive(item.element, nameOf(item));
    return (isText && rawValueOf(item)) || [];
  });
}

function isPicture(item: Item): boolean {
  return item.kind === 'text' && item.isPicture === true;
}

function tableLines(items: Item[]): FrameText['lines'] {
  const lines: FrameText['lines'] = [];
  const texts = new Map<Element, string[]>();
  const rows = new Set<Element | undefined>();
  for (const item of items) {
    const words = item.kind === 'text' ? item.text : heldBy(item);
    const cell = words === undefined ? undefined : closest(item.element, (at) => matches(at, CELL));
    if (!cell) continue;
    texts.set(cell, [...(texts.get(cell) ?? []), words ?? '']);
    rows.add(closest(cell, (at) => matches(at, 'tr, [role=row]')));
  }
  let table: Element | undefined;
  for (const row of rows) {
    if (!row) continue;
    const own = closest(row, (at) => matches(at, TABLE));
    if (own && own !== table) lines.push(`[table] ${containerName(own)}`.trim());
    table = own;
    // Empty cells keep their place, so that columns line up.
    const cells = [...row.querySelectorAll(CELL)].filter(
      (cell) => cell.closest('tr, [role=row]') === row && cell.checkVisibility(),
    );
    lines.push(cells.map((cell) => texts.get(cell)?.join(' ').replaceAll('|', '\\|') ?? '').join(' | '));
  }
  return lines;
}

function markupOf(element: Element): string {
  const roots = [element, ...element.querySelectorAll('*')].flatMap((host) => shadowOf(host) ?? []);
  const shell = element.outerHTML;
  let markup = roots.length
    ? `${shell.slice(0, shell.indexOf('>') + 1)}${element.getHTML({ shadowRoots: watchedShadowRoots() })}</${element.localName}>`
    : shell;
  // Frameworks mirror a field's value into its attribute, however short.
  for (const input of element.matches('input') ? [element] : element.querySelectorAll('input[value]')) {
    if (isSensitive(input))
      markup = markup.replace(input.outerHTML, input.outerHTML.replace(/ value="[^"]*"/, ` value="${MASK}"`));
  }
  return markup.replace(/(<(script|style)\b[^>]*>).*?(<\/\2>)/gs, '$1…$3');
}

type Extracted = FrameText & { matched: number };

export function extract(request: ExtractRequest): Extracted {
  // This document only wraps the browser's viewer. The server reads the PDF itself.
  if (document.contentType === 'application/pdf')
    return { matched: request.selector ? 0 : 1, gaps: [{ kind: 'pdf' }], lines: [] };
  return withCurrentScan((scan) => extractFrom(scan, request), request.whole);
}

function extractFrom(scan: Scan, { kind, selector, within, whole, leaving }: ExtractRequest): Extracted {
  const scopes = selector
    ? selectAll(selector, 'Correct it, or leave selector out')
    : within === undefined
      ? undefined
      : [elementOf(within)];
  const matched = scopes?.length ?? 1;
  const scopeSet = new Set(scopes);
  const items = scopes ? scan.items.filter(({ element }) => closest(element, (at) => scopeSet.has(at))) : scan.items;
  const frames = (selector ? scan.frames : items).flatMap(
    (item) => (item.kind === 'frame' && (kind !== 'text' || !item.isUnseen) && describeFrame(item)) || [],
  );
  const gaps: Gap[] = undrawnRows(scopes);
  for (const gap of gaps) if (leaving && gap.kind === 'rows') gap.sawItGo = wasShownHere(leaving);
  if (kind === 'html') {
    const outermost = (scopes ?? [document.documentElement]).filter(
      (element, index, all) => !all.slice(Math.max(0, index - 50), index).some((outer) => contains(outer, element)),
    );
    return { matched, gaps, lines: [...outermost.flatMap((element) => markupOf(element).split('\n')), ...frames] };
  }
  if (kind === 'values') return { matched, gaps, lines: [...valueLines(items), ...frames] };
  if (kind === 'tables') return { matched, gaps, lines: [...tableLines(items), ...frames] };
  // A picture between two words must not keep a check from finding the phrase.
  const ordered = whole ? items.toSorted((a, b) => Number(isPicture(a)) - Number(isPicture(b))) : items;
  const lines = ordered.flatMap((item): FrameText['lines'] => {
    if (item.kind === 'frame') return selector ? [] : frames.filter(({ order }) => order === item.index);
    if (kind === 'text') return item.kind === 'text' ? [item.text] : (outputOf(item)?.split('\n') ?? []);
    return item.kind === 'control' && item.element instanceof HTMLAnchorElement && item.element.href
      ? [`${nameOf(item)} → ${item.element.href}`]
      : [];
  });
  return { matched, gaps, lines: selector ? [...lines, ...frames] : lines };
}

/** The pattern runs in the page and not in the server, because the browser can stop a pattern that never ends. */
export function matchPattern(pattern: string, text: string): string | null {
  let expression: RegExp;
  try {
    expression = new RegExp(pattern, 'im');
  } catch (error) {
    throw new Failure('invalid_request', (error as Error).message, 'Correct the pattern, or leave regex out');
  }
  const flat = text.replaceAll('\n', ' ');
  const found = expression.exec(text) ?? expression.exec(flat);
  return found && around(flat, found.index, found[0].length);
}

export function title(): string {
  return document.title;
}
