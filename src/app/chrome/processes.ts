import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { parse } from 'node:path';
import { promisify } from 'node:util';
import type { Deadline } from '../../core/deadline.js';
import { profileFlag } from './flags.js';

const POLL_MS = 10;

export function isAlive(pid: number): boolean {
  try {
    // In a container with no init, a process that has ended stays listed for good.
    if (process.platform === 'linux') return !/\) [ZX] [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Whether `pid` is a browser on this profile. Process ids are reused, so check this before killing a recorded id. */
export async function usesProfile(pid: number, profileDir: string): Promise<boolean> {
  if (!isAlive(pid)) return false;
  const commandLine = await commandLineOf(pid).catch(() => '');
  return `${commandLine.replace(/[\0"\r\n]/g, ' ')} `.includes(`${profileFlag(profileDir)} `);
}

/** Whether `pid` may be a server of ours. It is taken for one if its command line cannot be had. */
export async function mayBeServer(pid: number): Promise<boolean> {
  const commandLine = (await commandLineOf(pid).catch(() => undefined))?.toLowerCase();
  const runtimes = ['node', 'jev-cdp-mcp', parse(process.execPath).name.toLowerCase()];
  return commandLine === undefined || runtimes.some((name) => commandLine.includes(name));
}

/** False if the process outlives the deadline. */
export async function waitForExit(pid: number, deadline: Deadline): Promise<boolean> {
  while (isAlive(pid) && !deadline.isOver) await deadline.sleep(POLL_MS);
  return !isAlive(pid);
}

/** Ends a browser that was launched as the leader of its own process group, with its children. */
export async function killTree(pid: number): Promise<void> {
  try {
    if (process.platform === 'win32') await run(system32('taskkill.exe'), ['/pid', String(pid), '/t', '/f']);
    else process.kill(-pid, 'SIGKILL');
  } catch {
    // The process has already ended.
  }
}

async function commandLineOf(pid: number): Promise<string> {
  if (process.platform === 'linux') return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
  if (process.platform !== 'win32') return run('/bin/ps', ['-ww', '-o', 'command=', '-p', String(pid)]);
  const query = `[Console]::OutputEncoding = [Text.Encoding]::UTF8; (Get-CimInstance Win32_Process -Filter 'ProcessId=${pid}').CommandLine`;
  return run(system32('WindowsPowerShell\\v1.0\\powershell.exe'), ['-NoProfile', '-Command', query]);
}

function system32(program: string): string {
  return `${process.env.SystemRoot ?? 'C:\\Windows'}\\System32\\${program}`;
}

async function run(program: string, args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { windowsHide: true, timeout: 10_000 })).stdout;
}
