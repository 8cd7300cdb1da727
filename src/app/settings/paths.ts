// Paths in settings. The live commands' small client loads this file, so it imports no library.
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** No shell stands between a client's configuration and us, so `~` and pasted quotes arrive as typed. */
export function asPath(text: string): string {
  return resolve(text.replace(/^"(.*)"$/, '$1').replace(/^~(?=$|[\\/])/, () => homedir()));
}

/** The state folder holds the `.env` file, so only the environment can move it. */
export function stateDirOf(env: Readonly<Record<string, string | undefined>>): string {
  const given = env.JEVMCP_STATE_DIR?.trim();
  return given ? asPath(given) : join(homedir(), '.jev-cdp-mcp');
}
