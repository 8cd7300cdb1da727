// The `clipboard` op. It works in a page of its own, so that no site is given a right to the clipboard.
import { ScratchPage } from '../../browser/storage/scratch-page.js';
import { Failure } from '../../core/failure.js';
import { clip, plural } from '../../core/text.js';
import { isPersonsBrowser, requireAccess } from '../access.js';
import type { OpContext } from '../op-context.js';
import { redact } from '../redact.js';
import type { OpOf } from '../schema.js';

/** Only a secure origin has a clipboard. This one belongs to nobody. */
const ORIGIN = 'https://clipboard.invalid';
const LONGEST_SHOWN = 6_000;

interface Held {
  text: string;
  types: string[];
}

/** It is sent to the page as text, so it has to stand alone. */
async function useClipboard(text: string | null): Promise<Held> {
  const { clipboard } = navigator;
  if (text !== null) await clipboard.writeText(text);
  const held = await clipboard.readText();
  const items = held ? [] : await clipboard.read().catch(() => []);
  return { text: held, types: items.flatMap(({ types }) => types).filter((type) => type !== 'text/plain') };
}

async function exchange({ session, deadline }: OpContext, text: string | null): Promise<Held> {
  const browser = await session.startBrowser(deadline);
  const browserContextId = await browser.createContext(deadline);
  try {
    const permissions = ['clipboardReadWrite' as const, 'clipboardSanitizedWrite' as const];
    await browser.connection.root.send('Browser.grantPermissions', { permissions, browserContextId }, deadline);
    return await browser.withHiddenPage(browserContextId, deadline, async (cdp) => {
      await cdp.send('Emulation.setFocusEmulationEnabled', { enabled: true }, deadline);
      return (await ScratchPage.on(cdp, deadline)).run(ORIGIN, useClipboard, text);
    });
  } catch (error) {
    if (!(error instanceof Failure && error.code === 'browser_error')) throw error;
    throw new Failure(
      'browser_error',
      'the browser would not let its clipboard be used',
      'Type or read the text on the page',
    );
  } finally {
    browser.disposeContext(browserContextId);
  }
}

async function write(ctx: OpContext, text: string): Promise<void> {
  if (ctx.host.secrets.hasPlaceholder(text))
    throw new Failure(
      'blocked_by_policy',
      'a secret cannot go on the clipboard, from which any site could get it',
      'Type it into its field',
    );
  if (!(await ctx.begin())) return;
  // Windows ends each line with CRLF.
  const lines = (each: string): string => each.toWellFormed().replace(/\r\n/g, '\n');
  if (lines((await exchange(ctx, text)).text) !== lines(text))
    throw new Failure('not_applied', 'the clipboard holds something else than the text', 'Try again, or type the text');
  ctx.outcome.detail = text ? `set to ${plural(text.length, 'character')}` : 'emptied';
}

async function read(ctx: OpContext): Promise<void> {
  const { session, host, outcome } = ctx;
  if (await isPersonsBrowser(ctx)) await requireAccess(ctx, 'read clipboard', 'read the user’s own clipboard');
  if (!(await ctx.begin())) return;
  const held = await exchange(ctx, null);
  // A password that was typed in one tab may be copied from there, whichever tab is current.
  let text = session.tabs.reduce(
    (masked, { options }) => options.secrets.redact(masked),
    host.secrets.redact(held.text),
  );
  if (session.current) text = await redact(ctx, text);
  if (!text) outcome.detail = held.types.length ? `it holds no text, only ${held.types.join(', ')}` : 'it is empty';
  else outcome.output = [JSON.stringify(clip(text, LONGEST_SHOWN))];
  if (text.length > LONGEST_SHOWN) outcome.detail = `the start of ${plural(text.length, 'character')}`;
}

export function clipboard(ctx: OpContext, { text }: OpOf<'clipboard'>): Promise<void> {
  return text === undefined ? read(ctx) : write(ctx, text);
}
