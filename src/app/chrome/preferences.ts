import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Connection } from '../../cdp/connection.js';
import type { Deadline } from '../../core/deadline.js';

type Tree = Record<string, unknown>;

const PREFERENCES: Tree = {
  // Preconnects and prefetches would slip past the request guard.
  net: { network_prediction_options: 2 },
  // These bubbles take the focus from the page.
  credentials_enable_service: false,
  profile: { password_manager_leak_detection: false, exit_type: 'Normal' },
  autofill: { profile_enabled: false, credit_card_enabled: false },
  translate: { enabled: false },
};

/** “Continue where you left off”. Without it, cookies with no expiry date, as many logins have, end with the last tab. */
const CONTINUE = { session: { restore_on_startup: 1 } };

const MOST_TRIES = 3;

/** Sets the preferences that we depend on, keeping all others. The browser must not be running. */
export function prepareProfile(profileDir: string): void {
  const folder = join(profileDir, 'Default');
  const path = join(folder, 'Preferences');
  mkdirSync(folder, { recursive: true });
  const changes = process.platform === 'linux' ? { ...PREFERENCES, ...CONTINUE } : PREFERENCES;
  writeFileSync(path, JSON.stringify(merge(readPreferences(path), changes)), { mode: 0o600 });
  rmSync(join(profileDir, 'DevToolsActivePort'), { force: true });
  // Cookies are restored from the last run. That run's tabs must not be, as they would load without the request guard.
  rmSync(join(folder, 'Sessions'), { force: true, recursive: true });
}

/**
 * Turns on “Continue where you left off”, once for each profile. On macOS and Windows the browser signs that
 * preference, so only its settings page can set it.
 */
export async function keepLogins(profileDir: string, connection: Connection, deadline: Deadline): Promise<void> {
  const isSet = ['Preferences', 'Secure Preferences'].some((name) => {
    const saved = readPreferences(join(profileDir, 'Default', name));
    return isTree(saved) && isTree(saved.session) && saved.session.restore_on_startup === 1;
  });
  const triesPath = join(profileDir, 'jev-cdp-mcp', 'keep-logins-tries');
  if (isSet) return rmSync(triesPath, { force: true });
  // Some browsers and policies never allow it, and each try holds up a launch.
  const tries = Number(readPreferences(triesPath)) || 0;
  if (tries >= MOST_TRIES) return;
  writeFileSync(triesPath, String(tries + 1));
  const { root } = connection;
  const { targetId } = await root.send('Target.createTarget', { url: 'about:blank', background: true }, deadline);
  try {
    const { sessionId } = await root.send('Target.attachToTarget', { targetId, flatten: true }, deadline);
    const page = connection.session(sessionId);
    await page.send('Page.navigate', { url: 'chrome://settings/onStartup' }, deadline);
    const expression = `new Promise((done) => chrome.settingsPrivate.setPref('session.restore_on_startup', 1, '', done))`;
    await page.send('Runtime.evaluate', { expression, awaitPromise: true }, deadline);
  } finally {
    root.post('Target.closeTarget', { targetId });
  }
}

function readPreferences(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    // Chrome too starts afresh from a file that is missing or damaged.
    return {};
  }
}

function isTree(value: unknown): value is Tree {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function merge(base: unknown, changes: Tree): Tree {
  const merged = isTree(base) ? { ...base } : {};
  for (const [key, value] of Object.entries(changes)) merged[key] = isTree(value) ? merge(merged[key], value) : value;
  return merged;
}
