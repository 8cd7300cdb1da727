import { ModelUnavailable, type UnavailableReason } from '../../runner/decider.js';

const REMEDIES: Record<UnavailableReason, string> = {
  no_key: 'Set TYPESAFE_API_KEY or OPENROUTER_API_KEY, or JEV_PROVIDER=chat',
  auth: 'Check the key, and that it belongs to this provider',
  no_credits: 'Add credit to the provider account',
  rate_limit: 'Wait a little, then try again',
  not_found: 'Check the base URL and the model name',
  provider_outage: 'Try again later, or say the task as steps',
  unreachable: 'Check the network, the base URL and the proxy variables',
  proxy_interstitial: 'A proxy or firewall answered in the provider’s place: check the network and the base URL',
  bad_response: 'Try again, or say the task as steps',
};

const REFUSED = 'The same request would be refused again: change what it asks, or say the task as steps';

/** How chat servers say that a prompt is more than the model holds. */
export const OVERFLOW = /\bcontext[ _](?:size|length|window)|prompt is too long/i;

/** The provider refused a request for its size. */
export class RequestTooLarge extends ModelUnavailable {}

/** The provider refused a request for something in it. `said` is its own message. */
export class RequestRefused extends ModelUnavailable {
  said = '';
}

export function tooSlow(host: string, timeoutMs: number): ModelUnavailable {
  const next = 'For a slow model, raise JEVMCP_MODEL_TIMEOUT; otherwise check the network';
  return new ModelUnavailable(
    'unreachable',
    `${host}: no answer in time (${timeoutMs / 1000} s for each attempt)`,
    next,
  );
}

/** `cause` says what was seen, with the HTTP `status` and the provider's own message, which is `said`. */
export function unavailable(
  reason: UnavailableReason,
  cause: string,
  status: number = 0,
  said: string = '',
): ModelUnavailable {
  if (status === 413 || (reason === 'bad_response' && OVERFLOW.test(said)))
    return new RequestTooLarge(reason, cause, REFUSED);
  const next = reason === 'bad_response' && status >= 400 ? REFUSED : REMEDIES[reason];
  // OpenAI answers 403 when a model gives no log probabilities.
  if (![400, 403, 422].includes(status)) return new ModelUnavailable(reason, cause, next);
  return Object.assign(new RequestRefused(reason, cause, next), { said });
}
