import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'dotenv';

const FOR_JEV = /^(JEV_PROVIDER|TYPESAFE_\w+|OPENROUTER_API_KEY|\w+_PROXY)$/i;

/** This machine's own variables for Jev, from the environment or the state folder; undefined if they name no way to it. */
export function liveVariables() {
  const file = join(process.env.JEVMCP_STATE_DIR || join(homedir(), '.jev-cdp-mcp'), '.env');
  const all = [...Object.entries(existsSync(file) ? parse(readFileSync(file)) : {}), ...Object.entries(process.env)];
  const variables = Object.fromEntries(all.filter(([name, value]) => FOR_JEV.test(name) && value.trim()));
  const isLocal = /\/\/(localhost|127\.[\d.]+|\[::1\])(?![\w.-])/.test(variables.TYPESAFE_BASE_URL);
  return variables.TYPESAFE_API_KEY || variables.OPENROUTER_API_KEY || isLocal ? variables : undefined;
}
