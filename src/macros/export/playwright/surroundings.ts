// The lines of Playwright code for the ops that set up a page's surroundings.
import { changesOf } from '../../../ops/handlers/emulate.js';
import type { OpOf } from '../../../ops/schema.js';
import { placeholdersOf } from '../../../runner/values.js';
import { address, Code, call, notInPlaywright, PAGE } from './code.js';

const RUN = new Code('run');
const PERMISSIONS = new Map([
  ['clipboard', ['clipboard-read', 'clipboard-write']],
  ['location', ['geolocation']],
  ['notification', ['notifications']],
]);
const BYTES_PER_KILOBIT = 125;

export function emulate(op: OpOf<'emulate'>): string[] {
  if (placeholdersOf(op).length) notInPlaywright('what it emulates has to be known when the test is written');
  const changes = changesOf(op, {});
  const { screen, userAgent, colorScheme, locale, timezone, position, network, cpuSlowdown } = changes;
  const { width = 1280, height = 720, scale = 1, isMobile = false } = screen ?? {};
  const rate = (kilobits: number | undefined): number => (kilobits ? kilobits * BYTES_PER_KILOBIT : -1);
  const commands = {
    ...(op.device && {
      'Emulation.setDeviceMetricsOverride': { width, height, deviceScaleFactor: scale, mobile: isMobile },
    }),
    ...('userAgent' in changes && {
      'Emulation.setUserAgentOverride': { userAgent: userAgent ?? '' },
      'Emulation.setTouchEmulationEnabled': { enabled: isMobile },
    }),
    ...('locale' in changes && { 'Emulation.setLocaleOverride': { locale } }),
    ...(locale && {
      'Emulation.setUserAgentOverride': {
        userAgent: userAgent ?? new Code('await page.evaluate(() => navigator.userAgent)'),
        acceptLanguage: locale,
      },
    }),
    ...('timezone' in changes && { 'Emulation.setTimezoneOverride': { timezoneId: timezone ?? '' } }),
    ...('cpuSlowdown' in changes && { 'Emulation.setCPUThrottlingRate': { rate: cpuSlowdown ?? 1 } }),
    ...('network' in changes && {
      'Network.enable': {},
      'Network.emulateNetworkConditions': {
        offline: network?.offline === true,
        latency: network?.latencyMs ?? 0,
        downloadThroughput: rate(network?.down),
        uploadThroughput: rate(network?.up),
      },
    }),
  };
  return [
    'screen' in changes && call('page.setViewportSize', { width, height }),
    'colorScheme' in changes && call('page.emulateMedia', { colorScheme: colorScheme ?? null }),
    position && "page.context().grantPermissions(['geolocation'])",
    'position' in changes && call('page.context().setGeolocation', position ?? null),
    Object.keys(commands).length > 0 && call('devtools', PAGE, commands),
  ].flatMap((line) => (line ? `await ${line};` : []));
}

export function mock({ url, method, status, body, headers, delay_ms, abort, times, reset }: OpOf<'mock'>): string[] {
  const glob = url === undefined ? undefined : new Code(address(url));
  const named = Object.entries(headers ?? {}).map(([name, value]) => [name.toLowerCase(), String(value)]);
  const answer = {
    status,
    body,
    headers: named.length ? Object.fromEntries(named) : undefined,
    delayMs: delay_ms,
    abort,
  };
  const adds = Object.values(answer).some(Boolean);
  const only = /^(?:\*|any|)$/i.test(method?.trim() ?? '') ? undefined : method?.trim().toUpperCase();
  return [
    ...(reset ? [`await ${call('dropMocks', RUN, adds ? undefined : glob)};`] : []),
    ...(adds ? [`await ${call('mock', RUN, glob, { method: only, ...answer, times })};`] : []),
  ];
}

/** A saved name stands for a file of Playwright's usual folder for sign-ins. */
export function storage({ action, path = 'default' }: OpOf<'storage'>): string[] {
  const file = /[\\/]/.test(path) ? path : `playwright/.auth/${path.replace(/\.json$/i, '')}.json`;
  if (action === 'save') return [`await ${call('page.context().storageState', { path: file, indexedDB: true })};`];
  return [`await ${call('page.context().setStorageState', action === 'load' ? file : { cookies: [], origins: [] })};`];
}

export function permission({ name = '', state = 'granted' }: OpOf<'permission'>): string[] {
  const word = name
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, '-');
  const setting = state === true ? 'granted' : state === false ? 'denied' : state;
  return [`await ${call('setPermission', PAGE, PERMISSIONS.get(word) ?? [word], setting)};`];
}

export function clipboard({ text }: OpOf<'clipboard'>): string[] {
  if (text === undefined) return ["await attach('clipboard', await clipboard(page));"];
  if (/\{\{\s*secret\s*:/i.test(text)) notInPlaywright('a secret cannot go on the clipboard');
  return [`await ${call('clipboard', PAGE, text)};`];
}
