import { asShareOf, boxInView, takeScreenshot } from '../../browser/query/screenshot.js';
import type { Session } from '../../browser/session.js';
import type { Deadline } from '../../core/deadline.js';
import { Failure } from '../../core/failure.js';
import type { PageElement } from '../../observer/model.js';
import { probabilitiesIn } from '../../policy/probabilities.js';
import type { ReportModel, StepDetails } from '../../report/run-report/model.js';
import type { RunEvent } from '../../runner/events.js';
import type { RunResult } from '../../runner/result.js';
import type { Action, StepEnv } from '../../runner/step.js';

const LONGEST_SIDE = 1_024;
/** Past this, only endings get one. */
const MOST_PICTURES = 300;
/** A page that will not be read, or drawn, holds the run up for no longer than this. */
const LOOK_MS = 5_000;

type StepPicture = Pick<StepDetails, 'picture' | 'outline'>;

/** A page behind a dialog, or on its way out, makes for a poorer report. It must not fail the run. */
function unlessRefused(error: unknown): undefined {
  if (error instanceof Failure) return undefined;
  throw error;
}

/** Gathers what a run's report shows. It looks at the page before each action, and at each ending. */
export class ReportRecorder {
  readonly pictures: string[] = [];
  /** One for each entry that the trace has gained since this began. */
  readonly #scenes: StepDetails[] = [];
  /** What is known so far of the entry to come. */
  #coming: StepDetails = { odds: [] };
  /** The action at hand. It may never get an entry, as when it is refused and another is tried. */
  #attempt: { action: Action; sight?: StepPicture } | undefined;
  /** The scenes since the last look: an action waits for its effect, and an entry with no target for its picture. */
  readonly #waiting: { scene: StepDetails; hasActed: boolean }[] = [];

  /** A resume may bring another session, in the same tab. */
  constructor(public session: Session) {}

  onEvent(event: RunEvent): void {
    if (event.kind === 'charge') this.#coming.odds.push(...probabilitiesIn(event.charge));
    else if (event.kind === 'action') this.#coming.problems = event.result.problems;
    else if (event.kind === 'resume' && event.replaced) this.#coming.odds = [];
    else if (event.kind === 'trace') {
      const hasActed = this.#attempt?.action.op.op === event.entry.op;
      const scene = { ...this.#coming, ...(hasActed && this.#attempt?.sight) };
      this.#scenes.push(scene);
      this.#waiting.push({ scene, hasActed });
      [this.#coming, this.#attempt] = [{ odds: [] }, undefined];
    }
  }

  async beforeAction(action: Action, context: StepEnv): Promise<void> {
    const isWanted = action.element !== undefined || this.#waiting.some(({ scene }) => scene.picture === undefined);
    const sight = await this.#look(context, action.element, isWanted && this.pictures.length < MOST_PICTURES);
    this.#attempt = { action, sight: action.element && sight };
  }

  /** The run so far. */
  async tell(result: RunResult, context: StepEnv): Promise<Pick<ReportModel, 'result' | 'entries' | 'ending'>> {
    const pending = result.status === 'needs_confirmation' ? this.#attempt?.action.element : undefined;
    const ending = { ...(await this.#look(context, pending, true)), odds: this.#coming.odds };
    if (result.status !== 'done') this.#coming.resumedFrom = `${result.status}: ${result.cause}`;
    const unwatched = result.trace.length - this.#scenes.length;
    const entries = result.trace.map((entry, index) => ({ ...entry, odds: [], ...this.#scenes[index - unwatched] }));
    return { result, entries, ending };
  }

  /** Also completes the scenes that wait. */
  async #look(context: StepEnv, target: PageElement | undefined, draws: boolean): Promise<StepPicture | undefined> {
    const { driver, deadline } = context;
    const page = await driver.observe({ baseline: 'report' }, deadline.within(LOOK_MS)).catch(unlessRefused);
    const canDraw = draws && page && !page.dialog;
    const sight = canDraw ? await this.#draw(target, deadline.within(LOOK_MS)).catch(unlessRefused) : undefined;
    for (const { scene, hasActed } of this.#waiting.splice(0)) {
      scene.picture ??= sight?.picture;
      if (hasActed && page) scene.after = { url: page.url, title: page.title, dialog: page.dialog, delta: page.delta };
    }
    return sight;
  }

  async #draw(target: PageElement | undefined, deadline: Deadline): Promise<StepPicture> {
    const tab = this.session.requireTab();
    const locate = async ({ ref }: PageElement): ReturnType<typeof boxInView> =>
      boxInView(tab, this.session.refs.entryOf(ref), deadline);
    const box = target && (await locate(target).catch(unlessRefused));
    const { base64, area } = await takeScreenshot(tab, { format: 'jpeg', longestSide: LONGEST_SIDE }, deadline);
    return { picture: this.pictures.push(base64) - 1, outline: box && asShareOf(area, box) };
  }
}
