import type { CdpSession } from '../../cdp/session.js';
import type { Deadline } from '../../core/deadline.js';
import type { RequestGuard } from '../network/request-guard.js';

/** The request guard has to hear of throttling, which replaces its rules for sockets. */
export type ThrottlingGuard = Pick<RequestGuard, 'keepThrottled'>;

export interface Screen {
  width: number;
  height: number;
  scale?: number;
  isMobile?: boolean;
}

export interface Throttling {
  offline?: boolean;
  latencyMs: number;
  /** Kilobits a second. */
  down: number;
  up: number;
}

/** What a tab emulates. A setting that is absent is the browser's own. */
export interface EmulationSettings {
  screen?: Screen;
  userAgent?: string;
  colorScheme?: 'light' | 'dark';
  locale?: string;
  timezone?: string;
  position?: { latitude: number; longitude: number };
  network?: Throttling;
  cpuSlowdown?: number;
}

type Aspect = keyof EmulationSettings;

/** Applies the same emulation to a tab and its frames in other processes. Nothing is sent until a setting is made. */
export class Emulation {
  settings: EmulationSettings = {};
  readonly #sessions = new Set<CdpSession>();
  readonly #grantedOrigins = new Set<string>();
  /** The origins whose permission the caller has set since giving the position. */
  readonly #answeredOrigins = new Set<string>();

  constructor(
    private readonly main: CdpSession,
    private readonly root: CdpSession,
    private readonly browserContextId: string | undefined,
    private readonly guard: ThrottlingGuard,
  ) {
    main.on('Network.requestWillBeSent', ({ type, request }) => type === 'Document' && this.allowPosition(request.url));
    main.closed.on(() => this.#withdrawPosition());
  }

  watch(cdp: CdpSession, deadline: Deadline): void {
    this.#sessions.add(cdp);
    cdp.closed.on(() => this.#sessions.delete(cdp));
    for (const aspect of Object.keys(this.settings) as Aspect[])
      this.#apply(cdp, aspect, this.settings, deadline).catch(() => {});
  }

  /** Changes each setting that `changes` names, even as undefined. A setting that the browser rejects stays as it was. */
  async change(changes: EmulationSettings, deadline: Deadline): Promise<void> {
    for (const aspect of Object.keys(changes) as Aspect[]) {
      const next = { ...this.settings, [aspect]: changes[aspect] };
      await this.#apply(this.main, aspect, next, deadline);
      this.settings = next;
      // Frames that share a process with the page already have the setting, and some say so with an error.
      await Promise.allSettled(
        [...this.#sessions].filter((cdp) => cdp !== this.main).map((cdp) => this.#apply(cdp, aspect, next, deadline)),
      );
    }
    if ('position' in changes) this.#answeredOrigins.clear();
    if (!this.settings.position) this.#withdrawPosition();
  }

  /** The permission holds for every tab of the origin, so it is given only to origins that this tab visits. */
  allowPosition(url: string): void {
    if (!this.settings.position || !url.startsWith('http')) return;
    const { origin } = new URL(url);
    if (this.#answeredOrigins.has(origin)) return;
    this.#grantedOrigins.add(origin);
    this.#setPermission(origin, 'granted');
  }

  /** The caller has set the origin's permission, which is then neither granted again nor withdrawn. */
  leavePermission(origin: string): void {
    this.#grantedOrigins.delete(origin);
    this.#answeredOrigins.add(origin);
  }

  #withdrawPosition(): void {
    for (const origin of this.#grantedOrigins) this.#setPermission(origin, 'prompt');
    this.#grantedOrigins.clear();
  }

  #setPermission(origin: string, setting: 'granted' | 'prompt'): void {
    this.root.post('Browser.setPermission', {
      permission: { name: 'geolocation' },
      setting,
      origin,
      browserContextId: this.browserContextId,
    });
  }

  async #apply(cdp: CdpSession, aspect: Aspect, settings: EmulationSettings, deadline: Deadline): Promise<unknown> {
    const { screen, userAgent, colorScheme, locale, timezone, position, network, cpuSlowdown } = settings;
    const sendAgent = async (): Promise<unknown> => {
      // The languages ride on the user agent's override, and an empty override lifts both.
      const agent =
        userAgent ?? (locale ? (await this.root.send('Browser.getVersion', undefined, deadline)).userAgent : '');
      return cdp.send('Emulation.setUserAgentOverride', { userAgent: agent, acceptLanguage: locale }, deadline);
    };
    switch (aspect) {
      case 'screen': {
        if (cdp !== this.main) return undefined;
        await cdp.send(
          'Emulation.setTouchEmulationEnabled',
          { enabled: screen?.isMobile ?? false, maxTouchPoints: 5 },
          deadline,
        );
        if (!screen) return cdp.send('Emulation.clearDeviceMetricsOverride', undefined, deadline);
        const { width, height, scale = 0, isMobile = false } = screen;
        return cdp.send(
          'Emulation.setDeviceMetricsOverride',
          { width, height, deviceScaleFactor: scale, mobile: isMobile },
          deadline,
        );
      }
      case 'userAgent':
        return sendAgent();
      case 'colorScheme':
        return cdp.send(
          'Emulation.setEmulatedMedia',
          { features: [{ name: 'prefers-color-scheme', value: colorScheme ?? '' }] },
          deadline,
        );
      case 'locale':
        await sendAgent();
        return cdp.send('Emulation.setLocaleOverride', { locale }, deadline);
      case 'timezone':
        return cdp.send('Emulation.setTimezoneOverride', { timezoneId: timezone ?? '' }, deadline);
      case 'position':
        return position
          ? cdp.send('Emulation.setGeolocationOverride', { ...position, accuracy: 10 }, deadline)
          : cdp.send('Emulation.clearGeolocationOverride', undefined, deadline);
      case 'network': {
        const [downloadThroughput, uploadThroughput] = network ? [network.down * 125, network.up * 125] : [-1, -1];
        const conditions = {
          offline: network?.offline ?? false,
          latency: network?.latencyMs ?? 0,
          downloadThroughput,
          uploadThroughput,
        };
        const emulating = cdp.send('Network.emulateNetworkConditions', conditions, deadline);
        this.guard.keepThrottled(cdp, conditions);
        return emulating;
      }
      case 'cpuSlowdown':
        return cdp.send('Emulation.setCPUThrottlingRate', { rate: cpuSlowdown ?? 1 }, deadline);
    }
  }
}
