import type { EmulationSettings, Screen, Throttling } from '../../browser/devtools/emulation.js';
import { ProtocolFailure } from '../../cdp/session.js';
import { Failure } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import type { OpContext } from '../op-context.js';
import type { OpOf } from '../schema.js';

const apple = (model: string): string =>
  `Mozilla/5.0 (${model} OS 18_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1`;
const IPHONE = apple('iPhone; CPU iPhone');
const IPAD = apple('iPad; CPU');
const ANDROID =
  'Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36';

/** Names, then width, height, pixel density and user agent. */
const DEVICES: [names: string[], width: number, height: number, scale: number, userAgent?: string][] = [
  [['iPhone SE'], 375, 667, 2, IPHONE],
  [
    ['iPhone 14', 'iPhone 13', 'iPhone 12', 'iPhone 12 Pro', 'iPhone 13 Pro', 'iPhone', 'mobile', 'phone'],
    390,
    844,
    3,
    IPHONE,
  ],
  [['iPhone 15', 'iPhone 16', 'iPhone 14 Pro', 'iPhone 15 Pro'], 393, 852, 3, IPHONE],
  [['iPhone 15 Pro Max', 'iPhone 14 Pro Max'], 430, 932, 3, IPHONE],
  [['Pixel 7', 'Pixel 8', 'Pixel', 'Android'], 412, 915, 2.625, ANDROID],
  [['Galaxy S24', 'Galaxy S23', 'Galaxy'], 360, 780, 3, ANDROID],
  [['iPad Mini'], 768, 1024, 2, IPAD],
  [['iPad', 'iPad Air', 'tablet'], 820, 1180, 2, IPAD],
  [['iPad Pro'], 1024, 1366, 2, IPAD],
  [['laptop'], 1366, 768, 1],
  [['desktop'], 1920, 1080, 1],
];

export const DEVICE_NAMES: readonly string[] = DEVICES.flatMap(([names]) => names);

/** The presets of Chrome's own DevTools, which once called slow 4G "fast 3G". */
const NETWORKS: [names: string[], Throttling][] = [
  [['offline'], { offline: true, latencyMs: 0, down: 0, up: 0 }],
  [['3G', 'slow 3G'], { latencyMs: 2000, down: 400, up: 400 }],
  [['slow 4G', 'fast 3G'], { latencyMs: 562, down: 1440, up: 675 }],
  [['fast 4G', '4G'], { latencyMs: 165, down: 8100, up: 1350 }],
];

const NOTHING: Required<Record<keyof EmulationSettings, undefined>> = {
  screen: undefined,
  userAgent: undefined,
  colorScheme: undefined,
  locale: undefined,
  timezone: undefined,
  position: undefined,
  network: undefined,
  cpuSlowdown: undefined,
};

function keyOf(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}

export function isDevice(given: string): boolean {
  return DEVICES.some(([names]) => names.some((name) => keyOf(name) === keyOf(given)));
}

export function isNetwork(given: string): boolean {
  return NETWORKS.some(([names]) => names.some((name) => keyOf(name) === keyOf(given)));
}

function lookUp<Entry extends [string[], ...unknown[]]>(table: Entry[], what: string, given: string): Entry {
  const entry = table.find(([names]) => names.some((name) => keyOf(name) === keyOf(given)));
  if (entry) return entry;
  throw new Failure(
    'invalid_request',
    `there is no ${what} ${quote(given)}`,
    `Use one of: ${table.map(([[name]]) => name).join(', ')}, or none`,
  );
}

function malformed(what: string, given: string, example: string): Failure {
  return new Failure('invalid_request', `${quote(given)} is not a ${what}`, `Write it like ${example}`);
}

function readViewport(given: string): Pick<Screen, 'width' | 'height'> {
  const [width = 0, height = 0] = /^\s*(\d+)\s*[x×,]\s*(\d+)\s*$/i.exec(given)?.slice(1).map(Number) ?? [];
  if ([width, height].every((side) => side >= 50 && side <= 10_000)) return { width, height };
  throw malformed('viewport of 50 to 10,000 pixels a side', given, '390x844');
}

function readPosition(given: string): EmulationSettings['position'] {
  const [latitude = 999, longitude = 999] =
    /^\s*(-?[\d.]+)\s*[,x ]\s*(-?[\d.]+)\s*$/.exec(given)?.slice(1).map(Number) ?? [];
  if (Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180) return { latitude, longitude };
  throw malformed('latitude and longitude', given, '48.86,2.35');
}

function readLocale(given: string): string {
  try {
    return new Intl.Locale(given.trim().replaceAll('_', '-')).toString();
  } catch {
    throw malformed('locale', given, 'de-CH');
  }
}

function readTimezone(given: string): string {
  try {
    new Intl.DateTimeFormat('en', { timeZone: given.trim() }).format();
    return given.trim();
  } catch {
    throw malformed('time zone', given, 'Europe/Zurich');
  }
}

/** Everything is read before anything changes, so one bad field leaves the tab as it was. */
export function changesOf(op: OpOf<'emulate'>, current: EmulationSettings): EmulationSettings {
  const changes: EmulationSettings = op.reset ? { ...NOTHING } : {};
  const set = <Aspect extends keyof EmulationSettings>(
    aspect: Aspect,
    given: string | undefined,
    read: (text: string) => EmulationSettings[Aspect],
  ): void => {
    if (given !== undefined)
      changes[aspect] = /^(?:none|off|online|no throttling|)$/i.test(given.trim()) ? undefined : read(given);
  };
  set('userAgent', op.device, (name) => lookUp(DEVICES, 'device', name)[4]);
  set('screen', op.device, (name) => {
    const [, width, height, scale, userAgent] = lookUp(DEVICES, 'device', name);
    return { width, height, scale, isMobile: userAgent !== undefined };
  });
  const screen = 'screen' in changes ? changes.screen : current.screen;
  set('screen', op.viewport, (size) => ({ ...screen, ...readViewport(size) }));
  set('colorScheme', op.color_scheme, (scheme) => (scheme === 'dark' ? 'dark' : 'light'));
  set('locale', op.locale, readLocale);
  set('timezone', op.timezone, readTimezone);
  set('position', op.geolocation, readPosition);
  set('network', op.network, (name) => lookUp(NETWORKS, 'network', name)[1]);
  if (op.cpu !== undefined) changes.cpuSlowdown = op.cpu > 1 ? op.cpu : undefined;
  return changes;
}

function describe({
  screen,
  colorScheme,
  locale,
  timezone,
  position,
  network,
  cpuSlowdown,
}: EmulationSettings): string {
  const parts = [
    screen && `${screen.width}x${screen.height}${screen.isMobile ? ' mobile' : ''}`,
    colorScheme,
    locale,
    timezone,
    position && `at ${position.latitude},${position.longitude}`,
    network && NETWORKS.find(([, preset]) => preset === network)?.[0][0],
    cpuSlowdown && `CPU ${cpuSlowdown}x slower`,
  ];
  return parts.filter(Boolean).join(', ') || 'nothing is emulated';
}

export async function emulate(ctx: OpContext, op: OpOf<'emulate'>): Promise<void> {
  const { session, deadline } = ctx;
  const changes = changesOf(op, session.current?.devtools.emulation.settings ?? {});
  if (!(await ctx.begin())) return;
  // A page often reads these only as it loads, so they can be set before the first one.
  if (!session.current && (session.isFork || !session.tabsIn(session.context).length)) await session.openTab(deadline);
  const { tab } = ctx;
  const { emulation } = tab.devtools;
  await (await tab.document(deadline)).call(deadline, 'beginInput');
  await ctx
    .send(() => tab.interruptible(emulation.change(changes, deadline)))
    .catch((error) => {
      throw error instanceof ProtocolFailure
        ? new Failure('not_applied', error.reason, 'Another tab of this site may hold that setting; reset it there')
        : error;
    });
  emulation.allowPosition(tab.frames.main.url);
  // Resize events and media queries reach the page with its next frame.
  await tab.withDocument(deadline, (document) => document.call(deadline, 'nextFrame'));
  await ctx.settle();
  ctx.outcome.detail = describe(emulation.settings);
}
