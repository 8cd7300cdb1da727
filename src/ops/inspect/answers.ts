// Reads the JSON answer to a write, which may say that the write failed although its status is 200.
import * as z from 'zod';
import type { LoggedRequest } from '../../browser/devtools/network-log.js';
import type { Deadline } from '../../core/deadline.js';

/** A body follows its headers at once, unless it is a stream. */
const BODY_MS = 300;
const READ_MS = 1_000;
const POLL_MS = 10;
const LONGEST_BODY = 200_000;

const Flags = z.object({ success: z.unknown().optional(), ok: z.unknown().optional() });
const GraphQlErrors = z.strictObject({
  errors: z.array(z.object({ message: z.string() })).min(1),
  data: z.record(z.string(), z.null()).nullish(),
  extensions: z.unknown().optional(),
});
/** An answer with more than this may be a stored record that has an error of its own. */
const OnlyError = z.strictObject({
  error: z.union([z.string().regex(/\S\s+\S/), z.literal(true), z.object({ message: z.string().min(1) })]),
  message: z.unknown().optional(),
  code: z.unknown().optional(),
});
/** Many servers send JSON under their default type, or none. */
const MAYBE_JSON = /[/+]json$|^(?:text\/(?:html|plain))?$/;
/** The server asks for a query's text in place of its hash, and the page then sends that. */
const ASKS_FOR_QUERY = /^persisted_?query_?not/i;

export interface Answer {
  /** How the answer says that the write failed. It holds none of the server's words, so it needs no masking. */
  refusal?: string;
  /** The ids of the records that it names. */
  ids: string[];
}

function refusalIn(json: unknown): string | undefined {
  const flags = Flags.safeParse(json).data;
  if (flags?.success === false) return '"success": false';
  if (flags?.ok === false) return '"ok": false';
  if (OnlyError.safeParse(json).success) return 'only an "error"';
  const errors = GraphQlErrors.safeParse(json).data?.errors;
  return errors?.some(({ message }) => !ASKS_FOR_QUERY.test(message)) ? '"errors" and no data' : undefined;
}

/** Throws if the body is not JSON. */
export function parseAnswer(body: string): Answer {
  const ids = [...body.matchAll(/"(?:\w*id|key|number)"\s*:\s*"?([\w-]+)/gi)].flatMap(([, id]) => id ?? []);
  return { refusal: refusalIn(JSON.parse(body)), ids };
}

/** Undefined if the answer is not JSON with a 2xx status, or cannot be read. */
export async function readAnswer(entry: LoggedRequest, deadline: Deadline): Promise<Answer | undefined> {
  const { response, requestId, type } = entry;
  if (!response || response.status >= 300 || type === 'Document' || !MAYBE_JSON.test(response.mimeType))
    return undefined;
  try {
    const limit = deadline.within(BODY_MS);
    while (entry.bytes === undefined && !entry.error && !limit.isOver) await limit.sleep(POLL_MS);
    if ((entry.bytes ?? 0) > LONGEST_BODY) return undefined;
    const { body, base64Encoded } = await entry.cdp.send(
      'Network.getResponseBody',
      { requestId },
      deadline.within(READ_MS),
    );
    return parseAnswer(base64Encoded ? atob(body) : body);
  } catch {
    // The browser drops a body when its page goes. The status then stands alone.
    return undefined;
  }
}
