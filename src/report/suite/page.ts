// The HTML report of a suite. Its pictures are inside it, so the one file can be sent on.
import { oneLine, plural } from '../../core/text.js';
import { html, type Markup } from '../run-report/markup.js';
import { POLICY } from '../run-report/page.js';
import { STYLE } from '../run-report/style.js';
import { bar, duration, signedList } from '../run-report/timeline.js';
import type { SuiteResult, TestFailure, TestResult, TestStatus } from './model.js';
import { partsOf, renderTotals, SIGNS, titleOf } from './text.js';

/** By this, a later run knows a report that it may replace. */
export const REPORT_MARK = 'jev-cdp-mcp test report';

/** The address at which the report finds each picture and video, by the file's path. */
export type Addresses = ReadonlyMap<string, string>;

const TONES: Record<TestStatus, string> = { passed: 'good', failed: 'bad', skipped: 'rest', interrupted: 'wait' };
const OWN_STYLE = html`<style>
a { color: var(--page); }
summary { cursor: pointer; }
details > :not(summary) { margin: 0.4rem 0 0 1.1rem; }
main > h2.file { font-size: 0.87rem; letter-spacing: 0; text-transform: none; }
</style>`;

function figure(address: string | undefined, words: string): Markup | false {
  return (
    address !== undefined &&
    html`<label class="still"><input type="checkbox" aria-label="Enlarge the picture"><img src="${address}" alt="${words}"></label>`
  );
}

function failureCard(test: TestResult, failure: TestFailure, index: number, addresses: Addresses): Markup {
  const [picture, difference, video] = [failure.picture, failure.difference, failure.video].map((path) =>
    addresses.get(path ?? ''),
  );
  const parts = partsOf(failure).map(
    ([label, lines]) => html`<div><h4>${label}</h4><pre>${lines.join('\n')}</pre></div>`,
  );
  return html`<section class="card stack" id="test-${index}"><h3 class="bad"><bdi>${titleOf(test, failure.line)}</bdi></h3>
<div class="scene"><div class="stack">${parts}</div><div class="stack">
${figure(picture, 'The page when the test failed') || html`<p class="soft">No picture could be taken.</p>`}
${figure(difference, 'What changed since the saved shot')}
${video !== undefined && html`<p><a href="${video}">Video of the test</a></p>`}</div></div></section>`;
}

function testRow(test: TestResult, index: number): Markup {
  const { name, line, status, ms, reason, warnings, trace, failure } = test;
  const remark = [`line ${line}`, status === 'passed' ? '' : status, reason, ms && duration(ms)].filter(Boolean);
  const notes = warnings.map((words) => ({ sign: '!', tone: 'wait', words }));
  return html`<details${notes.length > 0 && html` open`}><summary><b class="${TONES[status]}">${SIGNS[status]}</b> <bdi>${name}</bdi>
<span class="soft">${oneLine(remark.join(' · '))}</span>${failure !== undefined && html` <a href="#test-${index}">why</a>`}</summary>
${notes.length > 0 && signedList(notes)}<pre>${trace.join('\n') || 'No action was taken.'}</pre></details>`;
}

export function renderSuiteReport(suite: SuiteResult, addresses: Addresses): string {
  const { tests, ok, startedAt, shard } = suite;
  const about = [REPORT_MARK, shard && `shard ${shard}`, `${startedAt.slice(0, 19).replace('T', ' ')} UTC`];
  const failures = tests.flatMap((test, index) =>
    test.failure ? failureCard(test, test.failure, index, addresses) : [],
  );
  const files = [...new Set(tests.map(({ file }) => file))].map((file) => {
    const rows = tests.map((test, index) => test.file === file && testRow(test, index));
    return html`<h2 class="file"><bdi>${file}</bdi></h2><div class="card stack">${rows}</div>`;
  });
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="${REPORT_MARK}">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${renderTotals(suite)}</title>
${STYLE}${OWN_STYLE}
<main>
<p class="soft">${about.filter(Boolean).join(' · ')}</p>
<h1 class="${ok ? 'good' : 'bad'}">${renderTotals(suite)}</h1>
${bar({ good: suite.passed, bad: suite.failed, wait: suite.interrupted }, tests.length)}
${failures.length > 0 && html`<h2>${plural(failures.length, 'failure')}</h2><div class="stack">${failures}</div>`}
${files}
</main>
</html>
`.source;
}
