// The replies of the calls that list tabs and close a session.
import { plural, quote } from '../core/text.js';
import { describeTab } from '../ops/handlers/tabs.js';
import { type CloseResult, type ReplyLimits, renderPageView, type TabsResult } from './browsing.js';
import { bytesOf, fitLines, type Reply } from './reply.js';

export function tabsReply(result: TabsResult, { maxReply }: ReplyLimits): Reply {
  const lines = result.tabs.length ? result.tabs.map(describeTab) : ['no tabs'];
  const list = fitLines(lines, maxReply * (result.observation ? 0.4 : 0.9));
  if (list.length < lines.length)
    list.push(`! ${plural(lines.length - list.length, 'more tab')} left out; name one by its index`);
  // The list already has the new tabs.
  const notices = result.notices.filter(({ kind }) => kind !== 'new_tab');
  return {
    text: [...list, ...renderPageView({ ...result, notices }, maxReply - bytesOf(list), { mode: 'full' })].join('\n'),
  };
}

export function closeReply({ session, tabsClosed, browser }: CloseResult): Reply {
  const fate =
    browser === 'left running'
      ? '; the browser is not ours alone, so it was left running'
      : browser
        ? ' and the browser'
        : '';
  if (!tabsClosed && !browser) return { text: `session ${quote(session)} had no tabs, so nothing was closed` };
  return { text: `closed session ${quote(session)} (${plural(tabsClosed, 'tab')})${fate}` };
}
