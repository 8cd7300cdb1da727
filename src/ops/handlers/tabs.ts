import type { Session } from '../../browser/session.js';
import type { Tab } from '../../browser/tab.js';
import { Failure } from '../../core/failure.js';
import { callHint } from '../../core/hints.js';
import { clip, oneLine, quote } from '../../core/text.js';
import type { TabInfo } from '../../observer/observation.js';
import type { OpContext } from '../op-context.js';
import type { OpOf } from '../schema.js';
import { load, permittedUrl } from './navigate.js';

export function describeTab({ id, index, url, title, current }: TabInfo): string {
  return `[${index}] ${current ? '* ' : ''}#${id.slice(0, 8)} ${clip(oneLine(url), 200)} ${quote(title)}`;
}

function namedTab(session: Session, { target_id, index = -1 }: OpOf<'tab'>): Tab | undefined {
  if (!target_id && index < 0) return undefined;
  const tab = target_id ? session.find(target_id) : session.tabs[index];
  if (tab) return tab;
  throw new Failure(
    'invalid_request',
    `this session has no tab ${target_id ? quote(target_id) : index}`,
    `List the tabs; ${callHint('open', 'target_id')} adopts another client’s`,
  );
}

export async function tab(ctx: OpContext, op: OpOf<'tab'>): Promise<void> {
  const { session, deadline } = ctx;
  if (op.action === 'new') {
    const url = op.url && op.url !== 'about:blank' ? permittedUrl(ctx, op.url) : undefined;
    if (!(await ctx.begin())) return;
    await session.openTab(deadline);
    if (url) await load(ctx, url);
  } else if (op.action === 'switch') {
    const named = namedTab(session, op);
    if (!named) throw new Failure('invalid_request', 'switch needs target_id or index', 'List the tabs to see them');
    if (await ctx.begin()) session.switchTo(named);
  } else if (op.action === 'close') {
    const named = namedTab(session, op) ?? session.requireTab();
    if (await ctx.begin()) await session.closeTab(named, deadline);
  }
  await session.refreshTitles(deadline);
  ctx.outcome.output = session.tabs.length
    ? session.tabs.map((each) => describeTab(session.describe(each)))
    : ['no tabs'];
}
