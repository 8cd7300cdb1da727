import { type Command, InvalidArgumentError, Option } from 'commander';
import type { App } from '../app/app.js';
import { OBSERVE_REQUEST, parseRequest, type RequestOf } from '../app/requests.js';
import { Failure } from '../core/failure.js';
import { type ObserveResult, observeReply } from '../report/browsing.js';
import { outgoingText } from '../report/reply.js';
import { ExitStatus } from './exit-status.js';
import { withApp } from './lifetime.js';
import { type LiveCall, type LiveFlags, type LiveHost, sessionOption } from './live/host.js';

type ObserveRequest = RequestOf<typeof OBSERVE_REQUEST>;

interface ObserveFlags
  extends LiveFlags,
    Pick<ObserveRequest, 'find' | 'read' | 'mode' | 'within' | 'selector' | 'offset'> {
  textLimit?: number;
  headed?: boolean;
}

const EXAMPLES = `
Examples:
  jev-cdp-mcp observe localhost:3000 --find "sign in"
  jev-cdp-mcp observe --session default --mode full`;

export function requireObserved(result: ObserveResult): ObserveResult {
  if (result.unobserved) throw new Failure(result.unobserved.code, result.unobserved.cause, result.unobserved.next);
  return result;
}

/** What `--json` prints. */
export function pageData({ observation, findings, reading, ...news }: ObserveResult): object {
  return { ...(observation ?? findings ?? reading), ...news };
}

function wholeNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number.');
}

async function look(
  app: App,
  url: string | undefined,
  request: ObserveRequest,
  { headed, json }: ObserveFlags,
  options?: LiveCall['options'],
): Promise<string> {
  const { session, mode = url ? 'full' : undefined, ...narrowing } = request;
  const opened = url || headed ? requireObserved(await app.open({ url, headed, session }, options)) : undefined;
  const result = opened && !Object.keys(narrowing).length ? opened : await app.observe({ ...request, mode }, options);
  const { observation, findings, reading } = result;
  if (json) return JSON.stringify(session ? pageData(result) : (observation ?? findings ?? reading), null, 2);
  // A terminal has no size limit, so the text of `--read` is printed whole.
  const style = { ...request, mode, text_limit: request.text_limit ?? (reading && Number.POSITIVE_INFINITY) };
  return outgoingText(observeReply(result, style, app.settings), app.settings.maxReply);
}

export function registerObserve(program: Command, live: LiveHost): void {
  const observe = (url: string | undefined, flags: ObserveFlags, command: Command): Promise<void> => {
    const { session, find, read, mode, within, selector, offset, textLimit } = flags;
    if (url === undefined && !session) {
      command.error("error: missing required argument 'url'. For the page that `open` left, give --session default");
    }
    const given = Object.entries({ session, find, read, mode, within, selector, offset, text_limit: textLimit });
    const input = Object.fromEntries(given.filter(([, value]) => value !== undefined));
    const request = parseRequest(OBSERVE_REQUEST, input, 'observe');
    if (!session) {
      if (!url) throw new Failure('invalid_request', 'there is nothing to open', 'Give a url');
      return withApp(async (app) => console.log(await look(app, url, request, flags)));
    }
    const work = async ({ app, options, print }: LiveCall): Promise<number> => {
      print(await look(app, url, request, flags, options));
      return ExitStatus.done;
    };
    return live({ ...flags, kind: url ? 'opens' : 'reads', work });
  };
  program
    .command('observe')
    .description('print a page as an agent sees it')
    .argument('[url]', 'needed without --session')
    .addOption(sessionOption('look at this live session’s page'))
    .option('--find <words>', 'list the controls and text with these words')
    .addOption(
      new Option('--read <what>', 'print all of the page').choices(['text', 'markdown', 'links', 'tables', 'html']),
    )
    .addOption(new Option('--mode <mode>', 'the whole table, or what changed').choices(['auto', 'full', 'delta']))
    .option('--within <ref>', 'only this element’s scroller, dialog, form or row')
    .option('--selector <css>', 'read only this part')
    .option('--offset <number>', 'where to go on, as the last reply gave it', wholeNumber)
    .option('--text-limit <count>', 'characters of text', wholeNumber)
    .option('--headed', 'show the window')
    .option('--json', 'print data')
    .addHelpText('after', EXAMPLES)
    .action(observe);
}
