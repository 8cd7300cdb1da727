// What the `install` command does: adds, lists, prints or removes the server's entry in MCP clients.
import { existsSync } from 'node:fs';
import { asDomains } from '../../app/settings/setting-values.js';
import { envFileOf, stateDirOf } from '../../app/settings/settings.js';
import { Failure, messageOf } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import { ExitStatus } from '../exit-status.js';
import { CLIENTS, type Client, isFound, type Scope, targetsOf } from './clients.js';
import { type ClientReport, installInto, lookAt, printedEntry, uninstallFrom } from './configure.js';
import type { Launch } from './entry.js';
import { type InstallHost, shortPath, thisHost } from './host.js';
import { copyFolderOf, lastingNode, lastingScript } from './lasting-paths.js';
import { describeChanges, describeList, type Summary, shellLine } from './summary.js';
import { obstacleFor, trialStart } from './trial-start.js';

export interface InstallOptions {
  client?: string[];
  list?: boolean;
  print?: boolean;
  project?: boolean;
  headed?: boolean;
  allowDomains?: string[];
  uninstall?: boolean;
  json?: boolean;
}

interface Request {
  host: InstallHost;
  scope: Scope;
  /** The clients that `-c` names. */
  named: Client[] | undefined;
  /** The variables to write into the entry. */
  env: Record<string, string>;
}

const NAMES = CLIENTS.map(({ id }) => id).join(', ');

/** Returns the exit status. Wrong usage is thrown as `invalid_request`, before any file is touched. */
export async function runInstall(options: InstallOptions): Promise<number> {
  const host = thisHost();
  const request: Request = {
    host,
    scope: options.project ? 'project' : 'user',
    named: options.client && clientsNamed(options.client),
    env: entryVariables(options, host),
  };
  if (options.print) {
    await print(request, options.json);
    return ExitStatus.done;
  }
  const summary = await (options.list ? list : options.uninstall ? uninstall : install)(request);
  const describe = options.list ? describeList : describeChanges;
  console.log(options.json ? JSON.stringify(summary, null, 2) : describe(summary, host));
  return summary.ok ? ExitStatus.done : ExitStatus.notDone;
}

async function install({ host, scope, named, env }: Request): Promise<Summary> {
  const chosen = named ?? CLIENTS.filter((client) => isFound(client, host));
  if (!chosen.length) {
    const note = `No MCP client was found. Name one with -c (${NAMES}), or paste in what --print shows.`;
    return { ok: false, clients: [], notes: [note] };
  }
  const launch = await launchWith(env, host);
  const clients: ClientReport[] = [];
  for (const client of chosen) {
    const report = await installInto(client, host, scope, launch);
    const next = (scope === 'project' && client.nextInProject) || client.next;
    if (!report.files.length) report.notes.push('It has no project file. Install it without --project.');
    else if (hasEntry(report)) report.notes.push(`Next: ${next}`);
    clients.push(report);
  }
  if (!clients.some(hasEntry)) return { ok: false, clients, notes: [] };

  const started = await trialStart(launch, host);
  const command = shellLine(['node', launch.script], host);
  const obstacle = obstacleFor(launch);
  const settingsFile = shortPath(host, envFileOf(stateDirOf(host.env)));
  const notes = [
    ...(obstacle
      ? [`It cannot open a page yet. ${obstacle}`, `Every client reads settings from ${settingsFile}.`]
      : []),
    ...(scope === 'project' ? ['These files now hold paths of this machine: think twice before committing them.'] : []),
    `To check the browser: ${command} doctor`,
    `To save a model key, which steps that name their controls do not need: ${command} setup`,
  ];
  const isComplete = (named ? clients.every(hasEntry) : true) && !clients.some(hasFailure);
  return { ok: isComplete && started.ok, clients, started, notes };
}

async function uninstall({ host, scope, named }: Request): Promise<Summary> {
  const clients: ClientReport[] = [];
  for (const client of named ?? CLIENTS) clients.push(await uninstallFrom(client, host, scope));
  const touched = clients.filter(({ files }) => files.length > 0);
  const stateDir = stateDirOf(host.env);
  const kept = existsSync(copyFolderOf(stateDir)) ? 'the program’s copy, any key' : 'any key';
  const notes: string[] = [];
  if (!touched.length) notes.push(`Nothing to remove from the ${scope}’s files.`);
  else if (existsSync(stateDir)) notes.push(`${shortPath(host, stateDir)} stays, with ${kept}, macros and logins.`);
  return { ok: !touched.some(hasFailure), clients: touched, notes };
}

async function list({ host, scope, named }: Request): Promise<Summary> {
  const clients = await Promise.all((named ?? CLIENTS).map((client) => lookAt(client, host, scope)));
  return { ok: true, clients, notes: [] };
}

/** Without `-c`, the form that most clients take. One entry is printed bare, so that it can be piped. */
async function print({ host, scope, named, env }: Request, asJson: boolean | undefined): Promise<void> {
  const launch = await launchWith(env, host);
  const entries = named?.map((client) => {
    const [place] = targetsOf(client, host, scope);
    if (!place) throw new Failure('invalid_request', `${client.name} has no project file`, 'Leave out --project');
    return { client: client.id, file: place.file, text: printedEntry(client, place.file, launch) };
  }) ?? [{ client: 'any', file: undefined, text: printedEntry({ section: 'mcpServers' }, '', launch) }];
  if (asJson) return console.log(JSON.stringify({ ok: true, entries }, null, 2));
  for (const { client, file, text } of entries) {
    if (file) (entries.length > 1 ? console.log : console.error)(`# ${client}: ${shortPath(host, file)}`);
    console.log(entries.length > 1 ? text : text.trimEnd());
  }
}

async function launchWith(env: Record<string, string>, host: InstallHost): Promise<Launch> {
  return { node: lastingNode(), script: await lastingScript(stateDirOf(host.env)), env };
}

/** A client answers to its id and to its name, however spaced: `vscode`, `vs-code`, `"Gemini CLI"`. */
function clientsNamed(lists: string[]): Client[] {
  const bare = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');
  const names = lists.flatMap((list) => list.split(',')).filter((name) => name.trim());
  const clients = (names.length ? names : ['']).map((name) => {
    const client = CLIENTS.find((known) => [known.id, known.name].map(bare).includes(bare(name)));
    if (client) return client;
    throw new Failure('invalid_request', `${quote(name)} is not a client`, `Choose from ${NAMES}`);
  });
  return [...new Set(clients)];
}

function entryVariables({ headed, allowDomains }: InstallOptions, host: InstallHost): Record<string, string> {
  return {
    // Clients do not inherit the shell's variables, and the server must find what `setup` saves.
    ...(host.env.JEVMCP_STATE_DIR?.trim() && { JEVMCP_STATE_DIR: stateDirOf(host.env) }),
    ...(headed !== undefined && { JEVMCP_HEADLESS: headed ? '0' : '1' }),
    ...(allowDomains && { JEVMCP_ALLOW_DOMAINS: domainList(allowDomains) }),
  };
}

function domainList(lists: string[]): string {
  try {
    const domains = asDomains(lists.join(','));
    if (!domains.length) throw new Error('names no host');
    return domains.join(',');
  } catch (error) {
    throw new Failure('invalid_request', `--allow-domains ${messageOf(error)}`, 'Separate hosts with commas');
  }
}

function hasEntry({ files }: ClientReport): boolean {
  return files.some(({ kind, status }) => kind === 'entry' && status !== 'failed');
}

function hasFailure({ files }: ClientReport): boolean {
  return files.some(({ status }) => status === 'failed');
}
