import type { Tab } from '../../browser/tab.js';
import { ProtocolFailure } from '../../cdp/session.js';
import type { Deadline } from '../../core/deadline.js';
import { Failure } from '../../core/failure.js';
import { callHint } from '../../core/hints.js';
import { clip, oneLine } from '../../core/text.js';
import type { Host } from '../host.js';
import type { OpContext } from '../op-context.js';
import { redact } from '../redact.js';
import type { OpOf } from '../schema.js';

const SCRIPT_MS = 15_000;
const LONGEST_RESULT = 6_000;
const ARROW_FUNCTION = /^\s*(?:async\s*)?(?:\([^()]*\)|[\w$]+)\s*=>/;

export function requireJs({ allowJs }: Host, what: string): void {
  if (!allowJs)
    throw new Failure(
      'blocked_by_policy',
      `${what} is switched off`,
      'Only the user can switch it on, with JEVMCP_ALLOW_JS=1',
    );
}

/** Runs the caller's script in the page's own world. Its value is redacted, and is text where JSON has none, as for NaN. */
export async function evaluate(
  tab: Tab,
  script: string,
  deadline: Deadline,
): Promise<{ value: unknown; isTruthy: boolean }> {
  const limit = deadline.within(SCRIPT_MS);
  // Other tools take a function and call it. Left uncalled, it would be truthy whatever it returns.
  const expression = ARROW_FUNCTION.test(script) ? `(${script.replace(/;\s*$/, '')}\n)()` : script;
  const params = { expression, returnByValue: true, awaitPromise: true, timeout: limit.remainingMs };
  let { result, exceptionDetails } = await tab.interruptible(tab.cdp.send('Runtime.evaluate', params, limit));
  // A script that does not parse has not run, so it can be tried as the body of a function.
  if (
    exceptionDetails?.exception?.className === 'SyntaxError' &&
    !exceptionDetails.stackTrace &&
    /\b(?:return|await)\b/.test(expression)
  ) {
    const body = /\breturn\b/.test(expression) ? `{ ${expression}\n}` : `(${expression.replace(/;\s*$/, '')}\n)`;
    ({ result, exceptionDetails } = await tab.interruptible(
      tab.cdp.send('Runtime.evaluate', { ...params, expression: `(async () => ${body})()` }, limit),
    ));
  }
  const { secrets } = tab.options;
  if (!exceptionDetails) {
    const { value, unserializableValue: literal } = result;
    const isTruthy = literal ? !['NaN', '-0', '0n'].includes(literal) : Boolean(value);
    return { value: secrets.redactDeep(literal ?? value), isTruthy };
  }
  const thrown =
    exceptionDetails.exception?.description?.split('\n')[0] ??
    String(exceptionDetails.exception?.value ?? exceptionDetails.text);
  throw new Failure(
    'invalid_request',
    `the script threw ${clip(oneLine(secrets.redact(thrown)), 300)}`,
    'Correct the script',
  );
}

async function runUnguarded(ctx: OpContext, run: () => Promise<unknown>): Promise<void> {
  requireJs(ctx.host, ctx.op.op);
  const { tab, deadline } = ctx;
  if (!(await ctx.begin())) return;
  tab.frames.main.document?.post(deadline, 'beginInput');
  const value = await ctx.send(run);
  await ctx.settle();
  ctx.outcome.output = [clip(JSON.stringify(await redact(ctx, value)) ?? 'undefined', LONGEST_RESULT)];
}

export function evalScript(ctx: OpContext, { js = '' }: OpOf<'eval'>): Promise<void> {
  return runUnguarded(ctx, async () => (await evaluate(ctx.tab, js, ctx.deadline)).value);
}

export function cdp(ctx: OpContext, { method = '', params }: OpOf<'cdp'>): Promise<void> {
  return runUnguarded(ctx, async () => {
    if (/^(?:Target|Browser|SystemInfo)\./.test(method)) {
      throw new Failure(
        'blocked_by_policy',
        `${clip(oneLine(method), 80)} reaches beyond this tab`,
        `Use ${callHint('tabs')} for tabs`,
      );
    }
    try {
      return ctx.tab.options.secrets.redactDeep(
        await ctx.tab.interruptible(ctx.tab.cdp.sendUntyped(method, params, ctx.deadline)),
      );
    } catch (error) {
      if (error instanceof ProtocolFailure)
        throw new Failure('invalid_request', error.message, 'Check the method and its params');
      throw error;
    }
  });
}
