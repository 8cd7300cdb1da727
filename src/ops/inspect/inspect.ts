import { isError } from '../../browser/devtools/console-log.js';
import { hasFailed } from '../../browser/devtools/network-log.js';
import { Failure } from '../../core/failure.js';
import { plural } from '../../core/text.js';
import type { OpContext } from '../op-context.js';
import { redact } from '../redact.js';
import type { OpOf } from '../schema.js';
import { accessibilityTree, describeTreeLine } from './accessibility.js';
import { consoleEntries, summarizeConsole } from './console.js';
import { cssEntries } from './css.js';
import { lighthouseEntries } from './lighthouse.js';
import { type Entry, fitsFilter, ofThisPage, pageOf } from './listing.js';
import { findRequest, networkEntries, requestEntries } from './network.js';
import { performanceEntries } from './performance.js';

export const NOTHING_TO_SHOW = 'nothing to show';

async function entriesOf(ctx: OpContext, op: OpOf<'inspect'>): Promise<Entry[]> {
  const { tab, deadline, outcome } = ctx;
  const { console, network } = tab.devtools;
  const { filter } = op;
  const [messages, requests] = [ofThisPage(console.messages), ofThisPage(network.requests)];
  const failures = requests.filter(hasFailed);
  switch (op.what) {
    case undefined: {
      const errors = messages.filter((message) => isError(message) && !message.isNetwork);
      outcome.detail = `${plural(errors.length, 'error')}, ${plural(failures.length, 'failed request')}`;
      return [...(await consoleEntries(tab, errors, op, deadline)), ...networkEntries(tab, failures, filter)];
    }
    case 'console':
      outcome.detail = summarizeConsole(messages);
      return consoleEntries(tab, console.messages, op, deadline);
    case 'network':
      outcome.detail = `${plural(requests.length, 'request')}, ${failures.length} failed`;
      return networkEntries(tab, network.requests, filter);
    case 'request':
      return requestEntries(tab, findRequest(tab, op.id, filter), (text) => redact(ctx, text), deadline);
    case 'accessibility': {
      const target = ctx.namesElement(op) ? await ctx.target(op, { plainText: true }) : undefined;
      const lines = await accessibilityTree(ctx, target);
      const names = await redact(
        ctx,
        lines.map(({ name }) => name),
      );
      return lines
        .map((line, index) => describeTreeLine({ ...line, name: names[index] ?? '' }))
        .filter((line) => fitsFilter(line, filter));
    }
    case 'css':
      if (!ctx.namesElement(op))
        throw new Failure('invalid_request', 'css is of one element', 'Name it with ref or target');
      return cssEntries(ctx, await ctx.target(op, { plainText: true }), filter);
    case 'performance':
      return performanceEntries(ctx);
    case 'lighthouse':
      return lighthouseEntries(ctx, filter);
  }
}

export async function inspect(ctx: OpContext, op: OpOf<'inspect'>): Promise<void> {
  if (!(await ctx.begin())) return;
  const entries = await redact(ctx, await entriesOf(ctx, op));
  ctx.outcome.output = pageOf(entries, op, op.filter ? 'nothing fits the filter' : NOTHING_TO_SHOW);
}
