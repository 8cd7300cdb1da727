// What one request says of itself: what caused it, whether it may change data, and which other requests it is like.
import type { Protocol } from 'devtools-protocol';
import { RequestCause } from '../observer/hook/events.js';

const SIGNATURE_CHARACTERS = 600;
/** A number or date this close to the present says when the request was sent, and not what it is about. */
const PRESENT_MS = 5_000;
const TIME = /\d{4}-\d\d-\d\dT[\d:.]+Z|\b\d{10}(?:\d{3})?(?:\.\d+)?\b/g;
const RANDOM_FRACTION = /\b0\.\d{10,}/g;
/** Fields that only number the rounds of an exchange. */
const ROUND_FIELD = /\b(?:seq|sequence|tick|beat|nonce|cursor|since|ack)"?\s*[:=]\s*"?[\w.-]+/gi;
/** The id of a JSON-RPC call, which stands at its top level. */
const RPC_ID = /"id"\s*:\s*"?[\w-]+"?(?=\s*(?:,\s*"(?:method|params|jsonrpc)"|}\s*$))/g;
const GRAPHQL_READ = /"query"\s*:\s*"(?:\s|\\n)*(?:query\b|subscription\b|{)/;
const POLLING_PATH = /\/(?:(?:long[-_]?)?poll(?:ing)?|heartbeat|keep[-_]?alive|ping)\/?$/i;

export interface RequestTraits {
  method: string;
  url: string;
  /** `input` also stands for a cause that the hook could not tell. */
  cause: 'input' | keyof typeof RequestCause;
  mayWrite: boolean;
  /** The same for two requests that ask the same thing. Long numbers in a read's query are there to defeat caches. */
  signature: string;
  /** The same for two requests that differ only in the numbers of their queries and bodies. */
  shape: string;
}

type Sent = Pick<Protocol.Network.RequestWillBeSentEvent, 'requestId' | 'request'> &
  Partial<Pick<Protocol.Network.RequestWillBeSentEvent, 'initiator'>>;

function causeOf({ initiator }: Sent): RequestTraits['cause'] {
  const sender = initiator?.stack?.callFrames[0]?.functionName;
  return sender === RequestCause.background ? 'background' : sender === RequestCause.load ? 'load' : 'input';
}

function isPresent(time: string): boolean {
  const ms = time.includes('T') ? Date.parse(time) : Number(time) * (Number(time) < 1e10 ? 1000 : 1);
  return Math.abs(ms - Date.now()) < PRESENT_MS;
}

/** The text without the parts that differ from one round of polling to the next. */
function withoutRound(text: string): string {
  return (text.includes('"jsonrpc"') ? text.replace(RPC_ID, '') : text)
    .replace(TIME, (time) => (isPresent(time) ? '' : time))
    .replace(RANDOM_FRACTION, '')
    .replace(ROUND_FIELD, '');
}

export function traitsOf(sent: Sent): RequestTraits {
  const { method, url, postData = '', hasPostData } = sent.request;
  const [path = ''] = url.split('?', 1);
  const rest = `${url.slice(path.length)} ${postData}`;
  const isGraphQlRead = GRAPHQL_READ.test(postData) && !/\bmutation\b/.test(postData);
  const isRead =
    /^(?:GET|HEAD|OPTIONS)$/.test(method) || isGraphQlRead || (method === 'POST' && POLLING_PATH.test(path));
  // The browser leaves out a body that is long or a file, so nothing shows that it is the same as another.
  const unseenBody = hasPostData && !postData ? sent.requestId : '';
  return {
    method,
    url,
    cause: causeOf(sent),
    mayWrite: !isRead,
    signature: isRead
      ? `${method} ${path}${withoutRound(rest)
          .slice(0, SIGNATURE_CHARACTERS)
          .replace(/\d{5,}/g, '')}`
      : `${method} ${path}${withoutRound(rest)}${unseenBody}`,
    shape: `${method} ${path}${rest.slice(0, SIGNATURE_CHARACTERS).replace(/[\da-f-]{8,}|[\d.]+/gi, '')}`,
  };
}
