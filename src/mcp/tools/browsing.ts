import {
  ACT_REQUEST,
  ASSERT_REQUEST,
  CLOSE_REQUEST,
  OBSERVE_REQUEST,
  OPEN_REQUEST,
  TABS_REQUEST,
} from '../../app/requests.js';
import { CHECK_VARIANTS } from '../../assertions/schema.js';
import { describeFailure, hasCode } from '../../core/failure.js';
import { oneLine } from '../../core/text.js';
import { exampleOf } from '../../core/usage.js';
import { OP_VARIANTS, OPS } from '../../ops/schema.js';
import { actReply, observeReply } from '../../report/browsing.js';
import { renderVerdict } from '../../report/ops.js';
import { closeReply, tabsReply } from '../../report/tabs.js';
import { defineTool } from '../tool.js';

export const openTool = defineTool({
  name: 'browser_open',
  description:
    'Open a URL and list its controls with refs. For a task, use browser_goal. Flags: * editable, » off-screen, ⊘ covered, ⊗ disabled, ⋮ menu, ▾ expanded, ✓/· on/off, ! invalid.',
  annotations: { destructiveHint: false },
  example: { url: 'https://example.com' },
  input: OPEN_REQUEST,
  run: async (app, request, call) => observeReply(await app.open(request, call), { mode: 'full' }, app.settings),
});

export const observeTool = defineTool({
  name: 'browser_observe',
  description:
    'What changed since the last look, or the whole table; or find words, or read the page. Page on with offset.',
  annotations: { readOnlyHint: true },
  example: { find: 'price' },
  input: OBSERVE_REQUEST,
  run: async (app, request, call) => observeReply(await app.observe(request, call), request, app.settings),
});

export const actTool = defineTool({
  name: 'browser_act',
  description:
    'Run ops in order, wait for their effects and return what changed. For a whole task prefer browser_goal. Name an element by ref, or by target (its label; narrow with role, or within: words of its row), so one batch can cross pages. type: text, submit. select: label, value or values, in any dropdown. toggle: state. keys: key. drag: to. scroll: dir, amount, or text. dialog: accept, text. confirm=true only for what the user asked for.',
  annotations: { destructiveHint: true },
  example: { ops: [exampleOf(OP_VARIANTS, 'click')] },
  input: ACT_REQUEST,
  run: async (app, request, call) => actReply(await app.act(request, call), app.settings),
});

export const assertTool = defineTool({
  name: 'browser_assert',
  description: 'Check the whole page by code: PASS or FAIL. Elements go by ref, or name and role.',
  annotations: { readOnlyHint: true },
  example: { checks: [exampleOf(CHECK_VARIANTS, 'text_contains')] },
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
  example: OPS.tab.example,
  input: TABS_REQUEST,
  run: async (app, request, call) => tabsReply(await app.tabs(request, call), app.settings),
});

export const closeTool = defineTool({
  name: 'browser_close',
  description: 'Close the session’s tabs.',
  annotations: { destructiveHint: true, idempotentHint: true },
  example: { session: 'default' },
  input: CLOSE_REQUEST,
  run: async (app, request, call) => closeReply(await app.close(request, call)),
});
