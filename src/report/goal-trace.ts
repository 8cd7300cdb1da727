// Renders the `trace:` lines and the bill of a goal's reply.

import { callHint } from '../core/hints.js';
import { clip, clipBytes, oneLine, plural, quote } from '../core/text.js';
import { JOINER } from '../observer/row-context.js';
import { hasWords } from '../observer/wording.js';
import { type Bill, isAction, type TraceEntry } from '../runner/result.js';
import { renderNotice } from './notices.js';
import { bytesOf, fitLines } from './reply.js';
import { inRow } from './row.js';

/** Fewer actions than this in a row keep their own lines. */
const LEAST_JOINED = 3;

function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)}s`;
}

export function renderCost({
  dollars,
  estimated,
}: Pick<Bill, 'dollars'> & { estimated?: boolean }): string | undefined {
  return dollars === undefined ? undefined : `${estimated ? '~' : ''}$${dollars.toFixed(dollars < 0.00005 ? 6 : 4)}`;
}

export function renderBill(bill: Bill): string {
  const { decisions, texts, tokens, modelMs, pageMs, wallMs } = bill;
  const cost = renderCost(bill);
  const times = `${seconds(modelMs)} model + ${seconds(pageMs)} page`;
  const parts = [plural(decisions, 'decision'), texts && plural(texts, 'text'), plural(tokens, 'token'), cost, times];
  return [...parts, `${seconds(wallMs)} wall`].filter(Boolean).join(' · ');
}

function deciderOf({ by, confidence, modelMs }: TraceEntry): string {
  const sureness = confidence === undefined ? by : `${by} ${confidence.toFixed(2)}`;
  return modelMs ? `${sureness}, ${Math.round(modelMs)}ms` : sureness;
}

/** The entry on one line. The cause of a failure is left to the reply's `why:`, unless the run went on past it. */
function renderEntry(entry: TraceEntry, isFull: boolean, isBrief: boolean = false): string {
  const { op, ref, subject, context, outcome, detail, failure, file, pageMs } = entry;
  const named = [op.toUpperCase(), ref, inRow(subject, 80), context && `@${inRow(context, 60)}`];
  const what = op === 'step' ? quote(subject, 100) : named.filter(Boolean).join(' ');

  const remark = file ? `saved ${file.path}` : failure ? isFull && failure.cause : detail;
  const isUntimed = ['step', 'read', 'collect'].includes(op) || (isBrief && entry.by !== 'jev');
  const cost = isUntimed ? deciderOf(entry) : `${deciderOf(entry)} / ${pageMs}ms browser`;
  return `${what} → ${failure?.code ?? outcome}${remark ? `: ${clip(oneLine(remark), 400)}` : ''} (${cost})`;
}

export function renderProgress(entry: TraceEntry, group?: string): string {
  return `${group === undefined ? '' : `[${inRow(group, 40)}] `}${renderEntry(entry, false)}`;
}

/** Page text goes on one line after `text:`, so that it cannot start a line and pass for part of the reply. */
function renderOutput(blocks: string[], maxBytes: number): string[] {
  const whole = `     text: ${blocks.map(oneLine).join(' | ')}`;
  const shown = clipBytes(whole, Math.floor(maxBytes));
  return shown === whole ? [whole] : [shown, `     ! more left out: ${callHint('observe', 'read', 'text')}`];
}

/** The output of `inspect`, and a table, keep their lines. Each starts with `>`, so that it cannot pass for part of the reply. */
function renderLines(output: string[], maxBytes: number, { isRows, shorterOutput }: Partial<TraceEntry>): string[] {
  const lines = output.map((line) => clipBytes(`     > ${oneLine(line)}`, Math.floor(maxBytes)));
  const shown = fitLines(lines, maxBytes);
  if (shown.length < lines.length && shorterOutput) return renderLines(shorterOutput, maxBytes, { isRows });
  const source = isRows ? callHint('observe', 'read', 'tables') : `the inspect op of ${callHint('act')}`;
  const leftOut = `     ! ${plural(lines.length - shown.length, 'more line')} left out: ${source}`;
  return shown.length < lines.length ? [...shown, leftOut] : shown;
}

/** Whether the entry's line would only repeat its step: no model chose, and the step has all that the line names. */
function isAsWritten(entry: TraceEntry): boolean {
  const { op, step, subject, context, outcome, detail, by, output, file, notices } = entry;
  if (outcome !== 'ok' || op === 'step' || (by !== 'local' && by !== 'macro')) return false;
  if (output?.length || file || notices.length) return false;
  // A field's label was a sure match and its value was read back, so its surroundings add nothing.
  const row = op === 'type' ? [] : (context?.split(JOINER) ?? []);
  const remark = op === 'toggle' && (detail === 'on' || detail === 'off') ? undefined : detail;
  return [subject, ...row, ...(remark ? [remark] : [])].every((words) => hasWords(step, words));
}

interface Block {
  lines: string[];
  /** It may be left out of a trace that is too long. */
  isPlain: boolean;
}

/** Puts one line in place of each series of actions that went as written. The last entry always keeps its own. */
function joinAsWritten(trace: readonly TraceEntry[], blocks: (Block & { number: number })[]): Block[] {
  const series: (typeof blocks)[] = [];
  const deciders = trace.map((entry, index) => index < trace.length - 1 && isAsWritten(entry) && entry.by);
  for (const [index, block] of blocks.entries()) {
    if (deciders[index] && deciders[index] === deciders[index - 1]) series.at(-1)?.push(block);
    else series.push([block]);
  }
  return series.flatMap((members): Block[] => {
    const [first] = members;
    if (!first || members.length < LEAST_JOINED) return members;
    const numbers = `${first.number}-${first.number + members.length - 1}`;
    return [{ lines: [`  ${numbers}. as written → ok (${deciders[blocks.indexOf(first)]})`], isPlain: true }];
  });
}

export interface TraceStyle {
  verbose: boolean;
  /** Actions that no model chose go without their times, and those that went as written share a line. */
  isBrief: boolean;
  /** How many entries earlier replies have given. They are left out, and the numbers go on from theirs. */
  told: number;
}

/** A line for each entry. If the trace is too long, the earliest entries that simply succeeded are left out first. */
export function renderTrace(
  whole: readonly TraceEntry[],
  maxBytes: number,
  { verbose, isBrief, told }: TraceStyle,
): string[] {
  const trace = whole.slice(told);
  const readings = trace.filter(({ output }) => output?.length).length;
  const outputBytes = Math.max(80, (maxBytes - Math.min(trace.length * 70, maxBytes * 0.4)) / readings - 70);
  let number = whole.slice(0, told).filter(isAction).length;
  const each = trace.map((entry, index) => {
    const { op, outcome, output = [], notices, step, round, file } = entry;
    const isPassedOver = outcome === 'failed' && index < trace.length - 1;
    const origin = verbose && op !== 'step' ? ` for ${quote(step, 100)}${round ? `, round ${round}` : ''}` : '';
    const lines = [
      `  ${isAction(entry) ? `${++number}.` : '-'} ${renderEntry(entry, verbose || isPassedOver, isBrief)}${origin}`,
      ...(output.length
        ? (op === 'inspect' || entry.isRows ? renderLines : renderOutput)(output, outputBytes, entry)
        : []),
      ...notices.slice(0, 3).map((notice) => `     ${renderNotice(notice)}`),
    ];
    return { lines, number, isPlain: lines.length === 1 && outcome === 'ok' && !file && index < trace.length - 3 };
  });
  const blocks = isBrief ? joinAsWritten(trace, each) : each;
  let excess = bytesOf(blocks.flatMap(({ lines }) => lines)) - maxBytes;
  if (excess <= 0) return blocks.flatMap(({ lines }) => lines);
  excess += 60;
  const kept = blocks.filter(({ lines, isPlain }) => {
    if (!isPlain || excess <= 0) return true;
    excess -= bytesOf(lines);
    return false;
  });
  const lines = fitLines(kept.flatMap((block) => block.lines).reverse(), maxBytes - 60).reverse();
  const leftOut = blocks.flatMap((block) => block.lines).length - lines.length;
  return [`  ! ${plural(leftOut, 'earlier line')} left out; debug keeps them all`, ...lines];
}
