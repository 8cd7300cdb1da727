// The replies of the tools that open, read and act on a page.
import type { FailureReport } from '../core/failure.js';
import { describeFailure } from '../core/failure.js';
import type { Mocked } from '../core/mock-use.js';
import { byteLength, oneLine } from '../core/text.js';
import type { Findings, PageElement } from '../observer/model.js';
import type { Notice, Observation, TabInfo } from '../observer/observation.js';
import type { Effects } from '../ops/types.js';
import { renderView } from './delta.js';
import { renderMocks } from './mocks.js';
import { renderNews } from './news.js';
import { renderDialog, renderNotice } from './notices.js';
import { type Batch, renderBatch } from './ops.js';
import { renderProblems } from './problems.js';
import { type PageContent, renderFindings, renderReading } from './reading.js';
import { bytesOf, fitLines, type Reply } from './reply.js';

export interface PageView extends Effects, Mocked {
  notices: Notice[];
  observation?: Observation;
  /** Why there is no observation, although the caller asked for one. */
  unobserved?: FailureReport;
}

export interface ObserveResult extends PageView {
  findings?: Findings;
  reading?: PageContent;
}

export interface ActResult extends Batch, PageView {
  ok: boolean;
}

export interface TabsResult extends PageView {
  tabs: TabInfo[];
}

export interface CloseResult {
  session: string;
  tabsClosed: number;
  /** What became of the browser, when it was asked to shut down. */
  browser?: 'closed' | 'left running';
}

export interface ObserveStyle {
  mode?: 'auto' | 'full' | 'delta';
  include_text?: boolean;
  include_json?: boolean;
  find?: string;
  offset?: number;
  text_limit?: number;
}

export interface ViewStyle extends ObserveStyle {
  /** The rows that a table leads with. */
  related?: readonly PageElement[];
  /** The page's words that the reply gives elsewhere. */
  quoted?: string;
}

export interface ReplyLimits {
  maxReply: number;
  maxText: number;
}

export function renderNotices(notices: Notice[], maxBytes: number): string[] {
  const lines = [...new Set(notices.map(renderNotice))];
  const shown = fitLines(lines, maxBytes - 40);
  return shown.length < lines.length
    ? [...shown, `! ${lines.length - shown.length} more such notices left out`]
    : shown;
}

/** Notices come right under the header, with the page's own warnings. */
export function renderPageView(
  { notices, observation, unobserved, errors, requests, mocks }: PageView,
  maxBytes: number,
  style: ViewStyle = {},
): string[] {
  const warnings = [
    ...renderMocks({ mocks }),
    ...renderProblems([{ errors, requests }], maxBytes / 4),
    ...renderNotices(notices, maxBytes / 4),
  ];
  if (unobserved) warnings.push(`! the page could not be read: ${oneLine(describeFailure(unobserved))}`);
  if (!observation) return warnings;
  const room = maxBytes - bytesOf(warnings);
  const { news } = observation;
  const [header = '', ...rest] = news
    ? renderNews(observation, news, room, style.quoted)
    : renderView(observation, {
        maxBytes: room,
        related: style.related,
        mode: style.text_limit === undefined ? style.mode : 'full',
        includeText: style.include_text,
        isTextUncapped: style.text_limit !== undefined,
      });
  return [header, ...warnings, ...rest];
}

/** The page as one line of JSON. Only whole elements are left out, so that the line always parses. */
function renderJson({ url, title, elements }: Observation, maxBytes: number): string {
  const plain = elements.map(
    ({
      rank: _rank,
      valueHash: _hash,
      form: _form,
      row: _row,
      rowValues: _rowValues,
      sections: _sections,
      hints: _hints,
      aliases: _aliases,
      phrases: _phrases,
      ...facts
    }) => facts,
  );
  const frame = (count: number): string =>
    `json: ${JSON.stringify({ url, title, elements: plain.slice(0, count), omitted: plain.length - count || undefined })}`;
  const count = fitLines(
    plain.map((facts) => JSON.stringify(facts)),
    maxBytes - byteLength(frame(0)),
  ).length;
  // JSON does not escape these characters, though they can end a line or reverse its direction.
  return frame(count).replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, ' ');
}

export function observeReply(result: ObserveResult, style: ObserveStyle, { maxReply, maxText }: ReplyLimits): Reply {
  const { findings, reading, observation } = result;
  const isUncapped = style.text_limit !== undefined && !findings;
  if (observation) {
    const json = style.include_json ? [renderJson(observation, maxReply / 2)] : [];
    return { text: [...renderPageView(result, maxReply - bytesOf(json), style), ...json].join('\n'), isUncapped };
  }
  if (result.unobserved) return { text: renderPageView(result, maxReply).join('\n'), isError: true };
  const notices = [...renderMocks(result), ...renderNotices(result.notices, maxReply / 4)];
  const maxBytes = maxReply - bytesOf(notices);
  const window = {
    offset: style.offset ?? 0,
    maxCharacters: style.text_limit ?? maxText,
    maxBytes: isUncapped ? Number.POSITIVE_INFINITY : maxBytes,
  };
  const lines = findings
    ? renderFindings(style.find ?? '', findings, maxBytes)
    : reading
      ? renderReading(reading, window)
      : [];
  return { text: [...lines, ...notices].join('\n'), isUncapped };
}

export function actReply(result: ActResult, { maxReply }: ReplyLimits): Reply {
  const hasOutput = result.results.some(({ output }) => output);
  const batch = renderBatch(result, maxReply * (hasOutput ? 0.85 : 0.6) - bytesOf(renderMocks(result)));
  const dialog = result.observation ? undefined : result.results.at(-1)?.dialog;
  const view = renderPageView(result, maxReply - bytesOf(batch) - (dialog ? 500 : 0));
  return {
    text: [...batch, ...view, ...(dialog ? [renderDialog(dialog)] : [])].join('\n'),
    isError: !result.ok,
    images: result.results.flatMap(({ file }) => file?.image ?? []),
  };
}
