import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import type { App } from '../app/app.js';
import { DEFAULT_SESSION } from '../app/sessions.js';
import { withApp } from './lifetime.js';

async function untilTabsClose(app: App): Promise<void> {
  const session = app.sessions.all().get(DEFAULT_SESSION)?.session;
  for (let [tab] = session?.tabs ?? []; tab; [tab] = session?.tabs ?? []) {
    const { closed } = tab.cdp;
    await new Promise((resolve) => closed.on(resolve));
  }
}

function login(url: string): Promise<void> {
  return withApp(async (app) => {
    await app.open({ url, headed: true });
    console.log('Sign in in the window, then close it or press Enter here.');
    // The end of input does not count as Enter, so with no terminal the command waits for the window to close.
    const input = createInterface({ input: process.stdin });
    await Promise.race([untilTabsClose(app), new Promise((resolve) => input.once('line', resolve))]);
    input.close();
    process.stdin.destroy();
    console.log(`Done. ${app.browsers.isAttached ? 'The attached browser' : 'The profile'} keeps the login.`);
  });
}

export function registerLogin(program: Command): void {
  program
    .command('login')
    .description('open a window on the agent’s profile, for you to sign in')
    .argument('<url>')
    .addHelpText('after', '\nExample:\n  jev-cdp-mcp login github.com/login')
    .action(login);
}
