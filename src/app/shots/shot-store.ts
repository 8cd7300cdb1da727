// The shots folder, and folders of baselines.
import { createHash } from 'node:crypto';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { Failure } from '../../core/failure.js';
import { fromJsonText } from '../../core/fields.js';
import { quote } from '../../core/text.js';
import type { SavedShot, ShotSubject, Shots } from '../../ops/pictures/shots.js';
import { compareShots } from './compare.js';

const ENDING = /\.(?:png|jpe?g)$/i;
const NAMES_SHOWN = 3;

function requirePlain(name: string): string {
  if (!/^\.*$|[\\/:*?"<>|\p{Cc}]/u.test(name)) return name;
  throw new Failure(
    'invalid_request',
    `${quote(name)} is not a plain file name`,
    'Give a name such as page.png; it is saved in the shots folder',
  );
}

/** The file that says what a picture is of, where that is not simply the screen. */
function subjectPathOf(path: string): string {
  return join(dirname(path), `.${basename(path)}.json`);
}

async function readSubject(path: string): Promise<ShotSubject> {
  const [flag, text] = [z.boolean(), z.string()];
  const schema = z.object({ full: flag, target: text, role: text, within: text, annotate: flag }).partial();
  return schema.catch({}).parse(fromJsonText(await readFile(subjectPathOf(path), 'utf8').catch(() => '{}')));
}

async function replace(path: string, bytes: Buffer | string, mode?: number): Promise<string> {
  // Removed first, so that a link left under that name cannot lead the write elsewhere.
  await rm(path, { force: true });
  await writeFile(path, bytes, { mode, flag: 'wx' });
  return path;
}

export class ShotStore implements Shots {
  readonly compare = compareShots;

  /** `ownFolder` makes the shots folder, and gives its path. */
  constructor(private readonly ownFolder: () => string) {}

  async save(name: string, base64: string, subject: ShotSubject = {}): Promise<string> {
    const path = await replace(join(this.ownFolder(), requirePlain(name)), Buffer.from(base64, 'base64'), 0o600);
    if (Object.values(subject).some(Boolean)) await replace(subjectPathOf(path), JSON.stringify(subject), 0o600);
    else await rm(subjectPathOf(path), { force: true });
    return path;
  }

  async read(given: string, baselines?: string): Promise<SavedShot> {
    const folder = resolve(baselines ?? this.ownFolder());
    // A reply gives a shot's whole path, which callers pass back.
    const name = requirePlain(dirname(given) === folder ? basename(given) : given);
    const present = await readdir(folder).catch((): string[] => []);
    const found = [name, `${name}.png`, `${name}.jpg`, `${name}.jpeg`].find((each) => present.includes(each));
    if (!found && baselines) {
      const cause = `there is no baseline ${quote(name)} in ${quote(folder, 300)}`;
      throw new Failure('no_match', cause, 'Once the other checks pass, --update-shots saves one; then look at it');
    }
    if (!found) {
      const others = present.filter((each) => ENDING.test(each) && !/\.(?:diff|actual)\.\w+$/.test(each));
      const listed = others.slice(0, NAMES_SHOWN).map((each) => quote(each));
      if (others.length > NAMES_SHOWN) listed.push(`and ${others.length - NAMES_SHOWN} more`);
      const call = JSON.stringify({ op: 'screenshot', path: ENDING.test(name) ? name : `${name}.png` });
      throw new Failure(
        'no_match',
        `there is no saved shot ${quote(name)}${listed.length ? `; there are ${listed.join(', ')}` : ''}`,
        `While the page looks right, save one with the op ${call}`,
      );
    }
    const path = join(folder, found);
    const base64 = await readFile(path, 'base64');
    // A shot's name need not tell its format. Every JPEG starts with these bytes.
    return { path, base64, format: base64.startsWith('/9j/') ? 'jpeg' : 'png', subject: await readSubject(path) };
  }

  async saveBaseline(name: string, base64: string, folder: string): Promise<string> {
    const path = resolve(folder, requirePlain(ENDING.test(name) ? name : `${name}.png`));
    await mkdir(folder, { recursive: true });
    return replace(path, Buffer.from(base64, 'base64'));
  }

  saveBeside({ path, format }: SavedShot, kind: 'diff' | 'actual', base64: string): Promise<string> {
    // Two folders of baselines may have a picture of one name.
    const isOwn = dirname(path) === resolve(this.ownFolder());
    const mark = isOwn ? '' : `-${createHash('sha256').update(dirname(path)).digest('hex').slice(0, 6)}`;
    const ending = kind === 'actual' && format === 'jpeg' ? 'jpg' : 'png';
    return this.save(`${basename(path).replace(ENDING, '')}${mark}.${kind}.${ending}`, base64);
  }
}
