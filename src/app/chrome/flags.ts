import { existsSync, statfsSync } from 'node:fs';
import type { Settings } from '../settings/settings.js';

const QUIET = [
  '--no-first-run',
  '--no-default-browser-check',
  '--disable-search-engine-choice-screen',
  '--hide-crash-restore-bubble',
  '--disable-background-networking',
  '--disable-component-update',
  // Some components are fetched on demand even so.
  '--component-updater=url-source=about:blank',
  '--disable-updater-scheduler',
  '--disable-edgeupdater',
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
];

const STEADY = [
  // Without these, on Windows the process that we start hands over to another and exits.
  '--edge-skip-compat-layer-relaunch',
  '--do-not-de-elevate',
  // The sampling profiler crashes Chrome for Testing on Windows.
  '--disable-stack-profiler',
];

const HEADLESS = [
  '--headless=new',
  '--mute-audio',
  // The browser's own, unseen controls would animate for some 25 frames at each navigation. Pages are not affected.
  '--animation-duration-scale=0',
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
  // With these, an http address is tried as https, and a site that has none ends on a warning.
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  // On Windows 11, a random local port sometimes collides with a closing one, and the request fails.
  'TcpPortRandomizationWin',
  // On macOS, each browser that is killed leaves a clone of its whole bundle.
  'MacAppCodeSignClone',
  // Edge would sign the profile in to the system's account, and register itself with macOS.
  'msForceBrowserSignIn',
  'msEdgeUpdateLaunchServicesPreferredVersion',
];

const FEATURES_ON = [
  // With this feature, a profile that has no Google account does not ask Google for a list of them.
  'SkipListAccountsWithoutGaiaCookies',
  // With this one, pages can offer tools.
  'WebMCP',
];

const FEATURE_LIST = /^--(?:en|dis)able-features=/;

/** Chrome reads only the last list of each kind, so the user's is joined to ours. */
function featureList(prefix: string, ours: string[], chromeArgs: string[]): string {
  const theirs = chromeArgs.filter((flag) => flag.startsWith(prefix)).map((flag) => flag.slice(prefix.length));
  return prefix + [...ours, ...theirs].join(',');
}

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
  const screen = `{${window.width}x${window.height}}`;
  return [
    '--remote-debugging-port=0',
    `--window-size=${window.width},${window.height}`,
    ...QUIET,
    ...FAST,
    ...STEADY,
    featureList('--disable-features=', FEATURES_OFF, chromeArgs),
    featureList('--enable-features=', FEATURES_ON, chromeArgs),
    ...(chromeArgs.some((flag) => flag.startsWith('--load-extension')) ? [] : ['--disable-extensions']),
    ...(headless ? [...HEADLESS, `--screen-info=${screen}`] : []),
    ...(isSandboxed(settings) ? [] : ['--no-sandbox']),
    ...(lacksSharedMemory() ? ['--disable-dev-shm-usage'] : []),
    ...chromeArgs.filter((flag) => !FEATURE_LIST.test(flag)),
    profileFlag(profileDir),
  ];
}

export function profileFlag(profileDir: string): string {
  return `--user-data-dir=${profileDir}`;
}
