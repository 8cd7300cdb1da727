import { type GoalOutcome, resultsOf } from '../../report/goal.js';
import { requireVideoPath, Video } from './video.js';

/** The videos that are being made. Those still open when the program ends are saved as far as they got. */
export class Videos {
  readonly #open = new Set<Video>();

  /** Throws `invalid_request` if the file cannot be made. Give the video to a goal's call, then save or discard it. */
  async start(file: string): Promise<Video> {
    const video = new Video(await requireVideoPath(file));
    this.#open.add(video);
    video.ended.on(() => this.#open.delete(video));
    return video;
  }

  /** Runs a goal, with a video if `file` is given. The video is saved however the goal ends, and named in its notes. */
  async film(file: string | undefined, run: (video: Video | undefined) => Promise<GoalOutcome>): Promise<GoalOutcome> {
    if (file === undefined) return run(undefined);
    const video = await this.start(file);
    const outcome = await run(video).finally(() => video.save());
    const { path, error } = await video.save();
    resultsOf(outcome)
      .at(-1)
      ?.notes.push(`video: ${path ?? `not written: ${error}`}`);
    return path ? { ...outcome, video: path } : outcome;
  }

  async saveAll(): Promise<void> {
    await Promise.all([...this.#open].map((video) => video.save()));
  }
}
