import { Deadline } from '../core/deadline.js';
import { DEFAULTS } from '../core/defaults.js';
import { LIMITS } from '../core/limits.js';
import { withDomainScope } from '../driver/domain-scope.js';
import { writeMacro } from '../macros/file/format.js';
import type { Macro } from '../macros/file/macro.js';
import { MacroRun } from '../macros/macro-run.js';
import type { RunWatcher } from '../runner/events.js';
import type { RunResult } from '../runner/result.js';
import { Run } from '../runner/run.js';
import type { ResumeInput, RunCall } from '../runner/run-context.js';
import { SiteLock } from '../runner/site-lock.js';
import type { Values } from '../runner/step.js';
import type { AttachedTab } from './attached-tab.js';
import { domainPolicyOf, loadDomainLists } from './domain-lists.js';
import { saveMacro } from './macro-store.js';
import { assertStaysInTab } from './supported-steps.js';

async function keepHealed(macro: Macro): Promise<{ path: string }> {
  await saveMacro(macro.name, writeMacro({ ...macro, updated: new Date().toISOString() }));
  return { path: 'the extension’s copy' };
}

/** One replay in the attached tab, from its start through each pause. There is no model, so the person decides. */
export class TabReplay {
  readonly #plan: MacroRun;
  /** The browser is the person's own, so the site lock is on, as it is when the server attaches to a browser. */
  readonly #lock = new SiteLock();
  #run: Run | undefined;

  /** Throws if the macro cannot run here, or a parameter has no value. */
  constructor(
    private readonly tab: AttachedTab,
    macro: Macro,
    values: Values,
    private readonly progress: RunWatcher,
  ) {
    const request = { macro: macro.name, replayOnly: true, goal: '', steps: [], values, verify: [] };
    this.#plan = new MacroRun(request, macro, keepHealed);
    assertStaysInTab(macro, this.#plan.values);
  }

  /** Starts the run, or answers its pause. */
  advance(answer: ResumeInput, signal: AbortSignal): Promise<RunResult> {
    return this.tab.queue.run(async () => {
      const { driver } = this.tab;
      const scope = { domainPolicy: domainPolicyOf(await loadDomainLists()), lock: this.#lock };
      const call: RunCall = {
        driver,
        deadline: new Deadline(LIMITS.goalMs, signal),
        maxSteps: DEFAULTS.maxSteps,
        maxRounds: DEFAULTS.maxReplayRounds,
        dryRun: false,
        noFail: false,
      };
      // The domain limits hold only while the macro runs, and never for the person's own browsing.
      return withDomainScope(driver, scope, () => this.#run?.resume(answer, call) ?? this.#start(call));
    });
  }

  #start(call: RunCall): Promise<RunResult> {
    const { confirm } = this.tab.driver.host;
    const watchers = [this.progress, this.#plan];
    this.#run = new Run(this.#plan, { lock: this.#lock, watchers, confirm }, call);
    return this.#run.start();
  }
}
