import { GOAL_REQUEST } from '../../app/goals/request.js';
import { CALL_MS } from '../../app/sessions.js';
import { goalReply } from '../../report/goal.js';
import { defineTool } from '../tool.js';

export const goalTool = defineTool({
  name: 'browser_goal',
  description:
    'Do a whole browser task in one call and prove it; use this first. Give url, steps, and expect or verify. Steps name controls by label (or "the editor", "the last Edit", e12, css=…), span pages and need no key: go to <url> · click|hover <label> [in <row>] · set <field> to <value> (any kind) · type <text> into <field> · tick|untick <label> · press <key> · fill the form · submit · search <words> · open the <words> result|page · upload <path> to <field> · drag <a> to <b> · wait for|scroll to <text> · accept|dismiss the dialog · read <thing> [as <name>] · collect the table [from every page] · for each row, <step> · take a screenshot · inspect the console|network · mock <url> with 500 · repeat <step> until "<words>" · keep clicking <label> · clear <thing> · click A > B (menus) · <step> if it is there. Any other sentence, or a goal alone, is worked out by a model. If not done, resume; finished steps never repeat.',
  withoutModel: [
    'Any other sentence, or a goal alone, is worked out by a model.',
    'Any other sentence pauses the run, unless it is a label.',
  ],
  annotations: { destructiveHint: true },
  example: {
    url: 'https://example.com',
    steps: ['set Name to {{name}}', 'click Save'],
    values: { name: 'Ada' },
    expect: 'Saved',
  },
  input: GOAL_REQUEST,
  async run(app, request, call) {
    const outcome = await app.goals.run({ timeout_ms: CALL_MS, ...request }, { ...call, isBrief: true });
    return goalReply(outcome, { maxBytes: app.settings.maxReply, verbose: request.verbose });
  },
});
