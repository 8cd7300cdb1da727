import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import * as z from 'zod';
import { findBrowser } from '../../app/chrome/find.js';
import { loadSettings } from '../../app/settings/settings.js';
import { describeFailure, messageOf, toFailure } from '../../core/failure.js';
import { clip, oneLine } from '../../core/text.js';
import type { Launch } from './entry.js';
import type { InstallHost } from './host.js';

const TIMEOUT_MS = 30_000;
const toolsReply = z.object({ result: z.object({ tools: z.array(z.unknown()) }) });

export type Trial = { ok: true; tools: number } | { ok: false; cause: string };

/** Starts the entry as a desktop client would, with no shell and no PATH, and asks for its tools. */
export async function trialStart({ node, script, env }: Launch, host: InstallHost): Promise<Trial> {
  const child = spawn(node, [script], {
    cwd: host.cwd,
    env: { HOME: host.home, USERPROFILE: host.home, ...env },
    timeout: TIMEOUT_MS,
    windowsHide: true,
  });
  const ending = new Promise<string>((resolve) => {
    child.once('error', (error) => resolve(error.message));
    child.once('exit', (status) => resolve(child.killed ? 'it gave no answer' : `it exited with status ${status}`));
  });
  const stderr = text(child.stderr);
  // A server that has died is reported by `ending`.
  child.stdin.on('error', () => {});

  try {
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    const tools = await countTools(child.stdin, lines);
    if (tools !== undefined) return { ok: true, tools };
    return { ok: false, cause: clip(oneLine(await stderr), 600) || (await ending) };
  } catch (error) {
    return { ok: false, cause: `its answer is not MCP: ${clip(oneLine(messageOf(error)), 200)}` };
  } finally {
    child.stdin.end();
    await ending;
  }
}

/**
 * What would stop the entry from opening a page. The entry gets the state folder's settings, and none of this shell's.
 */
export function obstacleFor({ env }: Launch): string | undefined {
  try {
    const settings = loadSettings(env);
    if (settings.mode === 'launch') findBrowser(settings.chrome);
    return undefined;
  } catch (error) {
    return describeFailure(toFailure(error).report());
  }
}

/** Undefined if the server's output ends first. */
async function countTools(input: Writable, lines: AsyncIterator<string>): Promise<number | undefined> {
  const send = (message: object): boolean => input.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const clientInfo = { name: 'jev-cdp-mcp install', version: PACKAGE_VERSION };
  send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } });
  if ((await lines.next()).done) return undefined;
  send({ method: 'notifications/initialized' });
  send({ id: 2, method: 'tools/list' });
  const reply = await lines.next();
  return reply.done ? undefined : toolsReply.parse(JSON.parse(reply.value)).result.tools.length;
}
