// What setup has to know of the machine before anything is installed.
import { existsSync, readFileSync } from 'node:fs';

const USER_NAMESPACE_RULE = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';

function isAtLeast(version, major, minor) {
  const [ownMajor, ownMinor] = version.split('.').map(Number);
  return ownMajor > major || (ownMajor === major && ownMinor >= minor);
}

/** Why the test runner cannot start on this Node, if it cannot. Its bundler has no native part for the others. */
export function testRunnerLack(version = process.versions.node) {
  if (isAtLeast(version, 22, 12) || (version.startsWith('20.') && isAtLeast(version, 20, 19))) return undefined;
  return `the tests need Node 20.19 or later in the 20 line, or 22.12 or later, and this is ${version}. The product itself runs from Node 20.18.1.`;
}

/** The command of Chrome for Testing's own installer, which prints the program's path. Throws if there is none. */
export function chromeDownload({ platform, arch, versions } = process) {
  // Version 2 fetches the x64 build on any Linux, and version 3 needs a newer Node.
  const isLinuxArm = platform === 'linux' && arch === 'arm64';
  if (isLinuxArm && !isAtLeast(versions.node, 22, 12)) {
    throw new Error('Downloading Chrome for Linux on arm64 needs Node 22.12 or later.');
  }
  return `npx --yes @puppeteer/browsers@${isLinuxArm ? 3 : 2} install chrome@stable --format "{{path}}"`;
}

/** From 23.10 on, Ubuntu lets only a browser from a system package have a sandbox. */
export function deniesSandboxToDownloads(rule = USER_NAMESPACE_RULE) {
  return existsSync(rule) && readFileSync(rule, 'utf8').trim() === '1';
}
