// Runs exported files under the real Playwright Test, which fixtures/apps installs.
import { execFile } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify, stripVTControlCharacters } from 'node:util';
import { browserPath } from '../../scripts/lib/browser.mjs';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { HOST_RULES } from '../../scripts/lib/product.mjs';
import { scratchFolder } from './scratch.js';

const MODULES = join(ROOT, 'fixtures', 'apps', 'node_modules');

/** A project with these files, in which `@playwright/test` is installed. */
export function playwrightProject(files: Record<string, string>): string {
  const folder = scratchFolder(files);
  symlinkSync(MODULES, join(folder, 'node_modules'), 'junction');
  return folder;
}

/** One file with the tests of many exported files, each under its key, so that the helpers are compiled only once. */
export function together(files: Record<string, string>): Record<string, string> {
  const tests = Object.entries(files).map(([name, text]) =>
    text.slice(text.indexOf('\ntest('), text.indexOf('// The rest are helpers')).replace(/'[^']*'/, `'${name}'`),
  );
  const helpers = readFileSync(join(ROOT, 'dist', 'playwright-helpers.txt'), 'utf8').replace(/^import [^;]*;/gm, '');
  const imports =
    "import { type Browser, type Download, expect, type Frame, type Locator, type Page, type Request, type Route, selectors, test } from '@playwright/test';";
  return { 'all.spec.ts': [imports, helpers, 'test.beforeAll(registerPlaces);', ...tests].join('\n') };
}

/** Gives `passed`, or else the error, by each test's title. */
export async function runPlaywright(files: Record<string, string>, { env = {} } = {}): Promise<Record<string, string>> {
  const launchOptions = { executablePath: await browserPath(), args: [`--host-resolver-rules=${HOST_RULES}`] };
  const config = {
    workers: 1,
    expect: { timeout: 30_000 },
    reporter: [['json', { outputFile: 'report.json' }]],
    use: { launchOptions },
  };
  const folder = playwrightProject({ ...files, 'playwright.config.mjs': `export default ${JSON.stringify(config)}` });
  const command = [join(MODULES, '@playwright', 'test', 'cli.js'), 'test'];
  // It ends with a failure when a test fails.
  await promisify(execFile)(process.execPath, command, { cwd: folder, env: { ...process.env, ...env } }).catch(
    () => {},
  );
  const { suites, errors } = JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8'));
  if (errors.length) throw new Error(errors[0].message);
  const outcomes = suites
    .flatMap(({ specs }) => specs)
    .map(({ title, tests }) => {
      const [{ status, error, steps = [] }] = tests[0].results;
      const step = steps.find((each) => each.error)?.title;
      return [title, status === 'passed' ? status : `${step}: ${stripVTControlCharacters(error.message)}`];
    });
  return Object.fromEntries(outcomes);
}
