// Parsing the bundle is a third of the server's start, so the build keeps V8's bytecode for it, and the command
// starts from that. The cache fits one Node binary only, so package.json keeps it out of the tarball.
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';

// `commandSource` embeds the source text of `cacheOf` and `load`.

/** V8 accepts the cache of another build of the same Node, and then crashes, so the name ties it to one binary. */
function cacheOf(file) {
  const { size, mtimeMs } = statSync(process.execPath);
  return `${file}.${process.version}-${size}-${Math.floor(mtimeMs)}.cache`;
}

function load(file, cachedData) {
  const source = `(function (module, require, __filename, __dirname) {${readFileSync(file, 'latin1')}\n})`;
  const script = new Script(source, { filename: file, cachedData });
  const module = { exports: {} };
  script.runInThisContext()(module, createRequire(file), file, dirname(file));
  return { script, exports: module.exports };
}

/**
 * V8 keeps the source, at two bytes a character if any is not ASCII. esbuild leaves such characters in patterns and
 * in `String.raw` text. All of that text is for patterns, where the escape means the same.
 */
function inAscii(code) {
  return code.replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Runs the bundle first, so that the cache holds the functions that loading calls. Returns the bundle's exports. */
export function writeCodeCache(file) {
  const folder = dirname(file);
  for (const name of readdirSync(folder)) if (name.endsWith('.cache')) rmSync(join(folder, name));
  writeFileSync(file, inAscii(readFileSync(file, 'utf8')));
  const { script, exports } = load(file);
  writeFileSync(cacheOf(file), script.createCachedData());
  return exports;
}

const MODULE_HEAD = `import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const __dirname = import.meta.dirname;`;

/**
 * The command, as a module or as a script. The script is the package's `bin`, since Node starts one about 10 ms
 * sooner, and a command on a live session takes little longer than that start.
 */
export const commandSource = (format) => `#!/usr/bin/env node
${format === 'esm' ? MODULE_HEAD : "const { createRequire } = require('node:module');"}
// Importing node:fs would load its streams and promises too.
const { existsSync, readFileSync, statSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { Script } = require('node:vm');

${cacheOf}

${load}

async function main(args) {
  const mayBeLive = ['open', 'act', 'assert', 'tabs', 'close', 'run', 'observe'].includes(args[0]);
  if (mayBeLive && (await require('./live-client.cjs').runInHolder(args))) return;
  const program = join(__dirname, 'program.cjs');
  const cache = cacheOf(program);
  await load(program, existsSync(cache) ? readFileSync(cache) : undefined).exports.runCommandLine(process.argv);
}

${format === 'esm' ? 'await ' : ''}main(process.argv.slice(2));
`;
