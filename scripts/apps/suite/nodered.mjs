// Node-RED, with one flow of three nodes.
import { join } from 'node:path';
import { download, downloaded, task } from '../task.mjs';

export const round = 0;
export const needs = { npm: ['node-red@4.1'] };

export function start({ dir, port, store, put }) {
  put(
    'settings.js',
    `module.exports = ${JSON.stringify({
      uiHost: '127.0.0.1',
      uiPort: port,
      flowFile: 'flows.json',
      credentialSecret: false,
      telemetry: { enabled: false, updateNotification: false },
      externalModules: { palette: { allowInstall: false } },
      editorTheme: { tours: false, palette: { catalogues: [] } },
    })}`,
  );
  put(
    'flows.json',
    JSON.stringify([
      { id: 'f1', type: 'tab', label: 'Flow 1' },
      {
        id: 'n1',
        z: 'f1',
        type: 'inject',
        name: 'Ticker',
        props: [{ p: 'payload' }],
        payload: 'ping',
        payloadType: 'str',
        repeat: '',
        crontab: '',
        x: 140,
        y: 80,
        wires: [['n2']],
      },
      {
        id: 'n2',
        z: 'f1',
        type: 'function',
        name: 'Shaper',
        func: 'return msg;',
        outputs: 1,
        x: 320,
        y: 80,
        wires: [['n3']],
      },
      { id: 'n3', z: 'f1', type: 'debug', name: 'Logger', active: true, tosidebar: true, x: 500, y: 80, wires: [] },
    ]),
  );
  return { command: [process.execPath, join(dir, 'node_modules/node-red/red.js'), '-u', store] };
}

const node = (app, fits) => JSON.parse(app.file('flows.json')).find(fits);
const DEPLOY = ['click Done', 'click Deploy'];
const SCRIPT = 'if (msg.payload) {\n    msg.topic = "seen";\n}\nreturn msg;';

export const tasks = [
  task(
    'edit a node and deploy',
    '/',
    ['double-click Ticker', 'set Repeat to interval', 'set every to 30', ...DEPLOY],
    'Successfully deployed',
    (app) => node(app, (n) => n.repeat === '30'),
  ),
  task(
    'rewrite a function',
    '/',
    ['double-click Shaper', 'type {{code}} into the editor', ...DEPLOY],
    'Successfully deployed',
    (app) => node(app, (n) => n.func === SCRIPT),
    { values: { code: SCRIPT } },
  ),
  task(
    'drop a node on the canvas',
    '/',
    ['drag comment to the workspace', 'click Deploy'],
    'Successfully deployed',
    (app) => node(app, (n) => n.type === 'comment'),
  ),
  task(
    'export all flows',
    '/',
    ['click the menu button', 'click Export', 'click all flows', 'click Download'],
    downloaded('flows*.json'),
    download(/"Shaper"/),
  ),
  task(
    'rename the flow',
    '/',
    ['double-click the Flow 1 tab', 'set Name to Sensors', ...DEPLOY],
    'Successfully deployed',
    (app) => node(app, (n) => n.label === 'Sensors'),
  ),
];
