import type { AuditedError, AuditedRequest } from '../browser/devtools/audit-log.js';
import { fitsUrl } from '../browser/network/url-glob.js';
import { fitsGlob } from '../core/glob.js';
import { plural } from '../core/text.js';
import { describeDevError } from '../observer/dev-error.js';
import { describeMessage } from '../ops/inspect/console.js';
import { originsOfErrors } from '../ops/inspect/stacks.js';
import { redact } from '../ops/redact.js';
import {
  type AuditScope,
  awaitWorkers,
  describeAudited,
  pageScope,
  scopeOf,
  unanswered,
  whyIncomplete,
} from './audit-scope.js';
import type { CheckContext, CheckFinding } from './check-context.js';
import type { CheckOf } from './schema.js';

const MOST_NAMED = 3;
/** Nothing waits for a beacon, and a player's download may be put off. */
const AWAITED = /^(?:Document|XHR|Fetch|Script|Stylesheet|Image|Font|WebSocket)$/;
/** A status is ignored only as a whole number, since a port or an id may hold the same digits. */
const STATUS = /^\d{3}$/;

interface Faults {
  errors: AuditedError[];
  requests: AuditedRequest[];
}

function faultsIn({ logs, covers }: AuditScope): Faults {
  const errors = logs.flatMap(({ errors }) => errors).filter(covers);
  // The page's console repeats what a worker has thrown.
  const echoes = new Set(errors.map(({ message }) => message.level === 'uncaught' && `Uncaught ${message.text}`));
  return {
    errors: errors.filter(({ message }) => !echoes.has(message.text)),
    requests: logs
      .flatMap(({ requests }) => requests)
      .filter((it) => it.failedAt && covers({ ...it, at: it.failedAt })),
  };
}

function countOf({ errors, requests }: Faults): number {
  return errors.length + requests.length;
}

export async function noErrors(ctx: CheckContext, { pattern = '' }: CheckOf<'no_errors'>): Promise<CheckFinding> {
  const { session, deadline } = ctx;
  const tab = session.requireTab();
  const scope = scopeOf(ctx);
  const globs = pattern.split('|').flatMap((glob) => glob.trim() || []);
  const isNamed = (text: string, source: string = ''): boolean =>
    globs.some((glob) =>
      STATUS.test(glob)
        ? text.split(/[^\w:./]+|[:.](?!\w)/).includes(glob)
        : fitsGlob(`${text} ${source}`, `*${glob}*`),
    );
  const isIgnored = ({ status, error, method, url }: AuditedRequest): boolean =>
    globs.some((glob) => fitsUrl(url, glob)) ||
    globs.some((glob) =>
      STATUS.test(glob) ? glob === String(status) : fitsGlob(`${status ?? error} ${method} ${url}`, `*${glob}*`),
    );
  const counted = ({ errors, requests }: Faults): Faults => ({
    errors: errors.filter(({ message }) => !isNamed(message.text, message.stack[0]?.url)),
    requests: requests.filter((request) => !isIgnored(request)),
  });

  const matters = (request: AuditedRequest): boolean => AWAITED.test(request.type) && !isIgnored(request);
  if (!countOf(counted(faultsIn(scope)))) await awaitWorkers(scope, ctx);
  const [open] = countOf(counted(faultsIn(scope))) ? [] : await unanswered(scope, matters, ctx);
  // This also lets the page deal with the last answer, and brings in the events that are on their way.
  const overlay = await tab.withDocument(deadline, async (document) => {
    await document.call(deadline, 'nextFrame');
    return document.call(deadline, 'devError');
  });
  const all = faultsIn(scope);
  const { errors, requests } = counted(all);
  const messages = errors.slice(0, MOST_NAMED).map(({ message }) => message);
  const origins = await originsOfErrors(tab, messages, deadline);
  const named = new Set([
    ...(overlay && !isNamed(overlay.message) ? [describeDevError(overlay)] : []),
    ...(await redact({ tab, deadline }, messages)).map((message, at) => describeMessage(tab, message, origins[at])),
    ...requests.slice(0, MOST_NAMED).map((request) => `failed request ${describeAudited(tab, scope, request)}`),
  ]);
  const fail = async (detail: string): Promise<CheckFinding> => ({
    ok: false,
    detail: await redact({ tab, deadline }, detail),
  });
  const more = Math.max(0, errors.length - MOST_NAMED) + Math.max(0, requests.length - MOST_NAMED);
  if (named.size) return fail(`${[...named].join('; ')}${more ? `; and ${more} more` : ''}`);

  const doubt = open
    ? `a request may yet fail (${describeAudited(tab, scope, open)}); if it is a long poll, name it in pattern`
    : await whyIncomplete(scope, 'error', ctx);
  if (doubt) return fail(`cannot tell: ${doubt}`);
  const earlier = countOf(counted(faultsIn(pageScope(tab))));
  const remarks = [
    countOf(all) && `${countOf(all)} ignored`,
    earlier && `the page had ${plural(earlier, 'error')} before`,
  ];
  return { ok: true, detail: [`none ${scope.words}`, ...remarks].filter(Boolean).join('; ') };
}
