import { plural, quote } from '../core/text.js';
import type { TabInfo } from '../observer/observation.js';
import { renderUrl } from './notices.js';
import { fitLines } from './reply.js';

export interface SessionList {
  action: 'list' | 'connect';
  /** Which browser is in use, in words. */
  browser: string;
  sessions: { name: string; isolated: boolean; tabs: TabInfo[] }[];
  /** The attached browser's own tabs. */
  adoptable: Pick<TabInfo, 'id' | 'url' | 'title'>[];
}

export interface Discovery {
  action: 'discover';
  ports: number[];
  browsers: { url: string; product: string | undefined; profileDir: string | undefined }[];
}

export type SessionsResult = SessionList | Discovery;

export function renderSessions(result: SessionsResult, maxBytes: number): string {
  const lines = result.action === 'discover' ? discoveryLines(result) : listLines(result);
  const shown = fitLines(lines, maxBytes - 40);
  if (shown.length < lines.length) shown.push(`! ${plural(lines.length - shown.length, 'line')} left out`);
  return shown.join('\n');
}

function listLines({ browser, sessions, adoptable }: SessionList): string[] {
  const rows = sessions.map(({ name, isolated, tabs }) => {
    const current = tabs.find((tab) => tab.current);
    const facts = `${plural(tabs.length, 'tab')}${isolated ? ', isolated' : ''}`;
    return `session ${quote(name, 100)}: ${facts}${current ? `, on ${renderUrl(current.url)}` : ''}`;
  });
  return [
    ...(rows.length ? rows : ['no sessions']),
    `browser: ${browser}`,
    ...(adoptable.length ? ['its own tabs, untouched unless browser_open adopts one by target_id:'] : []),
    ...adoptable.map(({ id, url, title }) => `#${id.slice(0, 8)} ${renderUrl(url)} ${quote(title)}`),
  ];
}

function discoveryLines({ ports, browsers }: Discovery): string[] {
  if (!browsers.length) {
    return [
      `no browser found on port ${ports.join(', ')} or in a DevToolsActivePort file`,
      'The user can turn on chrome://inspect/#remote-debugging, or start a browser with --remote-debugging-port=9222',
    ];
  }
  return [
    `${plural(browsers.length, 'browser')} found; to use one, connect with its address as browser_url`,
    ...browsers.map(({ url, product, profileDir }) =>
      [renderUrl(url), product ? quote(product) : '(asks the user first)', profileDir].filter(Boolean).join(' '),
    ),
  ];
}
