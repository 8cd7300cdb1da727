// The folders that a launched browser writes to.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../core/failure.js';
import type { Settings } from '../settings/settings.js';
import { findBrowser, usableProfileDir } from './find.js';
import { type Machine, thisMachine, userDataPlaces } from './places.js';

/** A preview channel's folder is named after the stable one's. */
const CHANNEL = /[- ](?:beta|dev|unstable|nightly|canary|sxs)(?=(?:\/user data)?$)/;
const PERSON_FOLDER = /\/(?:default|profile \d+)$/;

/** The profile to launch on. Throws before anything is touched if it is a person's everyday profile. */
export function profileDirOf(
  settings: Pick<Settings, 'chrome' | 'profileDir'>,
  machine: Machine = thisMachine(),
): string {
  const browser = findBrowser(settings.chrome, machine);
  if (!isEverydayProfile(settings.profileDir, machine))
    return usableProfileDir(browser, settings.profileDir, machine.home);
  throw new Failure(
    'browser_unavailable',
    `${settings.profileDir} is a browser’s everyday profile, and a launch on it would lose its tabs and logins`,
    'Set JEVMCP_PROFILE_DIR to a folder of its own. To use your everyday browser, set JEVMCP_MODE=attach',
  );
}

export function isEverydayProfile(folder: string, machine: Machine): boolean {
  // A client may strip the variables that move these folders, or a shell may set them for itself alone.
  const places = [...userDataPlaces(machine), ...userDataPlaces({ ...machine, env: {} })].flatMap(spellingsOf);
  return spellingsOf(folder).some((path) => places.includes(path.replace(PERSON_FOLDER, '').replace(CHANNEL, '')));
}

/** The path as given and with its links followed, in one case and with one kind of slash. */
function spellingsOf(path: string): string[] {
  const paths = [path];
  try {
    paths.push(realpathSync.native(path));
  } catch {
    // A folder that does not exist yet has only the name that it was given.
  }
  return paths.map((each) => each.toLowerCase().replaceAll('\\', '/').replace(/\/$/, ''));
}

/** `<state>/downloads`, or a stand-in that a snap or Flatpak may write to and upload from. */
export function downloadDirOf(
  settings: Pick<Settings, 'chrome' | 'stateDir'>,
  machine: Machine = thisMachine(),
): string {
  const usual = join(settings.stateDir, 'downloads');
  try {
    return usableProfileDir(findBrowser(settings.chrome, machine), usual, machine.home);
  } catch {
    // The launch reports a missing browser.
    return usual;
  }
}
