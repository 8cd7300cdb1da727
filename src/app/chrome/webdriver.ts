// A session on a WebDriver server, such as ChromeDriver or a Selenium Grid. It only starts and ends a browser.
import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { json } from 'node:stream/consumers';
import * as z from 'zod';
import { Deadline } from '../../core/deadline.js';
import { quote } from '../../core/text.js';

const COMMAND_MS = 15_000;
/** A browser that was already starting when the caller gave up has this long to be named, so that it can be ended. */
const GRACE_MS = 15_000;
/** A Grid ends a session that gets no command for five minutes, and may not count CDP as one. */
const KEEP_ALIVE_MS = 60_000;

const refusal = z.lazy(() => z.object({ value: z.object({ error: z.string(), message: z.string().default('') }) }));
const started = z.lazy(() =>
  z.object({
    value: z.object({
      sessionId: z.string(),
      capabilities: z.object({
        'se:cdp': z.string().optional(),
        'goog:chromeOptions': z.object({ debuggerAddress: z.string().optional() }).optional(),
      }),
    }),
  }),
);

export type Capabilities = z.output<typeof started>['value']['capabilities'];

/** Node sends the address's user and password as basic authentication. With an agent of its own, it uses no proxy. */
async function command(
  server: URL,
  method: string,
  path: string,
  signal: AbortSignal,
  body?: object,
): Promise<unknown> {
  const url = new URL(server);
  url.pathname = `${url.pathname.replace(/\/+$/, '')}${path}`;
  const headers = { 'content-type': 'application/json; charset=utf-8' };
  const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, {
    method,
    headers,
    agent: false,
    signal,
  });
  request.on('error', () => {}).end(body && JSON.stringify(body));
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  const answer = await json(response).catch(() => undefined);
  if (response.statusCode === 200) return answer;
  const { error, message = '' } = refusal.safeParse(answer).data?.value ?? {};
  throw new Error(`it answered HTTP ${response.statusCode}${error ? ` ${quote(message || error, 400)}` : ''}`);
}

export class WebDriverSession {
  readonly #keepAlive: NodeJS.Timeout;
  #ending: Promise<void> | undefined;

  static async start(server: URL, wanted: object, deadline: Deadline): Promise<WebDriverSession> {
    const giveUp = new AbortController();
    const body = { capabilities: { alwaysMatch: wanted } };
    const starting = command(server, 'POST', '/session', giveUp.signal, body).then((answer) => {
      const { value } = started.safeParse(answer).data ?? {};
      if (!value) throw new Error('it did not answer as a WebDriver server does');
      return new WebDriverSession(server, value.sessionId, value.capabilities);
    });
    try {
      return await deadline.race(starting, 'waiting for a browser');
    } catch (error) {
      const late = await new Deadline(GRACE_MS).allow(starting).catch(() => undefined);
      giveUp.abort();
      await late?.end();
      throw error;
    }
  }

  private constructor(
    private readonly server: URL,
    readonly id: string,
    readonly capabilities: Capabilities,
  ) {
    this.#keepAlive = setInterval(() => this.#send('GET', '/timeouts'), KEEP_ALIVE_MS).unref();
  }

  /** Closes the browser, and never throws. */
  end(): Promise<void> {
    clearInterval(this.#keepAlive);
    this.#ending ??= this.#send('DELETE', '');
    return this.#ending;
  }

  async #send(method: string, path: string): Promise<void> {
    const address = `/session/${encodeURIComponent(this.id)}${path}`;
    await command(this.server, method, address, AbortSignal.timeout(COMMAND_MS)).catch(() => {});
  }
}
