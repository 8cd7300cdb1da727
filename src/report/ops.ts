// Renders the results of ops and checks.

import type { Verdict } from '../assertions/schema.js';
import { describeFailure } from '../core/failure.js';
import { clipBytes, oneLine, quote } from '../core/text.js';
import type { Op } from '../ops/schema.js';
import type { OpResult } from '../ops/types.js';
import { renderMocks } from './mocks.js';
import { renderUrl } from './notices.js';
import { bytesOf } from './reply.js';
import { inRow, renderRow } from './row.js';
import { fitRows } from './table.js';

/** The op and what it names, such as `click e8`. */
function nameOf(op: Op, ref?: string): string {
  const named = ref ?? ('ref' in op && op.ref ? op.ref : 'target' in op && op.target ? quote(op.target) : undefined);
  const keys = op.op === 'keys' ? [op.key ?? [], op.keys ?? []].flat().join(' ') : undefined;
  const action = op.op === 'tab' ? (op.action ?? 'list') : op.op === 'storage' ? op.action : undefined;
  const subject = op.op === 'page_tool' && op.name && quote(op.name, 128);
  return [op.op, named, subject, keys && inRow(keys, 60), action].filter(Boolean).join(' ');
}

export function renderCandidates({ candidates = [] }: Pick<OpResult, 'candidates'>): string[] {
  return candidates.map((element) => `  ${renderRow(element, false)}`);
}

/** The op's line, followed by its output or by the candidates that it could not choose among. */
export function renderOp(result: OpResult): string[] {
  const { op, element, failure, detail, output = [], file, ms } = result;
  const name = nameOf(op, element?.ref);
  if (failure) return [`x ${name} ${oneLine(describeFailure(failure))}`, ...renderCandidates(result)];
  const label = element && `→ ${inRow(element.name || element.context || element.role, 60)}`;
  // `within` may be only some of a row's words, so the caller is told which row they found.
  const row = 'within' in op && op.within && element?.name && element.context && `@${inRow(element.context, 60)}`;
  const note = file ? `saved ${oneLine(file.path)}` : detail && `(${oneLine(detail)})`;
  const indent = op.op === 'tab' ? '' : '  ';
  return [
    ['+', name, label, row, note, `${ms}ms`].filter(Boolean).join(' '),
    ...output.map((line) => `${indent}${oneLine(line)}`),
  ];
}

/** The lines that fit, in their order. Lines that start with `mark` are the last to be left out. */
function fitFailuresFirst(lines: string[], mark: string, maxBytes: number): string[] {
  return fitRows(lines, (line) => Number(!line.startsWith(mark)), String, maxBytes);
}

export interface Batch {
  results: OpResult[];
  /** The ops after the one that stopped the batch. */
  notRun: Op[];
  isDryRun: boolean;
}

/** The count of successes, and a line per op. If the batch is too long, successes with no output are left out first. */
export function renderBatch({ results, notRun, isDryRun }: Batch, maxBytes: number): string[] {
  const done = results.filter(({ ok }) => ok).length;
  const head = `${done}/${results.length + notRun.length} ops ok${isDryRun ? ' (dry run: nothing was done)' : ''}`;
  const skipped = notRun.length ? [clipBytes(`not run: ${notRun.map((op) => nameOf(op)).join(', ')}`, 300)] : [];
  const all = results.flatMap(renderOp);
  const room = maxBytes - bytesOf([head, ...skipped]) - 80;
  if (bytesOf(all) <= room) return [head, ...all, ...skipped];
  const notable = results.filter(({ ok, output, file }) => !ok || output || file);
  const lines = notable.flatMap(renderOp).map((line) => clipBytes(line, room - 100));
  const shown = fitFailuresFirst(lines, 'x ', room);
  return [
    head,
    ...shown,
    `! ${all.length - shown.length} lines left out${notable.length < results.length ? ', those of ops that went well first' : ''}`,
    ...skipped,
  ];
}

export function renderCheckLines({ results }: Verdict): string[] {
  return results.map(({ ok, type, detail }) => `  ${ok ? 'ok' : 'X'} ${type}: ${oneLine(detail)}`);
}

export function renderVerdict(verdict: Verdict, maxBytes: number): string[] {
  const head = [verdict.pass ? 'PASS' : `FAIL (${renderUrl(verdict.url)})`, ...renderMocks(verdict)];
  const lines = renderCheckLines(verdict);
  if (bytesOf([...head, ...lines]) <= maxBytes) return [...head, ...lines];
  const shown = fitFailuresFirst(lines, '  X', maxBytes - bytesOf(head) - 60);
  return [...head, ...shown, `! ${lines.length - shown.length} more checks left out, passing ones first`];
}
