// Installing into, removing from and looking at one client's files.
import { dirname } from 'node:path';
import { Failure, messageOf } from '../../core/failure.js';
import { type Client, isFound, isInUse, locationsOf, type Scope, targetsOf } from './clients.js';
import type { ConfigFormat } from './config-format.js';
import { addEntry, entryIn, hasAdditions, isSwitchedOff, type Launch, removeEntry, type Shape } from './entry.js';
import type { InstallHost } from './host.js';
import { json } from './json-format.js';
import { installSkill, removeSkill, skillFileIn } from './skill.js';
import { toml } from './toml-format.js';
import { editUserFile, readBackups, readUserFile, removeIfEmpty } from './user-file.js';

export interface FileReport {
  kind: 'entry' | 'skill';
  file: string;
  status: 'added' | 'updated' | 'unchanged' | 'removed' | 'failed' | 'installed' | 'not installed' | 'not found';
  backup?: string;
  /** Why the file could not be changed, and what to do. */
  error?: string;
}

export interface ClientReport {
  client: string;
  name: string;
  files: FileReport[];
  notes: string[];
}

type InstallOutcome = Pick<FileReport, 'status' | 'backup'>;

export async function installInto(
  client: Client,
  host: InstallHost,
  scope: Scope,
  launch: Launch,
): Promise<ClientReport> {
  const report = emptyReport(client);
  const targets = targetsOf(client, host, scope);
  const passedOver = locationsOf(client, host, scope).filter(
    (place) => scope === 'user' && isInUse(place) && !targets.some(({ file }) => dirname(file) === dirname(place.file)),
  );
  for (const { file } of passedOver) report.notes.push(`It may also have ${file}, which was left as it is.`);

  const skillFolders = new Set<string>();
  for (const { file, skills } of targets) {
    const entry = await reported('entry', file, async () => {
      const before = await readEntry(file, client);
      if (isSwitchedOff(before)) report.notes.push('The entry is switched off in that file, and was left so.');
      const { change, backup } = await editUserFile(file, (text) => ({
        text: addEntry(formatOf(file), text, client, launch),
        backUp: true,
      }));
      return { status: change === 'none' ? 'unchanged' : before ? 'updated' : 'added', backup };
    });
    report.files.push(entry);
    if (skills && entry.status !== 'failed') skillFolders.add(skills);
  }
  for (const file of [...skillFolders].map(skillFileIn)) {
    const skill = await reported('skill', file, async () => {
      const { change, backup } = await installSkill(file);
      return { status: change === 'none' ? 'unchanged' : change === 'created' ? 'added' : 'updated', backup };
    });
    report.files.push(skill);
  }
  return report;
}

export async function uninstallFrom(client: Client, host: InstallHost, scope: Scope): Promise<ClientReport> {
  const places = locationsOf(client, host, scope);
  const files: FileReport[] = [];
  for (const { file } of places) files.push(await reported('entry', file, () => removeEntryFrom(file, client)));
  for (const skills of new Set(places.flatMap((place) => place.skills ?? []))) {
    const file = skillFileIn(skills);
    const skill = await reported('skill', file, async () => {
      const { change, backup } = await removeSkill(file);
      return { status: change === 'none' ? 'unchanged' : 'removed', backup };
    });
    files.push(skill);
  }
  const touched = files.filter(({ status }) => status !== 'unchanged');
  if (scope === 'project' && touched.length) {
    const folders = places.flatMap(({ file, skills }) => [dirname(file), dirname(skills ?? file)]);
    await removeIfEmpty(...folders.filter((folder) => folder !== host.cwd));
  }
  return { ...emptyReport(client), files: touched };
}

export async function lookAt(client: Client, host: InstallHost, scope: Scope): Promise<ClientReport> {
  const absent = isFound(client, host) ? 'not installed' : 'not found';
  const files = targetsOf(client, host, scope).map(({ file }) =>
    reported('entry', file, async () => ({ status: (await readEntry(file, client)) ? 'installed' : absent })),
  );
  return { ...emptyReport(client), files: await Promise.all(files) };
}

/** A file that holds the entry and nothing else. */
export function printedEntry(shape: Shape, file: string, launch: Launch): string {
  return addEntry(formatOf(file), '', shape, launch);
}

async function removeEntryFrom(file: string, client: Client): Promise<InstallOutcome> {
  const entry = await readEntry(file, client);
  if (entry === undefined) return { status: 'unchanged' };
  const backups = await readBackups(file);
  const { backup } = await editUserFile(file, (current) => {
    const text = removeEntry(formatOf(file), current, client, backups);
    // Undoing exactly what `install` did loses nothing, and should leave no litter.
    const isPlainUndo = (text === undefined || backups.includes(text)) && !hasAdditions(client, entry);
    return { text, backUp: !isPlainUndo };
  });
  return { status: 'removed', backup };
}

async function readEntry(file: string, client: Client): Promise<unknown> {
  return entryIn(client, formatOf(file).parse((await readUserFile(file)).text));
}

/** Reports an error as the status of this one file, so that the other files are still handled. */
async function reported(
  kind: FileReport['kind'],
  file: string,
  work: () => Promise<InstallOutcome>,
): Promise<FileReport> {
  try {
    return { kind, file, ...(await work()) };
  } catch (error) {
    const next = error instanceof Failure ? error.next : 'Put that right, then run this again';
    return { kind, file, status: 'failed', error: `${messageOf(error)}. ${next}.` };
  }
}

function emptyReport({ id, name }: Client): ClientReport {
  return { client: id, name, files: [], notes: [] };
}

function formatOf(file: string): ConfigFormat {
  return file.endsWith('.toml') ? toml : json;
}
