import { Deadline } from '../../core/deadline.js';
import { plural } from '../../core/text.js';
import type { Diagnosis, Finding } from '../../report/diagnosis.js';
import type { App } from '../app.js';
import { describeConnection } from '../connections.js';
import { CALL_MS, type SessionCallOptions } from '../sessions.js';
import { ALL_BROWSING, browserFindings } from './browser-findings.js';
import { examine, problem } from './finding.js';
import { FREE_GOALS, settingFindings } from './setting-findings.js';

const QUESTION = {
  state: { page: 'Your order has been placed.' },
  questions: { placed: { type: 'noul', instructions: 'Does `page` say that an order was placed?' } },
};

/** Says what was found, what that blocks, and the fix. Only `live` starts the browser and asks the model. */
export async function diagnose(app: App, live: boolean, { signal }: SessionCallOptions = {}): Promise<Diagnosis> {
  const deadline = new Deadline(CALL_MS, signal);
  const findings = [...(await browserFindings(app.settings, deadline)), ...(await settingFindings(app.settings))];
  const isFound = (topic: string): boolean => findings.some((each) => each.topic === topic && each.level === 'ok');
  const trials = await Promise.all([
    live && isFound('browser') ? tryBrowser(app, deadline) : [],
    live && isFound('model') ? tryModel(app, signal) : [],
  ]);
  return diagnosis([...findings, ...trials.flat(), connectionFinding(app)], live);
}

/** The diagnosis when the settings themselves cannot be read. */
export function diagnoseSettings(error: unknown): Diagnosis {
  return diagnosis([problem('settings', 'everything', error)], false);
}

function diagnosis(findings: Finding[], live: boolean): Diagnosis {
  return { version: PACKAGE_VERSION, ok: findings.every(({ level }) => level !== 'problem'), live, findings };
}

function connectionFinding(app: App): Finding {
  const open = [...app.sessions.all().values()].filter(({ session }) => session.tabs.length);
  return { topic: 'connection', level: 'ok', found: `${describeConnection(app)} · ${plural(open.length, 'session')}` };
}

function tryBrowser({ browsers }: App, deadline: Deadline): Promise<Finding> {
  return examine('live browser', ALL_BROWSING, async () => {
    const started = performance.now();
    const { connection } = await browsers.browser(deadline);
    const { product } = await connection.root.send('Browser.getVersion', undefined, deadline);
    return { found: `${product} answered in ${Math.round(performance.now() - started)} ms` };
  });
}

function tryModel({ providers }: App, signal: AbortSignal | undefined): Promise<Finding> {
  return examine('live model', FREE_GOALS, async () => {
    const { model, ms } = await providers.ask(QUESTION, signal);
    return { found: `${model} answered one question in ${ms} ms` };
  });
}
