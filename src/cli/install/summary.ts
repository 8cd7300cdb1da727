// What `install` prints.
import { basename } from 'node:path';
import { plural } from '../../core/text.js';
import type { ClientReport, FileReport } from './configure.js';
import { type InstallHost, shortPath } from './host.js';
import type { Trial } from './trial-start.js';

export interface Summary {
  ok: boolean;
  clients: ClientReport[];
  started?: Trial;
  notes: string[];
}

const STATUS_WIDTH = 'not installed'.length;

export function describeChanges({ clients, started, notes }: Summary, host: InstallHost): string {
  const blocks = clients
    .filter((client) => client.files.length + client.notes.length > 0)
    .map(({ name, files, notes }) => [name, ...files.flatMap((file) => fileLines(file, host)), ...notes].join('\n  '));
  const closing = [...(started ? [trialLine(started)] : []), ...notes].join('\n');
  return [...blocks, closing].filter(Boolean).join('\n\n');
}

export function describeList({ clients }: Summary, host: InstallHost): string {
  const width = Math.max(...clients.map(({ client }) => client.length));
  const rows = clients.flatMap(({ client, files }) => {
    const name = client.padEnd(width);
    if (!files.length) return [`${name}  has no project file`];
    return files.map(({ status, file, error }) => {
      const row = `${name}  ${status.padEnd(STATUS_WIDTH)}  ${shortPath(host, file)}`;
      return error ? `${row}: ${error}` : row;
    });
  });
  return rows.join('\n');
}

/** The words as they are typed into the platform's usual shell. */
export function shellLine(words: string[], host: InstallHost): string {
  const isWindows = host.platform === 'win32';
  const plain = isWindows ? /^[\w\\/:.-]+$/ : /^[\w/:.@-]+$/;
  const quoted = words.map((word) =>
    plain.test(word) ? word : `'${word.replaceAll("'", isWindows ? "''" : "'\\''")}'`,
  );
  return quoted.join(' ');
}

function fileLines({ kind, file, status, backup, error }: FileReport, host: InstallHost): string[] {
  const line = `${`${kind} ${status}`.padEnd('entry unchanged'.length)}  ${shortPath(host, file)}`;
  if (error) return [`${line} was left alone: ${error}`];
  return [backup ? `${line} (backup: ${basename(backup)})` : line];
}

function trialLine(trial: Trial): string {
  return trial.ok
    ? `The entry starts and offers ${plural(trial.tools, 'tool')}.`
    : `The entry does not start: ${trial.cause}`;
}
