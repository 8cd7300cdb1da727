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
/** Past this many screenshots, only a pause or the end of the run gets another. */
const MOST_PICTURES = 300;
/** The longest that a snapshot or a screenshot may hold up the run. */
const CAPTURE_MS = 5_000;

type StepPicture = Pick<StepDetails, 'picture' | 'outline'>;

/** A page that is behind a dialog, or is navigating away, cannot be read. That must not fail the run. */
function unlessRefused(error: unknown): undefined {
  if (error instanceof Failure) return undefined;
  throw error;
}

/** Gathers what a run's report shows. It reads the page before each action, and when the run pauses or ends. */
export class ReportRecorder {
  readonly pictures: string[] = [];
  /** The details of each trace entry that was added since recording began. */
  readonly #details: StepDetails[] = [];
  /** The details gathered so far for the next trace entry. */
  #next: StepDetails = { probabilities: [] };
  /** The current action. It gets no trace entry if, say, it is refused and another action is tried. */
  #attempt: { action: Action; shot?: StepPicture } | undefined;
  /** Trace entries that wait for the next snapshot. It supplies their delta, and a picture if they have none. */
  readonly #waiting: { details: StepDetails; hasActed: boolean }[] = [];

  /** A resume may bring another session, in the same tab. */
  constructor(public session: Session) {}

  onEvent(event: RunEvent): void {
    if (event.kind === 'charge') this.#next.probabilities.push(...probabilitiesIn(event.charge));
    else if (event.kind === 'action') this.#next.problems = event.result.problems;
    else if (event.kind === 'resume' && event.replaced) this.#next.probabilities = [];
    else if (event.kind === 'trace') {
      const hasActed = this.#attempt?.action.op.op === event.entry.op;
      const details = { ...this.#next, ...(hasActed && this.#attempt?.shot) };
      this.#details.push(details);
      this.#waiting.push({ details, hasActed });
      [this.#next, this.#attempt] = [{ probabilities: [] }, undefined];
    }
  }

  async beforeAction(action: Action, context: StepEnv): Promise<void> {
    const isWanted = action.element !== undefined || this.#waiting.some(({ details }) => details.picture === undefined);
    const shot = await this.#capture(context, action.element, isWanted && this.pictures.length < MOST_PICTURES);
    this.#attempt = { action, shot: action.element && shot };
  }

  /** Builds the report's data for the run so far. */
  async toModel(result: RunResult, context: StepEnv): Promise<Pick<ReportModel, 'result' | 'entries' | 'ending'>> {
    const pending = result.status === 'needs_confirmation' ? this.#attempt?.action.element : undefined;
    const ending = { ...(await this.#capture(context, pending, true)), probabilities: this.#next.probabilities };
    if (result.status !== 'done') this.#next.resumedFrom = `${result.status}: ${result.cause}`;
    const unwatched = result.trace.length - this.#details.length;
    const entries = result.trace.map((entry, index) => ({
      ...entry,
      probabilities: [],
      ...this.#details[index - unwatched],
    }));
    return { result, entries, ending };
  }

  /** Reads the page, takes a screenshot if asked to, and completes the entries in `#waiting`. */
  async #capture(
    context: StepEnv,
    target: PageElement | undefined,
    wantsScreenshot: boolean,
  ): Promise<StepPicture | undefined> {
    const { driver, deadline } = context;
    const page = await driver.observe({ baseline: 'report' }, deadline.within(CAPTURE_MS)).catch(unlessRefused);
    const canScreenshot = wantsScreenshot && page && !page.dialog;
    const shot = canScreenshot
      ? await this.#screenshot(target, deadline.within(CAPTURE_MS)).catch(unlessRefused)
      : undefined;
    for (const { details, hasActed } of this.#waiting.splice(0)) {
      details.picture ??= shot?.picture;
      if (hasActed && page)
        details.after = { url: page.url, title: page.title, dialog: page.dialog, delta: page.delta };
    }
    return shot;
  }

  async #screenshot(target: PageElement | undefined, deadline: Deadline): Promise<StepPicture> {
    const tab = this.session.requireTab();
    const locate = async ({ ref }: PageElement): ReturnType<typeof boxInView> =>
      boxInView(tab, this.session.refs.entryOf(ref), deadline);
    const box = target && (await locate(target).catch(unlessRefused));
    const { base64, area } = await takeScreenshot(tab, { format: 'jpeg', longestSide: LONGEST_SIDE }, deadline);
    return { picture: this.pictures.push(base64) - 1, outline: box && asShareOf(area, box) };
  }
}
