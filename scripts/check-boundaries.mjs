// Checks the import order of src/, that no files import each other in a cycle, and that the portable folders bundle
// for a browser. Imports of types count too.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from './lib/bundling.mjs';

/** A folder imports only from itself and from those after it. */
const LAYERS = [
  'index.ts',
  'cli',
  'mcp',
  'app',
  'extension',
  'report',
  'policy',
  'macros',
  'runner',
  'rows',
  'driver',
  'assertions',
  'ops',
  'browser',
  'safety',
  'observer',
  'cdp',
  'core',
];
const NODE_TRANSPORT = 'cdp/ws-transport.ts';
const HOOK = 'observer/hook/';

const folderOf = (file) => file.split('/')[0];
const layerOf = (file) => LAYERS.indexOf(folderOf(file));
const isPortable = (file) => file !== NODE_TRANSPORT && layerOf(file) >= layerOf('extension');
const files = readdirSync(join(ROOT, 'src'), { recursive: true })
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => file.endsWith('.ts') && !file.endsWith('.d.ts'));

/** What a file imports: a path under src/, or a package's name as it is written. */
function importsOf(file) {
  const found = readFileSync(join(ROOT, 'src', file), 'utf8').matchAll(/\b(?:from|import)\s*\(?'([^']+)'/g);
  return [...found].map(([, specifier]) =>
    specifier.startsWith('.') ? posix.join(posix.dirname(file), specifier).replace(/\.js$/, '.ts') : specifier,
  );
}

const imports = new Map(files.map((file) => [file, importsOf(file)]));

function faultOf(file, imported) {
  if (imported.startsWith('@modelcontextprotocol/') && folderOf(file) !== 'mcp') return 'only mcp imports the SDK';
  if (imported.startsWith('node:') && isPortable(file)) return 'this folder runs without Node';
  if (file.startsWith(HOOK) && !imported.startsWith(HOOK)) return 'the hook is untrusted, and shares no code';
  if (!imports.has(imported)) return undefined;
  return layerOf(imported) < layerOf(file) ? `${folderOf(imported)} lies above ${folderOf(file)}` : undefined;
}

function orderFaults(file) {
  if (layerOf(file) < 0) return [`src/${file}: its folder has no place in the import order`];
  return imports.get(file).flatMap((imported) => {
    const fault = faultOf(file, imported);
    return fault ? [`src/${file} imports ${imported}: ${fault}`] : [];
  });
}

const visited = new Set();

/** A depth-first search, in which `path` is the chain of imports that led to `file`. */
function cyclesFrom(file, path = []) {
  if (path.includes(file)) return [`import cycle: ${[...path.slice(path.indexOf(file)), file].join(' → ')}`];
  if (visited.has(file) || !imports.has(file)) return [];
  visited.add(file);
  return imports.get(file).flatMap((imported) => cyclesFrom(imported, [...path, file]));
}

const faults = files.flatMap((file) => [...orderFaults(file), ...cyclesFrom(file)]);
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
console.log(`boundaries hold in ${files.length} files, with no cycle; ${portable.length} bundle for a browser`);
