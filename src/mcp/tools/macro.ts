import type { App } from '../../app/app.js';
import { parseChecks } from '../../app/browsing.js';
import { briefChecks, GOAL_REQUEST } from '../../app/goals/request.js';
import { type RecordOptions, replayOf } from '../../app/macros.js';
import { type RequestOf, session, url } from '../../app/requests.js';
import { type SessionCallOptions, sessionName } from '../../app/sessions.js';
import { flag, label, listOf, numberBetween, oneOf } from '../../core/fields.js';
import { LIMITS } from '../../core/limits.js';
import { quote } from '../../core/text.js';
import { parseName } from '../../macros/file/names.js';
import { goalReply } from '../../report/goal.js';
import { renderMacro, renderMacroList, renderRecorded } from '../../report/macros.js';
import type { Reply } from '../../report/reply.js';
import { defineTool } from '../tool.js';

const MACRO_REQUEST = {
  action: oneOf(['record_start', 'record_stop', 'run', 'list', 'inspect', 'delete']).meta({
    manual: 'What to do; see [Macros](macros.md)',
  }),
  name: label.optional().meta({ manual: 'The macro’s name' }),
  params: GOAL_REQUEST.values.unwrap().optional().meta({ manual: 'Name → text, for `{{name}}`' }),
  session,
  goal: GOAL_REQUEST.goal.unwrap().optional().meta({ manual: 'What a recording is for, kept with it' }),
  start_url: url.optional().meta({ manual: 'Where it starts, in place of the recorded address' }),
  threshold: numberBetween(0, 1)
    .optional()
    .meta({ manual: 'From 0.9, a label may not differ even in a count or a date' }),
  verify: briefChecks('As in browser_goal').optional().meta({ manual: '[Checks](#checks) that must all hold' }),
  confirm: flag.optional().meta({ manual: 'Consent to the first consequential step of this replay' }),
  consent_to: listOf(label, LIMITS.stepsPerGoal).optional().meta({ manual: 'As for `browser_goal`' }),
};

type MacroToolRequest = RequestOf<typeof MACRO_REQUEST>;

function recordOptions({ name, goal, start_url, params, verify = [] }: MacroToolRequest): RecordOptions {
  return { name: name?.trim(), goal: goal?.trim(), startUrl: start_url?.trim(), params, verify: parseChecks(verify) };
}

async function replay(app: App, request: MacroToolRequest, call: SessionCallOptions): Promise<Reply> {
  const { name, params: values, start_url: url, verify, threshold, confirm, consent_to, session } = request;
  const input = { ...replayOf(name), values, url, verify, threshold, confirm, consent_to, session };
  return goalReply(await app.goals.run(input, { ...call, isBrief: true }), { maxBytes: app.settings.maxReply });
}

async function run(app: App, request: MacroToolRequest, call: SessionCallOptions): Promise<Reply> {
  const { macros, sessions, settings } = app;
  const session = sessionName(request.session);
  // A recording begins and ends between the session's other calls, never during one.
  const betweenCalls = <T>(work: () => T | Promise<T>): Promise<T> => sessions.run(session, call, async () => work());
  switch (request.action) {
    case 'record_start': {
      const { replaced } = await betweenCalls(() => macros.startRecording(session, recordOptions(request)));
      const dropped = replaced ? '\n! the recording that was under way has been dropped' : '';
      return { text: `recording session ${quote(session)}: act, then call record_stop with a name${dropped}` };
    }
    case 'record_stop': {
      const recorded = await betweenCalls(() => macros.stopRecording(session, recordOptions(request)));
      return { text: renderRecorded(recorded, settings.maxReply) };
    }
    case 'run':
      return replay(app, request, call);
    case 'list':
      return { text: renderMacroList(await macros.list(), settings.maxReply) };
    case 'inspect':
      return { text: renderMacro(await macros.inspect(parseName(request.name)), settings.maxReply) };
    case 'delete':
      return { text: `deleted ${await macros.delete(parseName(request.name))}` };
  }
}

export const macroTool = defineTool({
  name: 'browser_macro',
  description:
    'Record a session and replay it with no model. record_stop turns each text in params into {{name}}; run fills it in. To learn or heal, use browser_goal.',
  annotations: { destructiveHint: true },
  example: { action: 'run', name: 'sign-up', params: { name: 'Ada' } },
  input: MACRO_REQUEST,
  run,
});
