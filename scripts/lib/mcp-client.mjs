// A small MCP client: newline-delimited JSON-RPC over a child's stdio. It shares no code with the server's SDK.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const PROTOCOL_VERSION = '2025-06-18';
const METHOD_NOT_FOUND = -32601;
const EXIT_PATIENCE_MS = 10_000;

function parseMessage(line) {
  try {
    const message = JSON.parse(line);
    return message.jsonrpc === '2.0' ? message : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Starts a server and shakes hands. With `onElicit(params)`, the client offers elicitation and answers with what it
 * returns. `roots` are the file URLs of its open folders.
 * A line on stdout that is not MCP fails every call from then on, and `close` too.
 */
export async function connect({ command = process.execPath, args = [], env, cwd, onElicit, roots }) {
  const child = spawn(command, args, { env, cwd });
  const pending = new Map();
  let lastId = 0;
  let stderr = '';
  let pollution;
  let death;

  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const rejectAll = (error) => {
    for (const { reject } of pending.values()) reject(error);
  };
  /** Resolves with the exit status, or the signal's name. */
  const exited = new Promise((resolve) => {
    child.once('exit', (status, signal) => resolve(status ?? signal)).once('error', resolve);
  }).then((why) => {
    death = new Error(`The server exited (${why}). ${stderr.slice(-2000)}`);
    rejectAll(death);
    return why;
  });

  async function answer({ id, method, params }) {
    if (method === 'ping') send({ id, result: {} });
    else if (method === 'roots/list' && roots) send({ id, result: { roots: roots.map((uri) => ({ uri })) } });
    else if (method === 'elicitation/create' && onElicit) send({ id, result: await onElicit(params) });
    else send({ id, error: { code: METHOD_NOT_FOUND, message: 'Method not found' } });
  }

  function receive(line) {
    const message = parseMessage(line);
    if (!message) {
      pollution ??= new Error(`The server wrote something other than MCP to stdout: ${line.slice(0, 200)}`);
      return rejectAll(pollution);
    }
    const { id, method, params, result, error } = message;
    if (method === 'notifications/progress') pending.get(params.progressToken)?.onProgress?.(params);
    else if (method && id !== undefined) answer(message).catch(rejectAll);
    else if (error) pending.get(id)?.reject(Object.assign(new Error(error.message), { code: error.code }));
    else if (!method) pending.get(id)?.resolve(result);
  }

  child.stdin.on('error', () => {}); // `exited` reports a dead server.
  child.stderr.setEncoding('utf8').on('data', (chunk) => {
    stderr += chunk;
  });
  createInterface({ input: child.stdout }).on('line', receive);

  /** Aborting `signal` tells the server to cancel, and rejects with the signal's reason. */
  function request(method, params, { onProgress, signal } = {}) {
    const id = ++lastId;
    const cancel = () => {
      send({ method: 'notifications/cancelled', params: { requestId: id } });
      pending.get(id).reject(signal.reason);
    };
    return new Promise((resolve, reject) => {
      if (pollution ?? death) throw pollution ?? death;
      signal?.throwIfAborted();
      signal?.addEventListener('abort', cancel);
      pending.set(id, { resolve, reject, onProgress });
      send({ id, method, params: onProgress ? { ...params, _meta: { progressToken: id } } : params });
    }).finally(() => {
      signal?.removeEventListener('abort', cancel);
      pending.delete(id);
    });
  }

  async function call(name, input = {}, options = {}) {
    const result = await request('tools/call', { name, arguments: input }, options);
    const texts = result.content.filter((part) => part.type === 'text').map((part) => part.text);
    return { text: texts.join('\n'), isError: Boolean(result.isError), result };
  }

  /** Ends stdin, as a client does, and uses signals only on a server that stays. Resolves as `exited` does. */
  async function close() {
    for (const stop of [() => child.stdin.end(), () => child.kill('SIGTERM'), () => child.kill('SIGKILL')]) {
      if (death) break;
      stop();
      await Promise.race([exited, sleep(EXIT_PATIENCE_MS, undefined, { ref: false })]);
    }
    // A browser that outlives the server may hold these open.
    child.stdout.destroy();
    child.stderr.destroy();
    if (pollution) throw pollution;
    return exited;
  }

  try {
    const hello = await request('initialize', {
      protocolVersion: PROTOCOL_VERSION,
      capabilities: { ...(onElicit && { elicitation: {} }), ...(roots && { roots: {} }) },
      clientInfo: { name: 'jev-cdp-mcp-harness', version: '1' },
    });
    send({ method: 'notifications/initialized' });
    return { ...hello, pid: child.pid, exited, stderr: () => stderr, request, call, close };
  } catch (error) {
    await close();
    throw error;
  }
}
