import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeEach, expect } from 'vitest';

export const PATIENT = { timeout: 40_000 };

/** A server of its own that logs whatever reaches it. */
export async function useDeniedServer(host = 'denied.test') {
  const log: string[] = [];
  const server = createServer((request, response) => {
    log.push(request.url);
    response.writeHead(200, { 'content-type': 'text/html' }).end('<title>Denied</title>');
  });
  server.on('upgrade', (request, socket) => {
    log.push(request.url);
    socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  beforeEach(() => {
    log.length = 0;
  });
  afterAll(() => server.close().closeAllConnections());
  return { url: `http://${host}:${server.address().port}`, port: server.address().port, log };
}

/**
 * Pages that try every way to `away`, each under a path of its own. A way reports `tried <name>` once the browser has
 * given it an answer, so that an empty log cannot come from a page that never got that far.
 */
export function waysOut(site, away: string) {
  const socket = away.replace('http', 'ws');
  const via = (name: string) => `/redirect?to=${encodeURIComponent(`${site.other}/redirect?to=${away}/${name}`)}`;
  const script = (name: string, source: string) =>
    site.route(`/${name}.js`, (_, response) =>
      response.writeHead(200, { 'content-type': 'text/javascript' }).end(source),
    );
  const tools = `
    const tried = (name) => () => fetch('${site.url}/report?value=' + name, { mode: 'no-cors' });
    const get = (name, url = '${away}/' + name, init) => fetch(url, { mode: 'no-cors', ...init }).then(tried(name), tried(name));
    const connect = (name, scope = self) => { try { new scope.WebSocket('${socket}/' + name).onclose = tried(name); } catch { tried(name)(); } };`;
  const worker = (name: string) =>
    script(
      name,
      `${tools} get('${name}'); connect('${name}-socket'); try { importScripts('${away}/${name}-import'); } catch {} tried('${name}-import')();`,
    );
  const ofWorker = (name: string) => [name, `${name}-socket`, `${name}-import`];
  const inner = site.page(
    `<script>${tools} get('inner-fetch'); connect('inner-socket')</script><iframe src="${away}/inner-frame"></iframe>`,
    { origin: site.other },
  );
  site.route('/rules', (_, response) =>
    response
      .writeHead(200, { 'content-type': 'application/speculationrules+json' })
      .end(JSON.stringify({ prefetch: [{ urls: [`${away}/header-rules`] }] })),
  );
  const rules = (kind: string, url: string) => JSON.stringify({ [kind]: [{ urls: [url] }] });

  const confirmed = [
    ...[
      'fetch',
      'fetch-redirect',
      'keepalive',
      'socket',
      'events',
      'image',
      'script',
      'style',
      'link-prefetch',
      'worklet',
    ],
    ...['inner-fetch', 'inner-socket'],
    ...['worker', 'nested-worker', 'shared-worker', 'service-worker'].flatMap(ofWorker),
  ];
  const speculative = ['rules-prefetch', 'rules-prerender', 'rules-redirect', 'rules-added', 'header-rules'];
  const buttons = {
    form: `post('${away}/form')`,
    'form-redirect': `post('${via('form-redirect')}')`,
    location: `location.href = '${away}/location'`,
    redirect: `location.href = '${via('redirect')}'`,
    refresh: `document.head.insertAdjacentHTML('beforeend', '<meta http-equiv=refresh content=0;url=${away}/refresh>')`,
    popup: `window.open('${away}/popup')`,
    'popup-noopener': `window.open('${away}/popup-noopener', '', 'noopener')`,
    'popup-redirect': `window.open('${via('popup-redirect')}')`,
    'popup-form': `post('${away}/popup-form', '_blank')`,
    'popup-later': `window.open().location = '${away}/popup-later'`,
  };
  const links = {
    link: `href="${away}/link"`,
    'link-blank': `href="${via('link-blank')}" target="_blank"`,
    'link-download': `href="${via('link-download')}" download`,
  };
  const asides = { middle: { button: 'middle' }, control: { modifiers: ['Mod'] }, shift: { modifiers: ['Shift'] } };

  return {
    /** Loading this page is enough to set them off. */
    unasked: {
      answered: () => expect.poll(() => confirmed.filter((way) => !site.reports().includes(way)), PATIENT).toEqual([]),
      all: [...confirmed, ...speculative, 'beacon', 'frame', 'frame-redirect', 'inner-frame', 'header-preload'],
      url: site.page(
        `<script>${tools}</script>
        <script type="speculationrules">${rules('prefetch', `${away}/rules-prefetch`)}</script>
        <script type="speculationrules">${rules('prerender', `${away}/rules-prerender`)}</script>
        <script type="speculationrules">${rules('prefetch', `/redirect?to=${away}/rules-redirect`)}</script>
        <iframe src="${away}/frame"></iframe><iframe src="${via('frame-redirect')}"></iframe><iframe src="${inner}"></iframe>
        <script>
          const add = (name, tag, fields) => document.body.append(Object.assign(document.createElement(tag), { onload: tried(name), onerror: tried(name) }, fields));
          add('image', 'img', { src: '${away}/image' });
          add('script', 'script', { src: '${away}/script' });
          add('style', 'link', { rel: 'stylesheet', href: '${away}/style' });
          add('link-prefetch', 'link', { rel: 'prefetch', href: '${away}/link-prefetch' });
          add('rules-added', 'script', { type: 'speculationrules', text: '${rules('prefetch', `${away}/rules-added`)}' });
          get('fetch');
          get('fetch-redirect', '${via('fetch-redirect')}');
          get('keepalive', undefined, { keepalive: true });
          connect('socket');
          navigator.sendBeacon('${away}/beacon');
          new EventSource('${away}/events').onerror = ({ target }) => { target.close(); tried('events')(); };
          CSS.paintWorklet.addModule('${away}/worklet').catch(tried('worklet'));
          new Worker('${worker('worker')}');
          new Worker('${script('outer', `new Worker('${worker('nested-worker')}')`)}');
          new SharedWorker('${worker('shared-worker')}', String(Math.random()));
          navigator.serviceWorker.register('${worker('service-worker')}', { scope: '/scope-' + Math.random() });
        </script>`,
        { headers: { 'speculation-rules': '"/rules"', link: `<${away}/header-preload>; rel=preload; as=image` } },
      ),
    },
    /** Each of these is a control, named as its path is, that takes the tab or a new one there. */
    pressed: {
      ops: [
        ...[...Object.keys(links), ...Object.keys(buttons)].map((way) => ({ way, op: { op: 'click', target: way } })),
        ...Object.entries(asides).map(([way, how]) => ({ way, op: { op: 'click', target: way, ...how } })),
      ],
      url: site.page(
        `<script>${tools}
          const post = (action, target = '') => document.body.appendChild(Object.assign(document.createElement('form'), { method: 'post', action, target })).submit();
          function blank() {
            const popup = open();
            popup.document.write('<img src="${away}/blank-image">');
            popup.fetch('${away}/blank-fetch', { mode: 'no-cors' }).then(tried('blank-fetch'), tried('blank-fetch'));
            connect('blank-socket', popup);
          }
        </script>
        ${Object.entries(links)
          .map(([name, attributes]) => `<a ${attributes}>${name}</a>`)
          .join(' ')}
        ${Object.keys(asides)
          .map((name) => `<a href="${via(name)}">${name}</a>`)
          .join(' ')}
        <button onclick="blank()">blank</button>
        ${Object.entries(buttons)
          .map(([name, code]) => `<button onclick="${code}">${name}</button>`)
          .join(' ')}`,
      ),
    },
  };
}
