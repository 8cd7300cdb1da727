import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { wrapPropertyReads } from './unshadowing.mjs';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

async function bundle(options) {
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    bundle: true,
    minify: true,
    write: false,
    format: 'iife',
    target: 'chrome120',
    ...options,
  });
  return outputFiles[0].text;
}

/** A script for the isolated world. */
async function observerScript(entry) {
  const plain = await bundle({ entryPoints: [entry], minify: false, format: 'esm' });
  const contents = `import { UNSHADOWED } from './src/observer/page/dom/unshadowed.ts';
    ${wrapPropertyReads(plain, 'UNSHADOWED')}`;
  return bundle({ stdin: { contents, resolveDir: ROOT } });
}

/** The values that `src/core/build-constants.d.ts` declares, as esbuild's `define` takes them. */
export async function buildConstants() {
  const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
  const [observer, article, lists, picture, hook] = await Promise.all([
    observerScript('src/observer/page/main.ts'),
    observerScript('src/observer/page/article/main.ts'),
    observerScript('src/observer/page/lists/main.ts'),
    observerScript('src/observer/page/picture/main.ts'),
    bundle({ entryPoints: ['src/observer/hook/main.ts'] }),
  ]);
  return {
    PACKAGE_VERSION: JSON.stringify(version),
    OBSERVER_SCRIPT: JSON.stringify(observer),
    ARTICLE_SCRIPT: JSON.stringify(article),
    LIST_READER_SCRIPT: JSON.stringify(lists),
    PICTURE_SCRIPT: JSON.stringify(picture),
    PAGE_HOOK_SCRIPT: JSON.stringify(hook),
  };
}
