// The `permission` op, which answers for the current origin what the browser would ask a person.
import type { Protocol } from 'devtools-protocol';
import { ProtocolFailure } from '../../cdp/session.js';
import { Failure } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import { isPersonsBrowser, requireAccess } from '../access.js';
import type { OpContext } from '../op-context.js';
import type { OpOf } from '../schema.js';

const OTHER_NAMES = new Map([
  ['clipboard', ['clipboard-read', 'clipboard-write']],
  ['location', ['geolocation']],
  ['notification', ['notifications']],
]);
/** These give a page nothing of the person's. */
const HARMLESS = ['notifications', 'clipboard-write'];
const NEEDS_HTTPS = 'Most permissions need https or localhost, and a Permissions-Policy header can forbid them';
const USUAL_NAMES = 'geolocation, notifications, camera, microphone, clipboard-read, clipboard-write or midi';

function unknownName(name: string): Failure {
  const example = '{"op": "permission", "name": "notifications", "state": "denied"}';
  return new Failure(
    'invalid_request',
    `the browser has no permission ${quote(name)}`,
    `Name ${USUAL_NAMES}, as in ${example}`,
  );
}

/** The state as the page finds it, or nothing for a name that pages cannot ask about. */
async function stateOf({ tab, deadline }: OpContext, name: string): Promise<string | undefined> {
  const { cdp, context } = await tab.document(deadline);
  const call = {
    functionDeclaration: '(name) => navigator.permissions.query({ name }).then(({ state }) => state, () => undefined)',
    arguments: [{ value: name }],
    uniqueContextId: context.uniqueId,
    awaitPromise: true,
  };
  return (await tab.interruptible(cdp.send('Runtime.callFunctionOn', call, deadline))).result.value;
}

async function set(
  ctx: OpContext,
  origin: string,
  name: string,
  setting: Protocol.Browser.PermissionSetting,
): Promise<void> {
  const { session, tab, deadline } = ctx;
  const { root } = (await session.startBrowser(deadline)).connection;
  const request = { permission: { name }, origin, browserContextId: tab.contextId };
  await root.send('Browser.setPermission', { ...request, setting }, deadline).catch((error) => {
    if (!(error instanceof ProtocolFailure)) throw error;
    if (/descriptor|name/i.test(error.reason)) throw unknownName(name);
    throw new Failure('not_applied', `the browser will not set ${quote(name)} for ${origin}`, NEEDS_HTTPS);
  });
  if (name === 'geolocation') tab.devtools.emulation.leavePermission(origin);
  session.context.undoAtEnd(`${origin} ${name}`, () =>
    root.post('Browser.setPermission', { ...request, setting: 'prompt' }),
  );
  const state = await stateOf(ctx, name);
  if (state === undefined || state === setting) return;
  throw new Failure(
    'not_applied',
    `the page still finds ${quote(name)} ${state === 'prompt' ? 'unanswered' : state}`,
    NEEDS_HTTPS,
  );
}

export async function permission(
  ctx: OpContext,
  { name: given = '', state = 'granted' }: OpOf<'permission'>,
): Promise<void> {
  const { tab } = ctx;
  const origin = tab.frames.main.pageWorld?.origin ?? '';
  if (!origin.startsWith('http'))
    throw new Failure(
      'invalid_request',
      'a permission is given to a site, and this tab shows none',
      'Open the site first',
    );
  const word = given
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, '-');
  const names = OTHER_NAMES.get(word) ?? [word];
  const setting = state === true ? 'granted' : state === false ? 'denied' : state;
  if (setting === 'granted' && !HARMLESS.includes(word) && (await isPersonsBrowser(ctx)))
    await requireAccess(ctx, `grant ${word}`, `grant ${quote(word)} to ${origin}, on the user’s own computer`);
  if (!(await ctx.begin())) return;
  tab.frames.main.document?.post(ctx.deadline, 'beginInput');
  for (const name of names) await ctx.send(() => set(ctx, origin, name, setting));
  await ctx.settle();
  ctx.outcome.detail = `${names.join(' and ')} ${setting === 'prompt' ? 'reset' : setting} for ${origin}`;
}
