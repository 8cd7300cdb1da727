import { existsSync, statfsSync } from 'node:fs';
import type { Settings } from '../settings/settings.js';

const QUIET = [
  '--no-first-run',
  '--no-default-browser-check',
  '--disable-search-engine-choice-screen',
  '--hide-crash-restore-bubble',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-client-side-phishing-detection',
  '--disable-domain-reliability',
  '--disable-breakpad',
  '--disable-sync',
  '--no-pings',
  '--metrics-recording-only',
  // Nobody is there to answer a keyring's prompt.
  '--password-store=basic',
  '--use-mock-keychain',
];

const FAST = [
  // Each tab gets a window of its own, and this flag also keeps the browser alive when it has none.
  '--no-startup-window',
  '--disable-component-extensions-with-background-pages',
  '--disable-default-apps',
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
  '--disable-ipc-flooding-protection',
  '--disable-hang-monitor',
  '--disable-popup-blocking',
  '--disable-prompt-on-repost',
  '--edge-skip-compat-layer-relaunch',
];

const FEATURES_OFF = [
  'InitialWebUI',
  'WebUIReloadButton',
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'Translate',
  'OptimizationHints',
  'MediaRouter',
  'AutofillServerCommunication',
  'NetworkTimeServiceQuerying',
  // With RenderDocument or BackForwardCache, every navigation within a site builds a new frame and compositor.
  'RenderDocument',
  'BackForwardCache',
  // This feature holds the page's tasks back after each input until a frame is drawn.
  'DeferRendererTasksAfterInput',
];

const DISABLE_FEATURES = '--disable-features=';

export function isSandboxed({ sandbox }: Pick<Settings, 'sandbox'>): boolean {
  return sandbox === 'auto' ? process.getuid?.() !== 0 : sandbox === 'on';
}

/** A container has 64 MB of shared memory by default, and large pages crash when that runs out. */
function lacksSharedMemory(): boolean {
  const memory = existsSync('/dev/shm') ? statfsSync('/dev/shm') : undefined;
  return memory !== undefined && memory.blocks * memory.bsize < 2 ** 29;
}

/** The command line of a launched browser. The user's flags come last, where they win. */
export function launchFlags(settings: Settings, profileDir: string, headless: boolean): string[] {
  const { chromeArgs, window } = settings;
  // Chrome reads only the last list of features, so the user's is joined to ours.
  const featureLists = chromeArgs.filter((flag) => flag.startsWith(DISABLE_FEATURES));
  const features = [...FEATURES_OFF, ...featureLists.map((flag) => flag.slice(DISABLE_FEATURES.length))];
  const screen = `{${window.width}x${window.height}}`;
  return [
    '--remote-debugging-port=0',
    `--window-size=${window.width},${window.height}`,
    ...QUIET,
    ...FAST,
    DISABLE_FEATURES + features.join(','),
    ...(chromeArgs.some((flag) => flag.startsWith('--load-extension')) ? [] : ['--disable-extensions']),
    ...(headless ? ['--headless=new', '--mute-audio', `--screen-info=${screen}`] : []),
    ...(isSandboxed(settings) ? [] : ['--no-sandbox']),
    ...(lacksSharedMemory() ? ['--disable-dev-shm-usage'] : []),
    ...chromeArgs.filter((flag) => !featureLists.includes(flag)),
    profileFlag(profileDir),
  ];
}

export function profileFlag(profileDir: string): string {
  return `--user-data-dir=${profileDir}`;
}
