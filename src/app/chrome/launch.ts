import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import type { Deadline } from '../../core/deadline.js';
import { Failure, hasCode } from '../../core/failure.js';
import { clip, oneLine } from '../../core/text.js';
import type { Environment } from '../settings/settings.js';

export interface StartingBrowser {
  /** Undefined if the program could not be run at all. */
  pid: number | undefined;
  /** Resolves to the browser's debugging address, or throws a failure that quotes the browser's output. */
  endpoint(deadline: Deadline): Promise<string>;
}

const KEPT_OUTPUT = 16_384;
/** Lines that a healthy browser prints as well. */
const NOISE = /dbus|unexpected operator|^#\d+ 0x|^\[end of stack|^\s*(?:r\w{1,2}|di|dx|trp):/i;
const OUR_SECRETS = /^JEVMCP_(?:SECRET_|CDP_)|_API_KEY$/;

const REMEDIES: [sign: RegExp, remedy: string][] = [
  [/as root without --no-sandbox/i, 'Run as an ordinary user, or set JEVMCP_SANDBOX to auto or off'],
  [
    /sandbox|new namespace/i,
    'Use a browser from a system package (Ubuntu lets no other have a sandbox), allow unprivileged user namespaces, or set JEVMCP_SANDBOX=off to run without Chrome’s sandbox',
  ],
  [/X server|\$DISPLAY|open display|wayland/i, 'Stay headless, or pass DISPLAY (or WAYLAND_DISPLAY) to the server'],
  [/shared librar/i, 'Install the library that it names, or install the browser from the system’s packages'],
  [/requires the \S+ snap/i, 'Install that snap, or set JEVMCP_CHROME to another browser'],
  [/non-default data dir/i, 'Set JEVMCP_PROFILE_DIR to a folder of its own; to use your everyday profile, attach'],
  [/disallowed by the system admin/i, 'A policy turns remote debugging off; set JEVMCP_CHROME to an unmanaged browser'],
  [
    /singleton|existing browser session|profile appears to be in use|status 21\b/i,
    'Close the browser that is using the profile, or set JEVMCP_PROFILE_DIR to another folder',
  ],
];

/** Starts a browser that can outlive this process, since other servers may come to share it. */
export function startBrowser(path: string, flags: string[], variables: Environment): StartingBrowser {
  // `variables` adds what only `.env` has, such as a DISPLAY that the MCP client did not pass on.
  const env = Object.fromEntries(
    Object.entries({ ...process.env, ...variables }).filter(([name]) => !OUR_SECRETS.test(name)),
  );
  const child = spawn(path, flags, { detached: true, stdio: ['ignore', 'ignore', 'pipe'], env });
  child.unref();
  (child.stderr as Socket).unref();

  let output = '';
  const outcome = new Promise<{ endpoint: string } | { ending: string }>((resolve) => {
    child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
      if (output.length < KEPT_OUTPUT) output += chunk;
      const endpoint = /DevTools listening on (ws:\S+)\s/.exec(output)?.[1];
      if (endpoint) resolve({ endpoint });
      else if (/remote debugging (?:requires|is disallowed)/i.test(output)) resolve({ ending: 'refused debugging' });
    });
    child.once('error', (error) => resolve({ ending: `could not be run (${error.message})` }));
    child.once('close', (status, signal) =>
      resolve({ ending: signal ? `was ended by ${signal}` : `exited with status ${status}` }),
    );
  });

  return {
    pid: child.pid,
    async endpoint(deadline): Promise<string> {
      const result = await deadline.race(outcome, 'starting the browser').catch((error: unknown) => {
        if (hasCode(error, 'timeout')) return { ending: 'opened no debugging port in time' };
        throw error;
      });
      if ('endpoint' in result) return result.endpoint;
      throw launchFailure(`${path} ${result.ending}`, output);
    },
  };
}

function launchFailure(ending: string, output: string): Failure {
  const lines = output.split('\n').filter((line) => line.trim() && !NOISE.test(line));
  const words = clip(oneLine(lines.map((line) => line.replace(/^\[\d[^\]]*\]/, '')).join(' ')), 700);
  const cause = words ? `${ending}. It said: ${words}` : ending;
  const remedy = REMEDIES.find(([sign]) => sign.test(cause))?.[1];
  return new Failure(
    'browser_unavailable',
    cause,
    remedy ?? 'Check JEVMCP_CHROME and JEVMCP_CHROME_ARGS; `jev-cdp-mcp doctor` shows what was found',
  );
}
