// Turns pictures into a video file with the user's own ffmpeg.
import { spawn } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { Failure } from '../../core/failure.js';
import { quote } from '../../core/text.js';

export const FRAMES_PER_SECOND = 10;

const FORMATS = {
  '.mp4': { encoder: 'libx264', flags: ['-preset', 'veryfast', '-movflags', '+faststart', '-f', 'mp4'] },
  '.webm': { encoder: 'libvpx', flags: ['-deadline', 'realtime', '-crf', '10', '-b:v', '2M', '-f', 'webm'] },
};
const INSTALL = 'Install it (apt install ffmpeg, brew install ffmpeg or winget install ffmpeg), or leave the video out';

export interface Film {
  /** Holds the pictures. */
  folder: string;
  pictures: { name: string; seconds: number }[];
  width: number;
  height: number;
}

function formatOf(path: string): (typeof FORMATS)[keyof typeof FORMATS] {
  const extension = extname(path).toLowerCase();
  if (extension === '.mp4' || extension === '.webm') return FORMATS[extension];
  const cause = `the video ${quote(path, 200)} does not end in .mp4 or .webm`;
  throw new Failure('invalid_request', cause, 'Give a name such as run.mp4');
}

function ffmpeg(flags: string[]): Promise<string> {
  // In a process group of its own, it is spared the Ctrl+C that ends the run.
  const options = { detached: process.platform !== 'win32', windowsHide: true };
  const child = spawn('ffmpeg', ['-nostdin', '-hide_banner', '-loglevel', 'error', ...flags], options);
  let [output, errors] = ['', ''];
  child.stdout.on('data', (chunk) => {
    output += chunk;
  });
  child.stderr.on('data', (chunk) => {
    errors += chunk;
  });
  return new Promise((resolve, reject) => {
    const fail = (cause: string): void => reject(new Failure('invalid_request', cause, INSTALL));
    child.on('error', ({ code, message }: NodeJS.ErrnoException) =>
      fail(`a video needs ffmpeg, which ${code === 'ENOENT' ? 'is not on the PATH' : `does not start: ${message}`}`),
    );
    child.on('close', (status) => (status === 0 ? resolve(output) : fail(`ffmpeg failed: ${quote(errors, 300)}`)));
  });
}

/** Throws `invalid_request` unless there is an ffmpeg that can write a video of this name. */
export async function requireEncoder(path: string): Promise<void> {
  const { encoder } = formatOf(path);
  if ((await ffmpeg(['-encoders'])).includes(` ${encoder} `)) return;
  throw new Failure(
    'invalid_request',
    `this ffmpeg was built without ${encoder}, which ${extname(path)} needs`,
    'Try the other of .mp4 and .webm, or install a full build',
  );
}

/** Returns the path of the video, which is in the film's folder and of the same kind as `path`. */
export async function encode({ folder, pictures, width, height }: Film, path: string): Promise<string> {
  const { encoder, flags } = formatOf(path);
  const [list, video] = [join(folder, 'pictures.txt'), join(folder, 'video')];
  const lines = pictures.map(({ name, seconds }) => `file ${name}\nduration ${seconds.toFixed(3)}\n`);
  // The last picture's duration counts only if another follows it.
  await writeFile(list, `${lines.join('')}file ${pictures.at(-1)?.name}\n`);
  // Players want even sides. A picture of another shape, as from a popup or a phone, is fitted in.
  const size = [width, height].map((side) => 2 * Math.ceil(side / 2)).join(':');
  const fit = `scale=${size}:force_original_aspect_ratio=decrease,format=yuv420p,pad=${size}:-1:-1,setsar=1`;
  const input = ['-f', 'concat', '-i', list];
  await ffmpeg([...input, '-vf', fit, '-r', String(FRAMES_PER_SECOND), '-c:v', encoder, ...flags, video]);
  return video;
}
