// Parsing the bundle is a third of the server's start, so the build keeps V8's bytecode for it, and the command
// starts from that. V8 ignores a cache that another version made, and then parses as usual.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { Script } from 'node:vm';

/** The command embeds this function, since a cache fits only the very text that it was made from. */
function load(file, cachedData) {
  const source = `(function (module, require, __filename, __dirname) {${readFileSync(file, 'latin1')}\n})`;
  const script = new Script(source, { filename: file, cachedData });
  const module = { exports: {} };
  script.runInThisContext()(module, createRequire(file), file, dirname(file));
  return { script, exports: module.exports };
}

/** V8 keeps the source, at two bytes a character if any is not ASCII. esbuild leaves those of patterns as they are. */
function inAscii(code) {
  return code.replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** The bundle is run first, so that the cache has the functions that loading it calls. Gives its exports. */
export function writeCodeCache(file) {
  writeFileSync(file, inAscii(readFileSync(file, 'utf8')));
  const { script, exports } = load(file);
  writeFileSync(`${file}.cache`, script.createCachedData());
  return exports;
}

export const COMMAND_SOURCE = `#!/usr/bin/env node
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';

// Importing node:fs would load its streams and promises too.
const { readFileSync } = createRequire(import.meta.url)('node:fs');

${load}

const program = join(import.meta.dirname, 'program.cjs');
await load(program, readFileSync(program + '.cache')).exports.runCommandLine(process.argv);
`;
