import {
  ACT_REQUEST,
  ASSERT_REQUEST,
  CLOSE_REQUEST,
  OBSERVE_REQUEST,
  OPEN_REQUEST,
  TABS_REQUEST,
} from '../../app/requests.js';
import { describeFailure, hasCode } from '../../core/failure.js';
import { oneLine, plural, quote } from '../../core/text.js';
import { describeTab } from '../../ops/handlers/tabs.js';
import { actReply, observeReply, renderPageView } from '../../report/browsing.js';
import { renderVerdict } from '../../report/ops.js';
import { bytesOf, fitLines } from '../../report/reply.js';
import { defineTool } from '../tool.js';

export const openTool = defineTool({
  name: 'browser_open',
  description:
    'Open a URL and list its controls with refs. For a task, call browser_goal instead. Flags: * editable, » off-screen, ⊘ covered, ⊗ disabled, ⋮ menu, ▾ expanded, ✓/· on/off, ! invalid.',
  annotations: { destructiveHint: false },
  input: OPEN_REQUEST,
  run: async (app, request, call) => observeReply(await app.open(request, call), { mode: 'full' }, app.settings),
});

export const observeTool = defineTool({
  name: 'browser_observe',
  description:
    'What changed since the last look, or the whole table; or find words, or read the page. Page on with offset.',
  annotations: { readOnlyHint: true },
  input: OBSERVE_REQUEST,
  run: async (app, request, call) => observeReply(await app.observe(request, call), request, app.settings),
});

export const actTool = defineTool({
  name: 'browser_act',
  description:
    'Run ops in order, wait for their effects and return what changed. For a whole task prefer browser_goal. Name an element by ref, or by target (its label; narrow with role, or within: words of its row), so one batch can cross pages. type: text, submit. select: label, value or values, in any dropdown. toggle: state. keys: key. drag: to. scroll: dir, amount, or text. dialog: accept, text. confirm=true only for what the user asked for.',
  annotations: { destructiveHint: true },
  input: ACT_REQUEST,
  run: async (app, request, call) => actReply(await app.act(request, call), app.settings),
});

export const assertTool = defineTool({
  name: 'browser_assert',
  description: 'Check the whole page by code: PASS or FAIL. Elements go by ref, or name and role.',
  annotations: { readOnlyHint: true },
  input: ASSERT_REQUEST,
  async run(app, request, call) {
    try {
      const verdict = await app.assert(request, call);
      return { text: renderVerdict(verdict, app.settings.maxReply).join('\n') };
    } catch (error) {
      if (!hasCode(error, 'invalid_request')) throw error;
      return { text: `FAIL\n  X ${oneLine(describeFailure(error.report()))}`, isError: true };
    }
  },
});

export const tabsTool = defineTool({
  name: 'browser_tabs',
  description: 'List, open, switch or close the session’s tabs.',
  annotations: { destructiveHint: true },
  input: TABS_REQUEST,
  async run(app, request, call) {
    const result = await app.tabs(request, call);
    const { maxReply } = app.settings;
    const lines = result.tabs.length ? result.tabs.map(describeTab) : ['no tabs'];
    const list = fitLines(lines, maxReply * (result.observation ? 0.4 : 0.9));
    if (list.length < lines.length)
      list.push(`! ${plural(lines.length - list.length, 'more tab')} left out; name one by its index`);
    // The list already has the new tabs.
    const notices = result.notices.filter(({ kind }) => kind !== 'new_tab');
    return {
      text: [...list, ...renderPageView({ ...result, notices }, maxReply - bytesOf(list), { mode: 'full' })].join('\n'),
    };
  },
});

export const closeTool = defineTool({
  name: 'browser_close',
  description: 'Close the session’s tabs.',
  annotations: { destructiveHint: true, idempotentHint: true },
  input: CLOSE_REQUEST,
  async run(app, request, call) {
    const { session, tabsClosed, browser } = await app.close(request, call);
    const fate =
      browser === 'left running'
        ? '; the browser is not ours alone, so it was left running'
        : browser
          ? ' and the browser'
          : '';
    if (!tabsClosed && !browser) return { text: `session ${quote(session)} had no tabs, so nothing was closed` };
    return { text: `closed session ${quote(session)} (${plural(tabsClosed, 'tab')})${fate}` };
  },
});
