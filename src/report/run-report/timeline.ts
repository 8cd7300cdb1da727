import { clip, oneLine, quote } from '../../core/text.js';
import type { Box } from '../../observer/page-protocol.js';
import type { Probabilities } from '../../policy/probabilities.js';
import { type DecidedBy, isAction, type TraceEntry } from '../../runner/result.js';
import { renderNotice, renderUrl } from '../notices.js';
import { changesOf } from './changes.js';
import { html, type Markup } from './markup.js';
import type { Pictures, ReportModel, StepDetails } from './model.js';

const DECIDERS: Record<DecidedBy, string> = {
  macro: 'the macro',
  local: 'its label',
  jev: 'Jev',
  caller: 'the caller',
};
const OUTCOMES: Record<TraceEntry['outcome'], { words: string; tone: string }> = {
  ok: { words: 'ok', tone: 'good' },
  already_done: { words: 'already done', tone: 'good' },
  dry_run: { words: 'dry run', tone: 'wait' },
  failed: { words: 'failed', tone: 'bad' },
};
const VERBS: Partial<Record<TraceEntry['op'], string>> = {
  type: 'Type into',
  select: 'Select in',
  keys: 'Press',
  nav: 'Go to',
  upload: 'Upload to',
};
const SIGN_TONES = { '+': 'good', '−': 'bad', '~': 'wait' };
const OUTPUT_CHARACTERS = 8_000;
const QUESTIONS_SHOWN = 8;

const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;

export const duration = (ms: number): string => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);

/** A bar in which each part is drawn as its share of `whole`. A part's name is the CSS class that colours it. */
export function bar(parts: Record<string, number>, whole: number): Markup {
  const drawn = Object.entries(parts).map(
    ([tone, size]) => html`<i class="${tone}" style="width:${percent(size / (whole || 1))}"></i>`,
  );
  return html`<span class="bar" aria-hidden="true">${drawn}</span>`;
}

function outline({ left, top, right, bottom }: Box): Markup {
  const place = `left:${percent(left)};top:${percent(top)};width:${percent(right - left)};height:${percent(bottom - top)}`;
  return html`<span class="outline" style="${place}"></span>`;
}

function figure(step: StepDetails, pictures: Pictures): Markup {
  const picture = step.picture !== undefined && pictures[step.picture];
  if (!picture) return html`<p class="soft">No picture was taken.</p>`;
  return html`<label class="still"><input type="checkbox" aria-label="Enlarge the picture">
<img src="data:image/jpeg;base64,${picture}" alt="The page${step.outline && ', with the target outlined'}">${step.outline && outline(step.outline)}</label>`;
}

const part = (title: string, body: Markup): Markup => html`<div><h4>${title}</h4>${body}</div>`;

export function signedList(items: { sign: string; tone: string; words: string }[]): Markup {
  return html`<ul class="signed">${items.map(({ sign, tone, words }) => html`<li><b class="${tone}">${sign}</b><bdi>${words}</bdi></li>`)}</ul>`;
}

function probabilityList({ question, options }: Probabilities): Markup {
  const rows = options.map(
    ({ label, probability }) =>
      html`<dt><bdi>${label}</bdi></dt><dd>${bar({ model: probability }, 1)}</dd><dd>${probability.toFixed(2)}</dd>`,
  );
  return html`<div><p class="soft">${question}</p><dl class="odds">${rows}</dl></div>`;
}

function details(
  { after, probabilities, problems = [] }: StepDetails,
  warnings: string[] = [],
): (Markup | false | undefined)[] {
  const changes = after && changesOf(after).map((change) => ({ ...change, tone: SIGN_TONES[change.sign] }));
  const alerts = [...warnings, ...problems].map((words) => ({ sign: '!', tone: 'wait', words: oneLine(words) }));
  return [
    changes && part('What changed', changes.length ? signedList(changes) : html`<p class="soft">Nothing visible.</p>`),
    alerts.length > 0 && part('Also', signedList(alerts)),
    probabilities.length > 0 &&
      part(
        'Jev’s probabilities',
        html`<div class="stack">${probabilities.slice(-QUESTIONS_SHOWN).map(probabilityList)}</div>`,
      ),
  ];
}

function titleOf({ op, subject, context }: TraceEntry): string {
  if (op === 'step') return clip(oneLine(subject), 200);
  const verb = VERBS[op] ?? op.replaceAll('_', ' ').replace(/^./, (letter) => letter.toUpperCase());
  return [verb, subject && quote(subject, 120), context && `in ${quote(context)}`].filter(Boolean).join(' ');
}

function item(mark: string | number, tone: string, text: Markup, image: Markup): Markup {
  return html`<li class="card scene"><span class="number ${tone}">${mark}</span><div class="stack">${text}</div>${image}</li>\n`;
}

function entryItem(
  entry: TraceEntry & StepDetails,
  mark: string | number,
  pictures: Pictures,
  longestMs: number,
): Markup {
  const { op, step, round, outcome, detail, failure, by, confidence, modelMs, pageMs, output, file, notices } = entry;
  const { words, tone } = OUTCOMES[outcome];
  const title = titleOf(entry);
  const origin = [op !== 'step' && clip(oneLine(step), 300), round && `round ${round}`].filter(Boolean).join(' · ');
  const remark = failure?.cause ?? (file ? `saved as ${file.path}` : detail);
  const text = html`<div><h3><bdi>${title}</bdi></h3><p class="soft"><bdi>${origin}</bdi></p></div>
<p class="row"><span class="badge ${tone}">${failure?.code ?? words}</span>
<span>decided by <b class="${by === 'jev' ? 'model' : ''}">${DECIDERS[by]}${confidence !== undefined && ` (${confidence.toFixed(2)})`}</b></span>
<span class="soft">${modelMs > 0 && html`<span class="model">model ${duration(modelMs)}</span> · `}<span class="page">page ${duration(pageMs)}</span></span></p>
${bar({ model: modelMs, page: pageMs }, longestMs)}
${remark && html`<p><bdi>${clip(oneLine(remark), 600)}</bdi></p>`}
${output && part('Output', html`<pre tabindex="0">${clip(output.map(oneLine).join('\n'), OUTPUT_CHARACTERS)}</pre>`)}
${details(
  entry,
  notices.map((notice) => renderNotice(notice).replace(/^! /, '')),
)}`;
  const pause =
    entry.resumedFrom && html`<li class="wait">Resumed after <bdi>${oneLine(entry.resumedFrom)}</bdi></li>\n`;
  return html`${pause}${item(mark, tone, text, figure(entry, pictures))}`;
}

/** A card for each entry of the trace, numbered as in the reply, and one for the page at the end. */
export function timeline({ entries, ending, result: { page } }: ReportModel, pictures: Pictures): Markup {
  const longestMs = Math.max(...entries.map(({ modelMs, pageMs }) => modelMs + pageMs));
  let number = 0;
  const items = entries.map((entry) => entryItem(entry, isAction(entry) ? ++number : '–', pictures, longestMs));
  const place = page && html`<p class="soft"><bdi>${page.title}</bdi><br>${renderUrl(page.url)}</p>`;
  const last = html`<div><h3>The page at the end</h3>${place}</div>${details(ending)}`;
  return html`<ol class="timeline">${items}${item('■', 'rest', last, figure(ending, pictures))}</ol>`;
}
