import type { AuditedRequest } from '../browser/devtools/audit-log.js';
import { fitsUrl } from '../browser/network/url-glob.js';
import { redact } from '../ops/redact.js';
import { describeAudited, scopeOf, unanswered, whyIncomplete } from './audit-scope.js';
import type { CheckContext, CheckFinding } from './check-context.js';
import type { CheckOf } from './schema.js';

const MOST_NAMED = 3;

export async function requestSent(ctx: CheckContext, check: CheckOf<'request_sent'>): Promise<CheckFinding> {
  const { session, deadline } = ctx;
  const tab = session.requireTab();
  const scope = scopeOf(ctx);
  const method = check.method?.trim().toUpperCase();
  // The address is matched as it is shown, or a pattern could spell out a secret in it.
  const hasAddress = ({ url, type }: AuditedRequest): boolean =>
    type !== 'Preflight' && fitsUrl(tab.shown(url), check.pattern?.trim() || '*');
  const isMeant = (request: AuditedRequest): boolean => hasAddress(request) && (!method || request.method === method);
  // A request that the browser or the domain lists stopped, or that found no server, was not sent.
  const isProof = ({ id, status, hasLeft, error }: AuditedRequest): boolean =>
    check.status === undefined
      ? status !== undefined || (hasLeft && !error) || scope.logs.some((log) => log.isMocked(id))
      : status === check.status;
  const all = (): AuditedRequest[] => scope.logs.flatMap(({ requests }) => requests);
  const proof = (): AuditedRequest | undefined =>
    all().findLast((it) => scope.covers(it) && isProof(it) && isMeant(it));
  const finding = async (ok: boolean, detail: string): Promise<CheckFinding> => ({
    ok,
    detail: await redact({ tab, deadline }, detail),
  });

  if (!proof()) await unanswered(scope, isMeant, ctx);
  const found = proof();
  if (found) return finding(true, describeAudited(tab, scope, found));
  const listed = (requests: AuditedRequest[]): string =>
    [...new Set(requests.map((request) => describeAudited(tab, scope, request)))].slice(-MOST_NAMED).join('; ');
  const inScope = all().filter(scope.covers);
  const near = listed(inScope.filter(hasAddress)) || listed(inScope.filter(({ type }) => /^(?:XHR|Fetch)$/.test(type)));
  const earlier = all().some((it) => isProof(it) && isMeant(it)) ? ', though one did before' : '';
  const detail = `no request fits ${scope.words}${earlier}${near && `; there were: ${near}`}`;
  const doubt = await whyIncomplete(scope, 'request', ctx);
  return finding(false, doubt ? `cannot tell: ${doubt}; ${detail}` : detail);
}
