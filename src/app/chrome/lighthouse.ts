// Runs Lighthouse's own command against our browser. As a child process it can be stopped, and takes its memory with it.
import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import type { Deadline } from '../../core/deadline.js';
import { Failure, messageOf } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import type { LighthouseRequest } from '../../ops/host.js';
import type { Settings } from '../settings/settings.js';
import type { BrowserLink } from './browser-link.js';
import { readActivePort } from './endpoints.js';
import { profileDirOf } from './own-folders.js';

function findCommand({ stateDir }: Settings): string {
  try {
    const paths = [stateDir, import.meta.dirname, process.cwd()];
    return join(
      dirname(createRequire(import.meta.filename).resolve('lighthouse/package.json', { paths })),
      'cli',
      'index.js',
    );
  } catch {
    throw new Failure(
      'invalid_request',
      'Lighthouse is an optional package, and is not installed',
      `Install it with: npm install --prefix "${stateDir}" lighthouse@12`,
    );
  }
}

/** Returns the report as JSON text. */
export async function runLighthouse(
  settings: Settings,
  link: BrowserLink | undefined,
  { url, categories, isMobile }: LighthouseRequest,
  deadline: Deadline,
): Promise<string> {
  const command = findCommand(settings);
  const isOurs = link !== undefined && link.kind !== 'attached';
  const port = isOurs && readActivePort(profileDirOf(settings))?.port;
  if (!port) {
    throw new Failure(
      'blocked_by_policy',
      'Lighthouse connects to every tab of a browser, so it does not run on an attached one',
      'Use inspect what=performance, or a launched browser',
    );
  }
  if (!/^https?:/.test(url))
    throw new Failure('invalid_request', 'Lighthouse audits http and https pages', 'Open one first');
  const flags = [
    `--port=${port}`,
    `--only-categories=${categories.join(',')}`,
    ...(isMobile ? [] : ['--preset=desktop']),
    '--output=json',
    '--quiet',
    '--no-enable-error-reporting',
    '--disable-full-page-screenshot',
    '--skip-audits=screenshot-thumbnails,final-screenshot',
    // Left on, this would sign the user out of the site.
    '--disable-storage-reset',
  ];
  const options = { maxBuffer: 200_000_000, signal: deadline.signal, timeout: Math.ceil(deadline.remainingMs) + 1 };
  try {
    return (await promisify(execFile)(process.execPath, [command, url, ...flags], options)).stdout;
  } catch (error) {
    deadline.check('Lighthouse was auditing the page');
    const { stdout, stderr } = error as { stdout?: string; stderr?: string };
    // It exits with a failure when the page does not load, and still writes the report that says why.
    if (stdout?.startsWith('{')) return stdout;
    throw new Failure(
      'browser_error',
      `Lighthouse failed: ${quote(stderr || messageOf(error), 400)}`,
      'Check that its version runs on this Node',
    );
  }
}
