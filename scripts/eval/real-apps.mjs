// The real apps of `npm run apps`, as sites for the eval.
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { install } from '../apps/install.mjs';
import { startApp } from '../apps/instance.mjs';
import { play } from '../apps/play.mjs';

/** The goals of every file in goals/. */
export async function loadAppGoals() {
  const files = readdirSync(new URL('goals', import.meta.url)).filter((file) => file.endsWith('.mjs'));
  const goalsOf = async (file) =>
    (await import(`./goals/${file}`)).goals.map((goal) => ({ site: basename(file, '.mjs'), ...goal }));
  return (await Promise.all(files.sort().map(goalsOf))).flat();
}

/** Starts the app on a fresh store, and signs the product's browser in with the written steps of the app's suite. */
export async function startRealApp(name, product) {
  const definition = await import(`../apps/suite/${name}.mjs`);
  await install(name, definition);
  const app = await startApp(name, definition);
  try {
    const signIn = definition.tasks.find((task) => task.name === 'sign in');
    const { why } = signIn ? await play(product, app, signIn) : {};
    if (why) throw new Error(`could not sign in to ${name}: ${why}`);
  } catch (error) {
    await app.stop();
    throw error;
  }
  return { ...app, close: app.stop };
}
