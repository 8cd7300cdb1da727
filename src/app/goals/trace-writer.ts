import { randomUUID } from 'node:crypto';
import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Session } from '../../browser/session.js';
import { messageOf } from '../../core/failure.js';
import { renderRunReport } from '../../report/run-report/page.js';
import type { RunEvent, RunWatcher } from '../../runner/events.js';
import type { RunResult } from '../../runner/result.js';
import type { Action, StepEnv } from '../../runner/step.js';
import type { App } from '../app.js';
import { saveTrace, tracesFolder } from '../storage/traces.js';
import { ReportRecorder } from './report-recorder.js';

/** Writes a run to `<state>/traces`, as JSON lines and as a report. Its resumes go on in the same two files. */
export class DebugFiles implements RunWatcher {
  readonly #app: Pick<App, 'settings' | 'secrets'>;
  readonly #group: string | undefined;
  readonly #startedAt = new Date().toISOString();
  readonly #name = `${this.#startedAt.replace(/[:.]/g, '-')}-${randomUUID().slice(0, 6)}`;
  /** Kept without `debug` too: a resume may ask for the files, which then have the run from its start. */
  #records: object[] = [];
  #story: ReportRecorder | undefined;

  constructor(app: Pick<App, 'settings' | 'secrets'>, group: string | undefined) {
    this.#app = app;
    this.#group = group;
  }

  /** To be called at the start of each call: with its session if it has `debug`. */
  follow(session: Session | undefined): void {
    this.#story = session && Object.assign(this.#story ?? new ReportRecorder(session), { session });
  }

  onEvent(event: RunEvent): void {
    this.#story?.onEvent(event);
    if (event.kind === 'trace') this.#add('step', { ...event.entry, file: event.entry.file?.path });
    else if (event.kind === 'charge')
      this.#add('request', { ...event.charge, exchange: this.#story && event.charge.exchange });
    else if (event.kind === 'resume') this.#add('resume', { replaced: event.replaced });
  }

  async beforeAction(action: Action, context: StepEnv): Promise<void> {
    await this.#story?.beforeAction(action, context);
  }

  /** Nothing is written before here, when all that was typed into a sensitive field is known and can be masked. */
  async onEnd(result: RunResult, context: StepEnv): Promise<string[]> {
    const { trace: _trace, page, resumedAt: _resumedAt, ...ending } = result;
    this.#add('end', { ...ending, url: page?.url, title: page?.title });
    if (!this.#story) return [];
    const failed = (error: unknown): string => `not written: ${messageOf(error)}`;
    return [
      `debug: ${await this.#writeLines().catch(failed)}`,
      `report: ${await this.#writeReport(this.#story, result, context).catch(failed)}`,
    ];
  }

  async #writeLines(): Promise<string> {
    const { settings, secrets } = this.#app;
    const path = join(tracesFolder(settings), `${this.#name}.jsonl`);
    const lines = this.#records.map((record) => `${JSON.stringify(secrets.redactDeep(record))}\n`);
    await appendFile(path, lines.join(''), { mode: 0o600 });
    this.#records = [];
    return path;
  }

  async #writeReport(recorder: ReportRecorder, result: RunResult, context: StepEnv): Promise<string> {
    const { settings, secrets } = this.#app;
    const story = { ...(await recorder.tell(result, context)), group: this.#group, startedAt: this.#startedAt };
    return saveTrace(settings, `${this.#name}.html`, renderRunReport(secrets.redactDeep(story), recorder.pictures));
  }

  #add(kind: string, fields: object): void {
    this.#records.push({ kind, at: new Date().toISOString(), ...fields });
  }
}
