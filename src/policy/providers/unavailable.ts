import { ModelUnavailable, type UnavailableReason } from '../../runner/decider.js';

const REMEDIES: Record<UnavailableReason, string> = {
  no_key: 'Set TYPESAFE_API_KEY or OPENROUTER_API_KEY',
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

/** The provider refused a request for its size. */
export class RequestTooLarge extends ModelUnavailable {}

export function tooSlow(host: string, timeoutMs: number): ModelUnavailable {
  const next = 'For a slow model, raise JEVMCP_MODEL_TIMEOUT; otherwise check the network';
  return new ModelUnavailable(
    'unreachable',
    `${host}: no answer in time (${timeoutMs / 1000} s for each attempt)`,
    next,
  );
}

/** `cause` says what was seen, with the HTTP `status` and the provider's own message. */
export function unavailable(reason: UnavailableReason, cause: string, status: number = 0): ModelUnavailable {
  if (status === 413) return new RequestTooLarge(reason, cause, REFUSED);
  return new ModelUnavailable(reason, cause, reason === 'bad_response' && status >= 400 ? REFUSED : REMEDIES[reason]);
}
