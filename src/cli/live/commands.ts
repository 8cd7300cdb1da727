// The commands that exist only on a live session. Each is the tool of the same name.
import { Argument, type Command } from 'commander';
import { ASSERT_REQUEST, OPEN_REQUEST, parseRequest, TABS_REQUEST } from '../../app/requests.js';
import { Failure } from '../../core/failure.js';
import { LIMITS } from '../../core/limits.js';
import { observeReply } from '../../report/browsing.js';
import { renderVerdict } from '../../report/ops.js';
import { closeReply, tabsReply } from '../../report/tabs.js';
import { ExitStatus } from '../exit-status.js';
import { pageData, requireObserved } from '../observe.js';
import { collect, countUpTo } from '../run.js';
import { registerAct } from './act.js';
import { type LiveCall, type LiveFlags, type LiveHost, printResult, sessionOption } from './host.js';
import { isJson, itemsIn } from './json-arguments.js';

interface OpenFlags extends LiveFlags {
  hint?: string;
  allowDomain?: string[];
  isolated?: boolean;
  storage?: string;
  headed?: boolean;
  targetId?: string;
}

interface AssertFlags extends LiveFlags {
  expect?: string[];
  absent?: string[];
  url?: string;
  timeoutMs?: number;
}

function registerOpen(program: Command, live: LiveHost): void {
  const open = (url: string | undefined, flags: OpenFlags, command: Command): Promise<void> => {
    const { hint, allowDomain, isolated, storage, headed, targetId } = flags;
    if (!url && !headed && !targetId) command.error("error: missing required argument 'url'");
    const input = { url, hint, allow_domains: allowDomain, isolated, storage, headed, target_id: targetId };
    const request = parseRequest(OPEN_REQUEST, input, 'open');
    const work = async (call: LiveCall): Promise<number> => {
      const { app, session, options } = call;
      const result = requireObserved(
        await app.open({ ...request, session }, { ...options, rows: { isAnyPath: true } }),
      );
      printResult(call, flags, pageData(result), () => observeReply(result, { mode: 'full' }, app.settings));
      return ExitStatus.done;
    };
    return live({ ...flags, kind: 'opens', work });
  };
  program
    .command('open')
    .description('open a page in a live session, which stays for later commands')
    .argument('[url]')
    .addOption(sessionOption())
    .option('--hint <words>', 'list the controls with these words first')
    .option('--allow-domain <host>', 'keep the session on these hosts; repeatable', collect)
    .option('--isolated', 'give the session its own cookies')
    .option('--storage <file>', 'start from this saved sign-in, a name or a file; implies --isolated')
    .option('--target-id <id>', 'adopt this tab of the browser')
    .option('--headed', 'show the window')
    .option('--json', 'print data')
    .addHelpText('after', '\nExample:\n  jev-cdp-mcp open localhost:3000 --session shop')
    .action(open);
}

function registerAssert(program: Command, live: LiveHost): void {
  const assert = (given: string[], flags: AssertFlags): Promise<void> => {
    // Unquoted, `assert not saved` would pass on a page that has the two words far apart.
    if (given.length > 1 && !given.some((text) => isJson(text) || /\s/.test(text))) {
      const next = 'Put a phrase in quotes, or give each word with --expect';
      throw new Failure('invalid_request', 'these words may be one phrase or several checks', next);
    }
    const shows = (text: string): unknown => ({ type: 'text_contains', text, whole: true });
    const checks = [
      ...given.flatMap((text) => (isJson(text) ? itemsIn(text) : shows(text))),
      ...(flags.expect ?? []).map(shows),
      ...(flags.absent ?? []).map((text) => ({ type: 'text_absent', text })),
      ...(flags.url === undefined ? [] : [{ type: 'url_contains', text: flags.url }]),
    ];
    if (!checks.length) {
      throw new Failure('invalid_request', 'there is nothing to check', 'Give words that the page shows, in quotes');
    }
    const request = parseRequest(ASSERT_REQUEST, { checks, timeout_ms: flags.timeoutMs }, 'assert');
    const work = async (call: LiveCall): Promise<number> => {
      const { app, session, options } = call;
      const verdict = await app.assert({ ...request, session }, options);
      printResult(call, flags, verdict, () => ({ text: renderVerdict(verdict, app.settings.maxReply).join('\n') }));
      return verdict.pass ? ExitStatus.done : ExitStatus.notDone;
    };
    return live({ ...flags, kind: 'reads', work });
  };
  program
    .command('assert')
    .description('check a live session’s page: PASS or FAIL')
    .argument('[checks...]', 'words that the page shows, each phrase in quotes; or checks, as JSON')
    .addOption(sessionOption())
    .option('--expect <words>', 'words that the page shows, as in run; repeatable', collect)
    .option('--absent <words>', 'words that the page does not show; repeatable', collect)
    .option('--url <part>', 'a part of the page’s address')
    .option('--timeout-ms <ms>', 'wait this long for the checks to hold', countUpTo(LIMITS.waitMs))
    .option('--json', 'print data')
    .addHelpText('after', '\nExample:\n  jev-cdp-mcp assert "Order placed" --url /thanks')
    .action(assert);
}

/** The list prints an id as `#` and eight hex digits, which may all be decimal ones. */
function tabNamed(which: string): { index: number } | { target_id: string } {
  return /^\d{1,4}$/.test(which) ? { index: Number(which) } : { target_id: which };
}

function registerTabs(program: Command, live: LiveHost): void {
  const tabs = (action: string, which: string | undefined, flags: LiveFlags): Promise<void> => {
    const fields = which === undefined ? {} : action === 'new' ? { url: which } : tabNamed(which);
    const request = parseRequest(TABS_REQUEST, { action, ...fields }, 'tabs');
    const work = async (call: LiveCall): Promise<number> => {
      const { app, session, options } = call;
      const result = await app.tabs({ ...request, session }, options);
      printResult(call, flags, result, () => tabsReply(result, app.settings));
      return ExitStatus.done;
    };
    return live({ ...flags, kind: action === 'new' ? 'opens' : 'reads', work });
  };
  program
    .command('tabs')
    .description('list, open, switch or close a live session’s tabs')
    .addArgument(new Argument('[action]', 'what to do').choices(['list', 'new', 'switch', 'close']).default('list'))
    .argument('[tab]', 'a tab’s number or id; with new, an address')
    .addOption(sessionOption())
    .option('--json', 'print data')
    .addHelpText('after', '\nExample:\n  jev-cdp-mcp tabs switch 1')
    .action(tabs);
}

function registerClose(program: Command, live: LiveHost): void {
  const close = (flags: LiveFlags & { shutdownBrowser?: boolean }): Promise<void> => {
    const work = async (call: LiveCall): Promise<number> => {
      const result = await call.app.close({ session: call.session, shutdown_browser: flags.shutdownBrowser });
      printResult(call, flags, result, () => closeReply(result));
      return ExitStatus.done;
    };
    return live({ ...flags, kind: 'closes', work });
  };
  program
    .command('close')
    .description('end a live session, with its tabs and its process')
    .addOption(sessionOption())
    .option('--shutdown-browser', 'also close a browser that JEVMCP_KEEP_BROWSER would keep')
    .option('--json', 'print data')
    .addHelpText('after', '\nExample:\n  jev-cdp-mcp close --session shop')
    .action(close);
}

export function registerLiveCommands(program: Command, live: LiveHost): void {
  for (const register of [registerOpen, registerAct, registerAssert, registerTabs, registerClose]) {
    register(program, live);
  }
}
