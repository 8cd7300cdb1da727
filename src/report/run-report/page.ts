import { clip, oneLine, plural } from '../../core/text.js';
import type { Bill, Proof, RunResult } from '../../runner/result.js';
import { renderOption, renderStatus, standingOf } from '../goal.js';
import { renderCost } from '../goal-trace.js';
import { renderMocks } from '../mocks.js';
import { html, type Markup } from './markup.js';
import type { Pictures, ReportModel } from './model.js';
import { STYLE } from './style.js';
import { bar, duration, signedList, timeline } from './timeline.js';

const TONES = { done: 'good', paused: 'wait', notDone: 'bad' };
const PROOFS: Record<Proof, string> = {
  verify: 'The checks passed on the page.',
  already: 'The checks held at the start, so nothing was done.',
  steps: 'No checks were given. Every step was carried out.',
  model: 'No checks were given. It rests on Jev’s reading of the page.',
};
/** The file runs nothing and loads nothing, whatever a page had in its text. */
export const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

const card = (title: string, body: Markup): Markup =>
  html`<section class="card stack"><h2>${title}</h2>${body}</section>`;

function outcome(result: RunResult): Markup {
  const status = result.status === 'unconfirmed' ? result.status : renderStatus(result);
  const lines = [
    ...(result.status === 'done' ? [] : [result.cause]),
    ...(result.status === 'needs_decision' ? result.options.map(renderOption) : []),
    ...renderMocks(result),
    ...result.notes,
  ];
  const counts = [
    plural(result.steps, 'action'),
    result.remaining.length && `${plural(result.remaining.length, 'step')} left`,
  ];
  return html`<p class="figure ${TONES[standingOf(result)]}">${status}</p>
<p class="soft">${counts.filter(Boolean).join(' · ')}</p>${lines.map((line) => html`<p><bdi>${oneLine(line)}</bdi></p>`)}`;
}

function proof(result: RunResult): Markup {
  const { verdict } = result;
  const basis = html`<p class="soft">${result.status === 'done' ? PROOFS[result.proof] : 'The run ended before any check.'}</p>`;
  if (!verdict) return html`<p class="figure rest">not checked</p>${basis}`;
  const checks = verdict.results.map(({ ok, type, detail }) => ({
    ...(ok ? { sign: '✓', tone: 'good' } : { sign: '✗', tone: 'bad' }),
    words: `${type}: ${oneLine(detail)}`,
  }));
  const isAlready = result.status === 'done' && result.proof === 'already';
  return html`<p class="figure ${verdict.pass ? 'good' : 'bad'}">${verdict.pass ? 'PASS' : 'FAIL'}</p>${signedList(checks)}${isAlready && basis}`;
}

function time({ modelMs, pageMs, wallMs }: Bill): Markup {
  const parts = { model: modelMs, page: pageMs };
  const rest = Math.max(0, wallMs - modelMs - pageMs);
  return html`<p class="figure">${duration(wallMs)}</p>${bar(parts, wallMs)}
<p class="soft"><span class="model">model ${duration(modelMs)}</span> · <span class="page">page ${duration(pageMs)}</span> · reading and pictures ${duration(rest)}</p>`;
}

function spending(bill: Bill): Markup {
  const { decisions, texts, tokens, estimated } = bill;
  const counts = [plural(decisions, 'decision'), texts && plural(texts, 'text'), plural(tokens, 'token')];
  return html`<p class="figure">${renderCost(bill) ?? (decisions + texts ? 'no cost reported' : 'no model used')}</p>
<p class="soft">${[...counts, estimated && 'from the price list'].filter(Boolean).join(' · ')}</p>`;
}

/** The goal, or else the steps that were given. */
function taskOf({ goal, trace, remaining }: RunResult): string {
  const [first = 'A run with no steps', ...others] = new Set([...trace.map(({ step }) => step), ...remaining]);
  return clip(oneLine(goal || (others.length ? `${first}, and ${plural(others.length, 'more step')}` : first)), 300);
}

/** One run as a self-contained page, for a person. */
export function renderRunReport(report: ReportModel, pictures: Pictures): string {
  const { result, group, startedAt } = report;
  const task = taskOf(result);
  const about = [
    'jev-cdp-mcp run report',
    group && `group ${oneLine(group)}`,
    `${startedAt.slice(0, 19).replace('T', ' ')} UTC`,
  ];
  const remaining = result.remaining.map((step) => ({ sign: '·', tone: 'rest', words: clip(oneLine(step), 300) }));
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${result.status}: ${task}</title>
${STYLE}
<main>
<p class="soft">${about.filter(Boolean).join(' · ')}</p>
<h1><bdi>${task}</bdi></h1>
<div class="summary">
${card('Status', outcome(result))}
${card('Time', time(result.bill))}
${card('Bill', spending(result.bill))}
${card('Proof', proof(result))}
</div>
<h2>Timeline</h2>
${timeline(report, pictures)}
${remaining.length > 0 && html`<h2>Steps left</h2><div class="card">${signedList(remaining)}</div>`}
</main>
</html>
`.source;
}
