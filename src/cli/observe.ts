import { type Command, Option } from 'commander';
import { Failure } from '../core/failure.js';
import { observeReply } from '../report/browsing.js';
import { outgoingText } from '../report/reply.js';
import { withApp } from './lifetime.js';

interface ObserveFlags {
  find?: string;
  read?: 'text' | 'markdown' | 'links' | 'tables' | 'html';
  headed?: boolean;
  json?: boolean;
}

function observe(url: string, { find, read, headed, json }: ObserveFlags): Promise<void> {
  return withApp(async (app) => {
    const opened = await app.open({ url, headed });
    if (opened.unobserved) throw new Failure(opened.unobserved.code, opened.unobserved.cause, opened.unobserved.next);
    const result = find || read ? await app.observe({ find, read }) : opened;
    // A terminal has no size limit, so the text of `--read` is printed whole.
    const style = { mode: 'full' as const, find, text_limit: read && Number.POSITIVE_INFINITY };
    const data = result.observation ?? result.findings ?? result.reading;
    console.log(
      json
        ? JSON.stringify(data, null, 2)
        : outgoingText(observeReply(result, style, app.settings), app.settings.maxReply),
    );
  });
}

export function registerObserve(program: Command): void {
  program
    .command('observe')
    .description('print a page as an agent sees it')
    .argument('<url>')
    .option('--find <words>', 'list the controls and text with these words')
    .addOption(
      new Option('--read <what>', 'print all of the page').choices(['text', 'markdown', 'links', 'tables', 'html']),
    )
    .option('--headed', 'show the window')
    .option('--json', 'print data')
    .addHelpText('after', '\nExample:\n  jev-cdp-mcp observe localhost:3000 --find "sign in"')
    .action(observe);
}
