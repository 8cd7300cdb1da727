// Gives a goal, a group or an opened page cookies of its own.
import { isDeepStrictEqual } from 'node:util';
import type { Session } from '../browser/session.js';
import { Context, type Seed } from '../browser/storage/context.js';
import { loadablePart } from '../browser/storage/site-storage.js';
import type { Deadline } from '../core/deadline.js';
import { Failure } from '../core/failure.js';
import type { Dispatcher } from '../driver/dispatcher.js';
import type { Step } from '../runner/step.js';
import type { Isolation } from './goals/request.js';
import type { SessionCallOptions } from './sessions.js';

/** Ops that prepare a tab, and may come before the step that opens its page. */
const PREPARING = ['emulate', 'mock', 'storage', 'clipboard'];

/** Whether a task starts by loading a page, and so does not go on from the current one. */
export function opensPage({ url, steps }: { url?: string; steps: readonly Step[] }): boolean {
  const first = steps.find((step) => !('op' in step) || !PREPARING.includes(step.op.op));
  return url !== undefined || (first !== undefined && 'op' in first && first.op.op === 'nav');
}

/** The context that was asked for, if any. This reads the file and starts nothing, so a bad file changes nothing. */
export async function newContext(
  driver: Dispatcher,
  { isolated, storage, allow_domains = [] }: Isolation & { allow_domains?: readonly string[] },
  { rows }: SessionCallOptions,
): Promise<Context | undefined> {
  const file = storage?.trim() && (await driver.host.files?.storage.read(storage.trim(), rows?.isAnyPath));
  if (!file) return isolated ? new Context(true) : undefined;
  const { state, notes } = loadablePart(file.state, driver.domainPolicy.narrow(allow_domains));
  const seed: Seed = { path: file.path, state, notes };
  return new Context(true, seed);
}

/** Whether a task that goes on from a page in `current` already has what it asks for. */
export function satisfies(current: Context, { seed }: Context): boolean {
  const isSameFile = !seed || (seed.path === current.seed?.path && isDeepStrictEqual(seed.state, current.seed.state));
  return current.isIsolated && isSameFile;
}

/** Whether the cookies are those of an earlier run or group, which end when another takes its place. */
function hasRunsCookies({ context, contexts }: Session): boolean {
  return context.isIsolated && context !== contexts.home;
}

/** For a call that opens a page and asks for no cookies of its own. */
export function noteIfStillIsolated({ session }: Dispatcher): void {
  if (hasRunsCookies(session))
    session.notify({ kind: 'note', text: 'this tab still has the isolated cookies of an earlier call' });
}

/** Refuses a goal that would close an earlier run's page for the sake of other cookies, and then have no page. */
export function requirePageToGoOn({ session }: Dispatcher, wanted: Context): void {
  if (!session.current || !hasRunsCookies(session) || satisfies(session.context, wanted)) return;
  throw new Failure(
    'invalid_request',
    'the open page has other cookies than those of this storage file',
    'Give a url to start at, or change the user here with the step: load the storage from NAME',
  );
}

/**
 * Moves the session to `wanted`, and throws away the cookies of the earlier run whose place it takes. A call that
 * `goesOn` keeps the cookies that it has, if they are what it asks for.
 */
export async function enterContext(
  { session }: Dispatcher,
  wanted: Context,
  goesOn: boolean,
  deadline: Deadline,
): Promise<void> {
  const former = session.context;
  if (goesOn && satisfies(former, wanted)) return;
  session.enter(wanted);
  await session.discard(former, deadline);
}
