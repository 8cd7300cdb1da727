// qBittorrent's web interface, with eight made-up torrents that have no tracker and no way to find a peer.
import { createHash, pbkdf2Sync, randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { download, downloaded, PASSWORD, signIn, task } from '../task.mjs';

export const round = 4;
export const needs = { debian: ['qbittorrent-nox'] };

const NAMES = [
  'atlas-maps',
  'backup-2025',
  'backup-2026',
  'field-recordings',
  'lecture-1',
  'lecture-10',
  'lecture-2',
  'weather-data',
];

/** A private torrent of one piece. */
function torrent(name, kibibytes) {
  const head = `d4:infod6:lengthi${kibibytes * 1024}e4:name${name.length}:${name}12:piece lengthi262144e6:pieces20:`;
  return Buffer.concat([Buffer.from(head), createHash('sha1').update(name).digest(), Buffer.from('7:privatei1eee')]);
}

const api = ({ url, file }, path, body) =>
  fetch(`${url}/api/v2/${path}`, { method: body ? 'POST' : 'GET', body, headers: { cookie: file('cookie') } });
const ask = async (app, path) => (await api(app, path)).json();

export async function start(app) {
  const salt = randomBytes(16);
  const hash = [salt, pbkdf2Sync(PASSWORD, salt, 100_000, 64, 'sha512')].map((part) => part.toString('base64'));
  app.put(
    'qBittorrent/config/qBittorrent.conf',
    String.raw`[LegalNotice]
Accepted=true
[BitTorrent]
Session\DHTEnabled=false
Session\PeXEnabled=false
Session\LSDEnabled=false
Session\Interface=lo
Session\InterfaceAddress=127.0.0.1
Session\Port=${await app.freePort()}
Session\DefaultSavePath=${join(app.store, 'downloads')}
[Network]
PortForwardingEnabled=false
[Preferences]
General\Locale=en
Connection\ResolvePeerCountries=false
WebUI\Address=127.0.0.1
WebUI\Port=${app.port}
WebUI\UseUPnP=false
WebUI\Username=boss
WebUI\Password_PBKDF2="@ByteArray(${hash.join(':')})"
`,
  );
  async function seed() {
    const login = await api(app, 'auth/login', new URLSearchParams({ username: 'boss', password: PASSWORD }));
    app.put('cookie', login.headers.get('set-cookie').split(';')[0]);
    for (const category of ['Archive', 'Courses'])
      await api(app, 'torrents/createCategory', new URLSearchParams({ category }));
    const form = new FormData();
    form.set('paused', 'true');
    for (const [index, name] of NAMES.entries())
      form.append('torrents', new Blob([torrent(name, 11 + index)]), `${name}.torrent`);
    await api(app, 'torrents/add', form);
    await app.until(async () => (await ask(app, 'torrents/info')).length === NAMES.length);
  }
  return { command: ['qbittorrent-nox', `--profile=${app.store}`], seed };
}

/** Holds when the torrents that `fit` have just these names. */
const only =
  (fit, ...names) =>
  async (app) =>
    isDeepStrictEqual(
      (await ask(app, 'torrents/info'))
        .filter(fit)
        .map(({ name }) => name)
        .sort(),
      names,
    );
const preferences = (wanted) => async (app) => {
  const all = await ask(app, 'app/preferences');
  return Object.entries(wanted).every(([key, value]) => all[key] === value);
};
const sizeOf = (name) => (11 + NAMES.indexOf(name)) * 1024;
const ROWS = NAMES.map((name) => `${name}\\W.{0,20}\\b${sizeOf(name) / 1024}\\.0.KiB`);
const gone = (text) => [{ type: 'text_absent', text }];

export const tasks = [
  // The first login in the log is our own.
  signIn(
    '/',
    ['set Username to boss', 'set Password to {{password}}', 'click Login'],
    'atlas-maps',
    async (app) => (await ask(app, 'log/main')).filter(({ message }) => message.includes('login success')).length > 1,
  ),
  task(
    'sort and read the list',
    '/',
    ['sort by Size', 'read the table'],
    'weather-data',
    (_app, reply) => [ROWS, ROWS.toReversed()].some((order) => RegExp(order.join('[\\s\\S]*')).test(reply)),
    { reads: true },
  ),
  task(
    'add a torrent file',
    '/',
    [
      'click File > Add Torrent File',
      'upload census.torrent to the file field',
      'set Rename torrent to Census 2020',
      'untick Start torrent',
      'click Upload Torrents',
    ],
    [{ type: 'text_contains', text: 'Census 2020' }, ...gone('Upload local torrent')],
    only(({ size, state }) => size === 40 * 1024 && state === 'pausedDL', 'Census 2020'),
    { files: { 'census.torrent': torrent('census', 40) } },
  ),
  task(
    'rename a torrent',
    '/',
    ['right-click field-recordings', 'click Rename', 'set New name to Bird songs', 'click Save'],
    [{ type: 'text_contains', text: 'Bird songs' }, ...gone('New name')],
    only(({ size }) => size === sizeOf('field-recordings'), 'Bird songs'),
  ),
  task(
    'filter and set a category in bulk',
    '/',
    [
      'type lecture into Filter torrent list',
      'click lecture-1',
      'press Ctrl+A',
      'right-click lecture-1',
      'click Category > Courses',
    ],
    'Courses (3)',
    only(({ category }) => category === 'Courses', 'lecture-1', 'lecture-10', 'lecture-2'),
  ),
  task(
    'tag a torrent',
    '/',
    ['right-click backup-2026', 'click Tags > Add', 'set Comma-separated tags to offsite', 'click Add'],
    'offsite (1)',
    only(({ tags }) => tags === 'offsite', 'backup-2026'),
  ),
  task(
    'resume a torrent',
    '/',
    ['click weather-data', 'click Resume in the toolbar'],
    'Resumed (1)',
    only(({ size, state }) => size <= sizeOf('weather-data') && state !== 'pausedDL', 'weather-data'),
  ),
  task(
    'export a torrent',
    '/',
    ['right-click atlas-maps', 'click Export .torrent'],
    downloaded('*.torrent'),
    download(/4:name10:atlas-maps/),
  ),
  task(
    'remove a torrent',
    '/',
    ['right-click backup-2025', 'click Remove', 'click Remove in the dialog'],
    gone('backup-2025'),
    only(({ name }) => name.startsWith('backup'), 'backup-2026'),
    { consents: true },
  ),
  task(
    'change the options',
    '/',
    [
      'click Tools > Options',
      'tick Pre-allocate disk space for all files',
      'click the Speed tab',
      'set Upload in Global Rate Limits to 500',
      'set Download in Alternative Rate Limits to 200',
      'click Save',
    ],
    gone('Global Rate Limits'),
    preferences({
      preallocate_all: true,
      up_limit: 500 * 1024,
      dl_limit: 0,
      alt_up_limit: 10 * 1024,
      alt_dl_limit: 200 * 1024,
    }),
  ),
];
