// Holds the import order of src/, and proves that the portable folders bundle for a browser.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from './lib/bundling.mjs';

/** A folder imports only from its own line and the lines after it. */
const LAYERS = [
  ['cli', 'mcp', 'extension', 'index.ts'],
  ['app'],
  ['report'],
  ['policy'],
  ['macros'],
  ['runner'],
  ['ops', 'assertions'],
  ['browser'],
  ['safety'],
  ['observer'],
  ['cdp'],
  ['core'],
];
const NODE_TRANSPORT = 'cdp/ws-transport.ts';

const folderOf = (file) => file.split('/')[0];
const layerOf = (file) => LAYERS.findIndex((folders) => folders.includes(folderOf(file).replace(/\.js$/, '.ts')));
const files = readdirSync(join(ROOT, 'src'), { recursive: true })
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => file.endsWith('.ts') && !file.endsWith('.d.ts'));
const isPortable = (file) => file !== NODE_TRANSPORT && layerOf(file) >= layerOf('report');

function faultOf(file, specifier) {
  if (specifier.startsWith('@modelcontextprotocol/') && folderOf(file) !== 'mcp') return 'only mcp imports the SDK';
  if (specifier.startsWith('node:') && isPortable(file)) return 'this folder runs without Node';
  if (!specifier.startsWith('.')) return undefined;
  const imported = posix.join(posix.dirname(file), specifier);
  return layerOf(imported) < layerOf(file) ? `${folderOf(imported)} lies above ${folderOf(file)}` : undefined;
}

const faults = files.flatMap((file) => {
  if (layerOf(file) < 0) return [`src/${file}: its folder has no place in the import order`];
  const imports = readFileSync(join(ROOT, 'src', file), 'utf8').matchAll(/\b(?:from|import)\s*\(?'([^']+)'/g);
  return [...imports].flatMap(([, specifier]) => {
    const fault = faultOf(file, specifier);
    return fault ? [`src/${file} imports ${specifier}: ${fault}`] : [];
  });
});
if (faults.length) {
  console.error(faults.join('\n'));
  process.exit(1);
}

const portable = files.filter(isPortable).map((file) => `src/${file}`);
await build({
  absWorkingDir: ROOT,
  stdin: { contents: portable.map((file) => `import './${file}';`).join('\n'), resolveDir: ROOT },
  bundle: true,
  write: false,
  platform: 'browser',
  logLevel: 'error',
});
console.log(`boundaries hold in ${files.length} files; ${portable.length} bundle for a browser`);
