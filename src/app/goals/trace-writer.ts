import { randomUUID } from 'node:crypto';
import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Session } from '../../browser/session.js';
import { messageOf } from '../../core/failure.js';
import { renderRunReport } from '../../report/run-report/page.js';
import type { RunEvent, RunWatcher } from '../../runner/events.js';
import type { RunResult } from '../../runner/result.js';
import type { Action, StepEnv } from '../../runner/step.js';
import type { Secrets } from '../../safety/secrets.js';
import type { Settings } from '../settings/settings.js';
import { saveTrace, tracesFolder } from '../storage/traces.js';
import { ReportRecorder } from './report-recorder.js';

export interface TraceWriterDependencies {
  settings: Pick<Settings, 'stateDir'>;
  secrets: Pick<Secrets, 'redactDeep'>;
}

/** Writes a run to `<state>/traces`, as JSON lines and as a report. Its resumes go on in the same two files. */
export class TraceWriter implements RunWatcher {
  readonly #deps: TraceWriterDependencies;
  readonly #group: string | undefined;
  readonly #startedAt = new Date().toISOString();
  readonly #name = `${this.#startedAt.replace(/[:.]/g, '-')}-${randomUUID().slice(0, 6)}`;
  /** Gathered even without `debug`, because a resume may ask for the files, which then cover the run from its start. */
  #records: object[] = [];
  #recorder: ReportRecorder | undefined;

  constructor(deps: TraceWriterDependencies, group: string | undefined) {
    this.#deps = deps;
    this.#group = group;
  }

  /** Call this at the start of each call, with the session if the call has `debug` and with undefined if not. */
  follow(session: Session | undefined): void {
    this.#recorder = session && Object.assign(this.#recorder ?? new ReportRecorder(session), { session });
  }

  onEvent(event: RunEvent): void {
    this.#recorder?.onEvent(event);
    if (event.kind === 'trace') this.#add('step', { ...event.entry, file: event.entry.file?.path });
    else if (event.kind === 'charge')
      this.#add('request', { ...event.charge, exchange: this.#recorder && event.charge.exchange });
    else if (event.kind === 'resume') this.#add('resume', { replaced: event.replaced });
  }

  async beforeAction(action: Action, context: StepEnv): Promise<void> {
    await this.#recorder?.beforeAction(action, context);
  }

  /** Files are written only here, once all the text typed into sensitive fields is known and can be masked. */
  async onEnd(result: RunResult, context: StepEnv): Promise<string[]> {
    const { trace: _trace, page, resumedAt: _resumedAt, ...ending } = result;
    this.#add('end', { ...ending, url: page?.url, title: page?.title });
    if (!this.#recorder) return [];
    const failed = (error: unknown): string => `not written: ${messageOf(error)}`;
    return [
      `debug: ${await this.#writeLines().catch(failed)}`,
      `report: ${await this.#writeReport(this.#recorder, result, context).catch(failed)}`,
    ];
  }

  async #writeLines(): Promise<string> {
    const { settings, secrets } = this.#deps;
    const path = join(tracesFolder(settings), `${this.#name}.jsonl`);
    const lines = this.#records.map((record) => `${JSON.stringify(secrets.redactDeep(record))}\n`);
    await appendFile(path, lines.join(''), { mode: 0o600 });
    this.#records = [];
    return path;
  }

  async #writeReport(recorder: ReportRecorder, result: RunResult, context: StepEnv): Promise<string> {
    const { settings, secrets } = this.#deps;
    const model = { ...(await recorder.toModel(result, context)), group: this.#group, startedAt: this.#startedAt };
    return saveTrace(settings, `${this.#name}.html`, renderRunReport(secrets.redactDeep(model), recorder.pictures));
  }

  #add(kind: string, fields: object): void {
    this.#records.push({ kind, at: new Date().toISOString(), ...fields });
  }
}
