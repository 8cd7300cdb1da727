import { constants } from 'node:os';
import { App } from '../app/app.js';
import { type Environment, loadSettings } from '../app/settings/settings.js';
import { nameCommandsInHints } from '../core/hints.js';

export const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Returns a function that shuts the app down once and then exits. A signal does the same. */
export function exitWith(app: App | undefined): (status: number) => void {
  let isExiting = false;
  const exit = (status: number): void => {
    if (isExiting) return;
    isExiting = true;
    Promise.resolve(app?.shutdown()).finally(() => process.exit(status));
  };
  for (const signal of SIGNALS) process.on(signal, () => exit(128 + constants.signals[signal]));
  return exit;
}

/** Runs one command's work on a new `App`, and shuts the app down however the work ends. */
export async function withApp<T>(work: (app: App) => Promise<T>, env: Environment = process.env): Promise<T> {
  nameCommandsInHints();
  const app = new App(loadSettings(env));
  exitWith(app);
  try {
    return await work(app);
  } finally {
    await app.shutdown();
  }
}
