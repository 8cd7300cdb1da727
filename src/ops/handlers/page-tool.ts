// The `page_tool` op, which calls a tool that the page offers through WebMCP.
import type { Protocol } from 'devtools-protocol';
import { isReadOnly, type OfferedTool, offeredTools, requiredBy } from '../../browser/page-tools.js';
import { nextChange } from '../../browser/query/search.js';
import { Failure, hasCode } from '../../core/failure.js';
import { poll } from '../../core/poll.js';
import { clip, mapStrings, plural, quote } from '../../core/text.js';
import { TIMEOUTS } from '../../core/timeouts.js';
import { parseUrl } from '../../safety/hosts.js';
import { requireAccess } from '../access.js';
import { changedWhileAsking } from '../consent.js';
import type { OpContext } from '../op-context.js';
import { redact } from '../redact.js';
import type { OpOf } from '../schema.js';

const ANSWER_MS = 30_000;
const LONGEST_RESULT = 6_000;
const MOST_LISTED = 100;

/** What came of a call: the tool's answer, or the end of its document. */
type Answer = Protocol.WebMCP.ToolRespondedEvent | 'left';

async function noTools({ tab, deadline }: OpContext): Promise<Failure> {
  const { cdp, context } = await tab.document(deadline);
  const expression = `isSecureContext ? 'modelContext' in document || 'modelContext' in navigator : null`;
  const asking = cdp.send('Runtime.evaluate', { expression, uniqueContextId: context.uniqueId }, deadline);
  const { value: hasWebMcp } = (await tab.interruptible(asking)).result;
  if (hasWebMcp === false) {
    const next = 'Use the page’s controls. A recent Chrome has it when started with --enable-features=WebMCP';
    return new Failure('browser_error', 'this browser does not have WebMCP, or has it switched off', next);
  }
  const why = hasWebMcp ? '' : '; WebMCP works only over https and on localhost';
  return new Failure('no_match', `this page offers no tools${why}`, 'Use the page’s controls');
}

async function findTool(ctx: OpContext, name: string): Promise<OfferedTool> {
  const { tab, deadline } = ctx;
  const tools = await poll(() => offeredTools(tab, deadline), {
    deadline,
    timeoutMs: TIMEOUTS.opTarget,
    nextChange: (limit) => nextChange(tab, limit),
    until: (seen) => seen.some((tool) => tool.name === name),
  });
  if (!tools.length) throw await noTools(ctx);
  const [tool, ...twins] = tools.filter((each) => each.name === name);
  if (!tool) {
    const names = (
      await redact(
        ctx,
        tools.map((each) => each.name),
      )
    ).map((each) => quote(each, 128));
    const cause = `the page offers no tool ${quote(name, 128)}; it has ${clip(names.join(', '), 600)}`;
    throw new Failure('no_match', cause, 'Give one of those names');
  }
  if (twins.length)
    throw new Failure('ambiguous', `several frames offer a tool ${quote(name, 128)}`, 'Open the frame’s own address');
  return tool;
}

/** Page data as JSON, with its secrets masked before escaping could disguise them. */
async function asJson(ctx: OpContext, data: unknown, most: number): Promise<string> {
  return clip(JSON.stringify(await redact(ctx, data)), most).toWellFormed();
}

async function list(ctx: OpContext): Promise<void> {
  const tools = await offeredTools(ctx.tab, ctx.deadline);
  if (!tools.length) throw await noTools(ctx);
  const described = tools.slice(0, MOST_LISTED).map((tool) => {
    const { name, description, inputSchema: params } = tool;
    return { name, read_only: isReadOnly(tool), description, params };
  });
  const room = Math.max(200, Math.floor(LONGEST_RESULT / described.length));
  ctx.outcome.detail = `${plural(tools.length, 'tool')}, in the page’s words`;
  ctx.outcome.output = await Promise.all(described.map((tool) => asJson(ctx, tool, room)));
}

async function permit(ctx: OpContext, tool: OfferedTool, params: Record<string, unknown>): Promise<void> {
  const { tab, deadline } = ctx;
  const { document } = tool.frame;
  const host = tool.frame.parent && parseUrl(tool.frame.url)?.host;
  const given = Object.keys(params).length ? ` with ${await asJson(ctx, params, 300)}` : '';
  const action = `call the page’s tool ${quote(tool.name, 128)}${host ? `, of a frame from ${host},` : ''}${given}`;
  if (!(await requireAccess(ctx, tool.name, action))) return;
  const isSame = (other: OfferedTool): boolean =>
    other.frame.document === document && other.name === tool.name && other.description === tool.description;
  if (!(await offeredTools(tab, deadline)).some(isSame)) throw changedWhileAsking('the tool has gone');
}

/** A form without `toolautosubmit` is only filled in, and answers once someone submits it. */
function awaitsSubmit({ isForm, annotations }: OfferedTool): boolean {
  return isForm && !annotations?.autosubmit;
}

/** Calls the tool and lets the page settle. Gives nothing for a form that waits for its submit. */
async function invoke(ctx: OpContext, tool: OfferedTool, input: unknown): Promise<Answer | undefined> {
  const { tab, deadline } = ctx;
  const { frame, toolId, name } = tool;
  const { id: frameId, cdp, document } = frame;
  const answers = new Map<string | undefined, Answer>();
  let invocationId: string | undefined;
  let wake = (): void => {};
  const note = (id: string | undefined, answer: Answer): void => {
    answers.set(id, answer);
    wake();
  };
  const answer = (): Answer | undefined => answers.get(invocationId) ?? answers.get(undefined);
  const stops = [
    cdp.on('WebMCP.toolResponded', (event) => note(event.invocationId, event)),
    cdp.on('Page.frameNavigated', (event) => [frameId, tab.id].includes(event.frame.id) && note(undefined, 'left')),
    cdp.on('Page.frameDetached', (event) => event.frameId === frameId && note(undefined, 'left')),
    cdp.closed.on(() => note(undefined, 'left')),
  ];
  try {
    await document?.call(deadline, 'beginInput');
    const call = { frameId, toolId, toolName: name, input };
    ({ invocationId } = await ctx.send(
      () => tab.interruptible(cdp.send('WebMCP.invokeTool', call, deadline)),
      document,
    ));
    const limit = deadline.within(ANSWER_MS);
    while (!answer() && !awaitsSubmit(tool)) {
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      await tab.interruptible(limit.race(woken, 'waiting for the tool’s answer'));
    }
    await ctx.settle();
    return answer();
  } catch (error) {
    if (!invocationId || answer() || !hasCode(error, 'timeout', 'cancelled')) throw error;
    cdp.post('WebMCP.cancelInvocation', { invocationId });
    throw new Failure(
      error.code,
      'the tool gave no answer, and was told to stop',
      'Look at the page: it may have done a part',
    );
  } finally {
    for (const stop of stops) stop();
  }
}

/** Many tools answer as MCP servers do, with a list of texts. */
function contentOf(output: unknown): { content: unknown; isError: boolean } {
  const { content, isError, structuredContent }: Record<string, unknown> = Object(output);
  const parts: Record<string, unknown>[] = Array.isArray(content) ? content.map(Object) : [];
  const isText =
    parts.length > 0 && structuredContent === undefined && parts.every(({ text }) => typeof text === 'string');
  return { content: isText ? parts.map(({ text }) => text).join('\n') : output, isError: isError === true };
}

async function report(ctx: OpContext, answer: Answer | undefined): Promise<void> {
  const { outcome, tab } = ctx;
  if (!answer) {
    outcome.detail = 'the form is filled in and not sent; press its submit button';
    return;
  }
  const { status, output, errorText, exception } =
    answer === 'left' ? ({} as Partial<Exclude<Answer, 'left'>>) : answer;
  const { content, isError } = contentOf(output);
  if (isError || (status && status !== 'Completed')) {
    const thrown = exception?.description?.split(/\n\s+at /)[0] ?? exception?.value;
    const why = await asJson(ctx, (isError ? content : errorText || thrown) ?? status, 500);
    throw new Failure(
      'not_applied',
      `the tool failed: ${why}`,
      'Look at the page, and check params against its schema',
    );
  }
  const isEmpty = content === undefined || (Array.isArray(content) && !content.length);
  if (answer === 'left' || (isEmpty && tab.activity.commits !== tab.action.commitsAtStart))
    outcome.detail = 'another page loaded, and the tool gave no result';
  else if (content === undefined) outcome.detail = 'it gave no result';
  else outcome.output = [`the page answered: ${await asJson(ctx, content, LONGEST_RESULT)}`];
}

export async function pageTool(ctx: OpContext, { name = '', params = {} }: OpOf<'page_tool'>): Promise<void> {
  if (!name.trim()) return list(ctx);
  const tool = await findTool(ctx, name.trim());
  const missing = requiredBy(tool).filter((field) => params[field] === undefined);
  if (missing.length) {
    const cause = `the tool needs ${await asJson(ctx, missing, 300)} in params, by its schema ${await asJson(ctx, tool.inputSchema, 1500)}`;
    throw new Failure('invalid_request', cause, 'Add what is missing');
  }
  const input = mapStrings(params, (text) => ctx.host.secrets.expand(text, tool.frame.pageWorld?.origin ?? ''));
  if (!isReadOnly(tool)) await permit(ctx, tool, params);
  if (await ctx.begin()) await report(ctx, await invoke(ctx, tool, input));
}
