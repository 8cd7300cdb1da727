// Reads the settings from the environment and from the state folder's `.env` file.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { decodeText } from '../../core/decode.js';
import { DEFAULTS } from '../../core/defaults.js';
import { Failure, messageOf } from '../../core/failure.js';
import type { Secret } from '../../safety/secrets.js';
import { parseEnv } from './env-syntax.js';
import { asPath, stateDirOf } from './paths.js';
import {
  asArguments,
  asBrowserUrl,
  asCount,
  asDomains,
  asHeaders,
  asHttpUrl,
  asNumber,
  asPaths,
  asPatterns,
  asProgram,
  asSandbox,
  asSize,
  asSwitch,
  asWord,
  type ValueReader,
} from './setting-values.js';
import type { VariableName } from './variables.js';

export { VARIABLES, type VariableDefinition } from './variables.js';

type Variables = Readonly<Record<string, string>>;
export type Environment = Readonly<Record<string, string | undefined>>;

/** The configuration, checked and with defaults filled in. `VARIABLES` says what each field means. */
export interface Settings {
  chrome: string | undefined;
  /** Only a run of tests sets `webdriver`. */
  mode: 'launch' | 'attach' | 'webdriver';
  webdriverUrl: string | undefined;
  cdpUrl: string | undefined;
  cdpHeaders: Record<string, string>;
  attachProfileDir: string | undefined;
  headless: boolean;
  foreground: boolean;
  window: { width: number; height: number };
  keepBrowser: boolean;
  /** 0 is never. */
  idleCloseMs: number;
  liveIdleMs: number;
  chromeArgs: string[];
  sandbox: 'auto' | 'on' | 'off';
  stateDir: string;
  profileDir: string;
  /** Where storage is saved by name, if not in `<state>/storage`. A run of tests has its own. */
  storageDir?: string;
  allowDomains: string[];
  denyDomains: string[];
  /** Unset, the lock is on for an attached browser only. */
  domainLock: boolean | undefined;
  confirmPatterns: string[] | undefined;
  confirm: 'caller' | 'person';
  allowFileUrls: boolean;
  ignoreCertErrors: boolean;
  secrets: Secret[];
  allowJs: boolean;
  allowUploads: boolean;
  uploadDirs: string[];
  maxActions: number;
  maxText: number;
  maxReply: number;
  settleTimeoutMs: number;
  /** Unset, it depends on the browser: see `paceOf`. */
  pace: 'fast' | 'real' | undefined;
  askTool: boolean;
  /** Every variable that is not blank, from the environment or else from `<state>/.env`. */
  variables: Variables;
}

/** Reads the environment, then `<state>/.env`. Throws `invalid_request`, naming the variable, on a bad value. */
export function loadSettings(env: Environment = process.env): Settings {
  const stateDir = stateDirOf(env);
  const variables = { ...nonBlank(parseEnv(readEnvFile(stateDir), envFileOf(stateDir))), ...nonBlank(env) };
  const read = <T>(name: VariableName, reader: ValueReader<T>): T | undefined => readVariable(variables, name, reader);
  const cdpUrl = read('JEVMCP_CDP_URL', asBrowserUrl);
  const attachProfileDir = read('JEVMCP_ATTACH_PROFILE_DIR', asPath);
  read('JEVMCP_SETTLE_POLL_MS', asNumber(0, 60_000));
  modelTimeoutMs(variables);
  return {
    chrome: read('JEVMCP_CHROME', asProgram),
    mode: read('JEVMCP_MODE', asWord('launch', 'attach')) ?? (cdpUrl || attachProfileDir ? 'attach' : 'launch'),
    webdriverUrl: read('JEVMCP_WEBDRIVER_URL', asHttpUrl),
    cdpUrl,
    cdpHeaders: read('JEVMCP_CDP_HEADERS', asHeaders) ?? {},
    attachProfileDir,
    headless: read('JEVMCP_HEADLESS', asSwitch) ?? true,
    foreground: read('JEVMCP_FOREGROUND', asSwitch) ?? false,
    window: read('JEVMCP_WINDOW', asSize) ?? { width: 1280, height: 860 },
    keepBrowser: read('JEVMCP_KEEP_BROWSER', asSwitch) ?? false,
    idleCloseMs: (read('JEVMCP_IDLE_CLOSE', asNumber(0, 86_400)) ?? 60) * 1000,
    liveIdleMs: (read('JEVMCP_LIVE_IDLE', asNumber(0.1, 604_800)) ?? 1800) * 1000,
    chromeArgs: read('JEVMCP_CHROME_ARGS', asArguments) ?? [],
    sandbox: read('JEVMCP_SANDBOX', asSandbox) ?? 'auto',
    stateDir,
    profileDir: read('JEVMCP_PROFILE_DIR', asPath) ?? join(stateDir, 'chrome-profile'),
    allowDomains: read('JEVMCP_ALLOW_DOMAINS', asDomains) ?? [],
    denyDomains: read('JEVMCP_DENY_DOMAINS', asDomains) ?? [],
    domainLock: read('JEVMCP_DOMAIN_LOCK', asSwitch),
    confirmPatterns: read('JEVMCP_CONFIRM_PATTERNS', asPatterns),
    confirm: read('JEVMCP_CONFIRM', asWord('caller', 'person')) ?? 'caller',
    allowFileUrls: read('JEVMCP_ALLOW_FILE_URLS', asSwitch) ?? false,
    ignoreCertErrors: read('JEVMCP_IGNORE_CERT_ERRORS', asSwitch) ?? false,
    secrets: readSecrets(variables),
    allowJs: read('JEVMCP_ALLOW_JS', asSwitch) ?? false,
    allowUploads: read('JEVMCP_ALLOW_UPLOADS', asSwitch) ?? true,
    uploadDirs: read('JEVMCP_UPLOAD_DIRS', asPaths) ?? [...workingFolder(), join(stateDir, 'downloads')],
    maxActions: read('JEVMCP_MAX_ACTIONS', asCount(1, 100_000)) ?? DEFAULTS.rows,
    maxText: read('JEVMCP_MAX_TEXT', asCount(0, 1_000_000)) ?? DEFAULTS.textCharacters,
    maxReply: read('JEVMCP_MAX_REPLY', asCount(500, 10_000_000)) ?? DEFAULTS.replyBytes,
    settleTimeoutMs: (read('JEVMCP_SETTLE_TIMEOUT', asNumber(0, 120)) ?? DEFAULTS.settleSeconds) * 1000,
    pace: read('JEVMCP_PACE', asWord('fast', 'real')),
    askTool: read('JEVMCP_ASK_TOOL', asSwitch) ?? false,
    variables,
  };
}

/** A browser that a person may be watching or using keeps real time, unless the setting says otherwise. */
export function paceOf({ pace }: Settings, isLaunchedHeadless: boolean): 'fast' | 'real' {
  return pace ?? (isLaunchedHeadless ? 'fast' : 'real');
}

export { stateDirOf };

export function envFileOf(stateDir: string): string {
  return join(stateDir, '.env');
}

/** The text of `<state>/.env`; empty if there is none. */
export function readEnvFile(stateDir: string): string {
  const path = envFileOf(stateDir);
  // Notepad and TextEdit add the ending, and Windows hides it.
  const misnamed = ['txt', 'rtf'].map((ending) => `${path}.${ending}`).find((other) => existsSync(other));
  if (misnamed && !existsSync(path))
    throw new Failure(
      'invalid_request',
      `${misnamed} is not read`,
      'Save it as plain text named .env, then start again',
    );
  try {
    return decodeText(readFileSync(path));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return '';
    throw new Failure(
      'invalid_request',
      `${path} cannot be read: ${messageOf(error)}`,
      'Make it a readable file, or point JEVMCP_STATE_DIR at another folder',
    );
  }
}

function nonBlank(env: Environment): Variables {
  return Object.fromEntries(Object.entries(env).flatMap(([name, value]) => (value?.trim() ? [[name, value]] : [])));
}

export function readVariable<T>(variables: Variables, name: string, reader: ValueReader<T>): T | undefined {
  const text = variables[name]?.trim();
  try {
    return text === undefined ? undefined : reader(text);
  } catch (error) {
    throw new Failure(
      'invalid_request',
      `${name} ${messageOf(error)}`,
      'Correct it in the environment or in the state folder’s .env, then start again',
    );
  }
}

/** The time for one request to a model, if it is set. */
export function modelTimeoutMs(variables: Variables): number | undefined {
  const seconds = readVariable(variables, 'JEVMCP_MODEL_TIMEOUT', asNumber(0.1, 3_600));
  return seconds && seconds * 1000;
}

function readSecrets(variables: Variables): Secret[] {
  return Object.entries(variables).flatMap(([variable, value]) => {
    const name = /^JEVMCP_SECRET_(.+)(?<!_DOMAINS)$/.exec(variable)?.[1];
    return name ? [{ name, value, domains: readVariable(variables, `${variable}_DOMAINS`, asDomains) ?? [] }] : [];
  });
}

/** Desktop clients start servers in the home or root folder, which would open every file to uploads. */
function workingFolder(): string[] {
  const folder = process.cwd();
  return folder === homedir() || folder === dirname(folder) ? [] : [folder];
}
