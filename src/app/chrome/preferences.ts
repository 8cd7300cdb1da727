import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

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

/** Sets the preferences that we depend on, keeping all others. The browser must not be running. */
export function prepareProfile(profileDir: string): void {
  const folder = join(profileDir, 'Default');
  const path = join(folder, 'Preferences');
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, JSON.stringify(merge(readPreferences(path), PREFERENCES)), { mode: 0o600 });
  rmSync(join(profileDir, 'DevToolsActivePort'), { force: true });
  // Cookies are restored from the last run; its tabs must not be, as they would load unguarded.
  rmSync(join(folder, 'Sessions'), { force: true, recursive: true });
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
