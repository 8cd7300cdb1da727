import { access, constants, copyFile, mkdir, mkdtemp, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { takeVideoFrame, type VideoFrame } from '../../browser/query/video-frame.js';
import { Deadline } from '../../core/deadline.js';
import { Failure, messageOf } from '../../core/failure.js';
import { Signal } from '../../core/signal.js';
import { TaskQueue } from '../../core/task-queue.js';
import { quote } from '../../core/text.js';
import type { Dispatcher } from '../../driver/dispatcher.js';
import { encode, type Film, FRAMES_PER_SECOND, requireEncoder } from './ffmpeg.js';

/** The longest that one picture may take. */
const PICTURE_MS = 5_000;
const TRIES_AFTER_OP = 2;
/** The ending stays on the screen long enough to be seen. */
const LAST_PICTURE_MS = 500;

/** Where the video is, or why there is none. */
export type VideoResult = { path: string; error?: undefined } | { path?: undefined; error: string };

/** Throws `invalid_request` unless a video can be written to `file`, so that no run starts whose video would be lost. */
export async function requireVideoPath(file: string): Promise<string> {
  const path = resolve(file);
  await requireEncoder(path);
  try {
    await mkdir(dirname(path), { recursive: true });
    const existing = await stat(path).catch(() => undefined);
    if (existing && !existing.isFile()) throw new Error('it is a folder or a device');
    await access(existing ? path : dirname(path), constants.W_OK);
  } catch (error) {
    const cause = `the video ${quote(file, 200)} cannot be written: ${messageOf(error)}`;
    throw new Failure('invalid_request', cause, 'Give a path in a folder that you can write to');
  }
  return path;
}

/** The video of a run and its resumes. Pictures are kept as files, and encoded only if the video is saved. */
export class Video {
  readonly ended = new Signal();
  readonly #queue = new TaskQueue();
  readonly #pictures: { name: string; at: number }[] = [];
  /** The drivers of the runs under way. The last is the one that acted last, and is filmed. */
  readonly #drivers = new Set<Dispatcher>();
  /** The drivers that are typing a secret, whose first letters could not be told from other text. */
  readonly #typing = new Set<Dispatcher>();
  #secretsTyped = 0;
  #folder: string | undefined;
  #last: VideoFrame | undefined;
  #size = { width: 0, height: 0 };
  #error: unknown;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #ending: Promise<VideoResult> | undefined;

  constructor(readonly path: string) {}

  /** Films the driver's current tab while `work` runs, with a picture after each op and at the end. */
  async follow<T>(driver: Dispatcher, work: () => Promise<T>): Promise<T> {
    const { secrets } = driver.host;
    const stopWatching = driver.watch({
      before: async (op, element) => {
        if (op.op !== 'type' || !(element?.sensitive || secrets.hasPlaceholder(op.text ?? ''))) return;
        this.#typing.add(driver);
        this.#secretsTyped++;
      },
      after: async (_, deadline) => {
        this.#typing.delete(driver);
        this.#drivers.delete(driver);
        this.#drivers.add(driver);
        await deadline.allow(this.#takePicture(driver, TRIES_AFTER_OP)).catch(() => {});
      },
    });
    this.#drivers.add(driver);
    if (!this.#timer) this.#keepFilming(0);
    try {
      return await work();
    } finally {
      stopWatching();
      this.#typing.delete(driver);
      this.#drivers.delete(driver);
      await this.#takePicture(driver, TRIES_AFTER_OP);
    }
  }

  /** Writes the file. A failure is returned, since it must not hide how the run ended. */
  save(): Promise<VideoResult> {
    const endedAt = performance.now() + LAST_PICTURE_MS;
    return this.#end(async () => {
      if (this.#error) throw this.#error;
      if (!this.#folder) throw new Error('no page was shown');
      const pictures = this.#pictures.map(({ name, at }, index) => ({
        name,
        seconds: ((this.#pictures[index + 1]?.at ?? endedAt) - at) / 1_000,
      }));
      const film: Film = { folder: this.#folder, pictures, ...this.#size };
      await copyFile(await encode(film, this.path), this.path);
      return { path: this.path };
    });
  }

  async discard(): Promise<void> {
    await this.#end(async () => ({ error: 'it was discarded' }));
  }

  #end(finish: () => Promise<VideoResult>): Promise<VideoResult> {
    clearTimeout(this.#timer);
    this.#ending ??= this.#queue
      .run(finish)
      .catch((error) => ({ error: messageOf(error) }))
      .finally(async () => {
        if (this.#folder) await rm(this.#folder, { recursive: true, force: true }).catch(() => {});
        this.ended.emit();
      });
    return this.#ending;
  }

  #keepFilming(waitMs: number): void {
    this.#timer = setTimeout(async () => {
      const [driver, startedAt] = [[...this.#drivers].at(-1), performance.now()];
      if (driver && !this.#queue.size) await this.#takePicture(driver, 1);
      const tookMs = performance.now() - startedAt;
      // A heavy page gets fewer pictures, so that the run keeps its share of the page's time.
      if (this.#drivers.size && !this.#ending)
        this.#keepFilming(Math.max(1_000 / FRAMES_PER_SECOND - tookMs, tookMs / 2));
      else this.#timer = undefined;
    }, waitMs);
  }

  #takePicture({ session }: Dispatcher, tries: number): Promise<void> {
    const take = async (): Promise<void> => {
      for (let left = tries; left && session.current && !this.#ending && !this.#typing.size; left--) {
        const typed = this.#secretsTyped;
        // A page that is behind a dialog, or is navigating away, gives no picture. The last one stays.
        const frame = await takeVideoFrame(session.current, new Deadline(PICTURE_MS)).catch(() => undefined);
        if (frame && typed === this.#secretsTyped && !this.#ending) return this.#keep(frame);
      }
    };
    return this.#queue.run(take).catch((error) => {
      this.#error ??= error;
    });
  }

  async #keep(frame: VideoFrame): Promise<void> {
    if (frame.base64 === this.#last?.base64) return;
    const picture = { name: `${this.#pictures.length}.jpg`, at: performance.now() };
    this.#folder ??= await mkdtemp(join(tmpdir(), 'jev-video-'));
    await writeFile(join(this.#folder, picture.name), frame.base64, 'base64');
    this.#pictures.push(picture);
    this.#last = frame;
    this.#size = { width: Math.max(this.#size.width, frame.width), height: Math.max(this.#size.height, frame.height) };
  }
}
