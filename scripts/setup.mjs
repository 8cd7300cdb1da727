// Usage: node scripts/setup.mjs [--apps] [--full] [--tests]
// Gets whatever the tests lack: dependencies, a build and a browser; with --apps, also the fixture apps; with
// --full, those, Lighthouse, ffmpeg, ChromeDriver and Xvfb. With --tests, it first checks that the test runner works
// on this Node.
// Nothing may be installed yet, so every static import here is of Node's own or leads only to those.
import { execSync, spawnSync } from 'node:child_process';
import { existsSync, lstatSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { browserPath } from './lib/browser.mjs';
import { chromeDownload, deniesSandboxToDownloads, testRunnerLack } from './lib/machine.mjs';
import { BROWSER_NOTE, ROOT } from './lib/paths.mjs';

const APPS = join(ROOT, 'fixtures', 'apps');

function stop(message) {
  console.error(`setup: ${message}`);
  process.exit(1);
}

/** Gives the command's output, which is shown only if it fails. A shell runs it, as npm needs on Windows. */
function run(command, cwd = ROOT) {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return execSync(command, { cwd, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity });
}

const isLink = (path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
const lockedPackages = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).packages : {});

function isInstalled(folder) {
  const installed = lockedPackages(join(folder, 'node_modules', '.package-lock.json'));
  return Object.entries(lockedPackages(join(folder, 'package-lock.json'))).every(
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  );
}

function install(folder) {
  // A linked node_modules is shared with another checkout, which `npm ci` would empty.
  if (isLink(join(folder, 'node_modules')) || isInstalled(folder)) return;
  console.error(`setup: installing the dependencies of ${folder}`);
  run('npm ci --include=dev --ignore-scripts --no-audit --no-fund', folder);
}

function buildApps() {
  const changedAt = (path) => statSync(join(APPS, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const pages = readdirSync(join(APPS, 'pages')).map((page) => `pages/${page}`);
  const isStale = ['build.mjs', 'package-lock.json', 'unstyled.css', ...pages].some(
    (file) => changedAt(file) > changedAt('dist/index.html'),
  );
  if (isStale && !isLink(join(APPS, 'dist'))) run('npm run build', APPS);
}

/** Debian itself only: Ubuntu's chromium package is a stub for a snap. */
const isRootOnDebian = () =>
  process.getuid?.() === 0 &&
  existsSync('/etc/os-release') &&
  /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));

function aptInstall(packages) {
  console.error(`setup: installing ${packages} with apt`);
  // One unreachable source fails the update, though the others may hold the packages.
  run(`apt-get update; apt-get install --yes --no-install-recommends ${packages}`);
}

function downloadChrome() {
  console.error('setup: downloading Chrome for Testing into .cache');
  const path = run(chromeDownload(), join(ROOT, '.cache')).trim().split('\n').at(-1);
  // On Linux it may lack system libraries, or be built for another processor.
  if (process.platform === 'linux') run(`"${path}" --version`);
  writeFileSync(BROWSER_NOTE, path);
  if (deniesSandboxToDownloads()) {
    console.error('setup: this system denies a downloaded browser its sandbox, so the tests and the demo run without');
  }
}

async function getBrowser() {
  const lack = await browserPath().then(
    () => undefined,
    (failure) => failure,
  );
  if (!lack) return;
  if (lack.code !== 'browser_unavailable') throw lack;
  if (process.env.JEVMCP_CHROME) stop(`${lack.message}. ${lack.next}.`);
  try {
    if (isRootOnDebian()) aptInstall('chromium fonts-liberation');
    else downloadChrome();
  } catch (error) {
    stop(`${error.message.trim()}\n\nThere is no browser, and none could be fetched. ${lack.next}.`);
  }
}

try {
  const flag = { type: 'boolean' };
  const { apps, full, tests } = parseArgs({ options: { apps: flag, full: flag, tests: flag } }).values;
  const lack = tests && testRunnerLack();
  if (lack) stop(lack);
  install(ROOT);
  run('npm run build');
  await getBrowser();
  if (apps || full) {
    install(APPS);
    buildApps();
  }
  if (full) {
    install(join(ROOT, 'fixtures', 'lighthouse'));
    if (isRootOnDebian() && spawnSync('Xvfb', ['-help']).error) aptInstall('xvfb xauth xdotool');
    if (isRootOnDebian() && spawnSync('ffmpeg', ['-version']).error) aptInstall('ffmpeg');
    if (isRootOnDebian() && spawnSync('chromedriver', ['--version']).error) aptInstall('chromium-driver');
  }
} catch (error) {
  stop(`${error.message}\n${error.stdout ?? ''}`.trim());
}
