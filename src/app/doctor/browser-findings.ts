import type { Deadline } from '../../core/deadline.js';
import { plural } from '../../core/text.js';
import type { Finding } from '../../report/diagnosis.js';
import { findAttachAddress } from '../chrome/attach.js';
import { findBrowser } from '../chrome/find.js';
import { isSandboxed } from '../chrome/flags.js';
import { profileDirOf } from '../chrome/own-folders.js';
import { hasDisplay, thisMachine } from '../chrome/places.js';
import { usesProfile } from '../chrome/processes.js';
import { Profile } from '../chrome/profile.js';
import { paceOf, type Settings } from '../settings/settings.js';
import { examine } from './finding.js';

export const ALL_BROWSING = 'everything that needs a page';

/** What can be told about the browser without starting it or connecting to it. */
export async function browserFindings(settings: Settings, deadline: Deadline): Promise<Finding[]> {
  if (settings.mode === 'attach') {
    const check = async (): Promise<{ found: string }> => ({
      found: `attaches to ${new URL(await findAttachAddress(settings, deadline)).origin} (${paceOf(settings, false)} pace)`,
    });
    return [await examine('browser', ALL_BROWSING, check)];
  }
  const program = await examine('browser', ALL_BROWSING, () => {
    const { path, confinement } = findBrowser(settings.chrome);
    const traits = [
      confinement?.kind,
      thisMachine().isWsl && 'inside WSL',
      settings.headless ? 'headless' : 'headed',
      `${paceOf(settings, settings.headless)} pace`,
    ];
    return { found: `launches ${path} (${traits.filter(Boolean).join(', ')})` };
  });
  if (program.level === 'problem') return [program];
  return [program, await profileFinding(settings), ...sandboxFindings(settings), ...displayFindings(settings)];
}

function profileFinding(settings: Settings): Promise<Finding> {
  return examine('profile', ALL_BROWSING, async () => {
    const browser = findBrowser(settings.chrome);
    const profile = new Profile(profileDirOf(settings));
    const isMoved = profile.dir !== settings.profileDir;
    const place = isMoved
      ? `${profile.dir} (a ${browser.confinement?.kind} cannot write to ${settings.profileDir})`
      : profile.dir;
    const pid = profile.browser?.pid;
    if (pid && (await usesProfile(pid, profile.dir))) {
      return { found: `${place}; browser process ${pid} has ${plural(profile.clients().length, 'client')}` };
    }
    await profile.assertFree(settings.stateDir);
    return { found: place };
  });
}

function sandboxFindings(settings: Settings): Finding[] {
  const isRoot = process.getuid?.() === 0;
  const fix = isRoot ? 'Run as an ordinary user to have the sandbox' : 'Unset JEVMCP_SANDBOX to have it';
  if (!isSandboxed(settings)) {
    return [{ topic: 'sandbox', level: 'note', found: isRoot ? 'off, as it has to be for root' : 'off', fix }];
  }
  if (!isRoot) return [];
  const found = 'JEVMCP_SANDBOX is on, and Chrome does not start with it as root';
  return [{ topic: 'sandbox', level: 'problem', found, blocks: ALL_BROWSING, fix: `${fix}, or unset JEVMCP_SANDBOX` }];
}

function displayFindings({ headless, variables }: Settings): Finding[] {
  if (hasDisplay(variables)) return [];
  return [
    {
      topic: 'display',
      level: headless ? 'note' : 'problem',
      found: 'neither DISPLAY nor WAYLAND_DISPLAY is set',
      blocks: headless ? 'showing a window (login, headed)' : `${ALL_BROWSING}, since JEVMCP_HEADLESS is 0`,
      fix: 'On a desktop, pass DISPLAY in the server’s environment or the state folder’s .env',
    },
  ];
}
