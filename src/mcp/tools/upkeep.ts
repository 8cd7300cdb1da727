import { manageSessions, SESSIONS_REQUEST } from '../../app/connections.js';
import { diagnose } from '../../app/doctor/diagnose.js';
import { flag } from '../../core/fields.js';
import { describeDiagnosis } from '../../report/diagnosis.js';
import { renderSessions } from '../../report/sessions.js';
import { defineTool } from '../tool.js';

export const sessionsTool = defineTool({
  name: 'browser_sessions',
  description: 'List sessions, discover running browsers, or connect to one (closes our tabs).',
  annotations: { destructiveHint: true },
  example: { action: 'list' },
  input: SESSIONS_REQUEST,
  run: async (app, request, call) => ({
    text: renderSessions(await manageSessions(app, request, call), app.settings.maxReply),
  }),
});

export const doctorTool = defineTool({
  name: 'browser_doctor',
  description: 'Check the setup. live also starts the browser and asks the model once.',
  withoutModel: [' and asks the model once', ''],
  annotations: { readOnlyHint: true },
  example: { live: true },
  input: { live: flag.optional().meta({ manual: 'Also start the browser, and ask the model one question' }) },
  run: async (app, { live = false }, call) => ({ text: describeDiagnosis(await diagnose(app, live, call)) }),
});
