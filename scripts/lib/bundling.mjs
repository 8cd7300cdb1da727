import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

async function pageScript(entry) {
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    format: 'iife',
    target: 'chrome120',
  });
  return outputFiles[0].text;
}

/** The values that `src/core/build-constants.d.ts` declares, as esbuild's `define` takes them. */
export async function buildConstants() {
  const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
  const [observer, hook] = await Promise.all([
    pageScript('src/observer/page/main.ts'),
    pageScript('src/observer/hook/main.ts'),
  ]);
  return {
    PACKAGE_VERSION: JSON.stringify(version),
    OBSERVER_SCRIPT: JSON.stringify(observer),
    PAGE_HOOK_SCRIPT: JSON.stringify(hook),
  };
}
