// The one line that names the errors and failed requests that a call's actions caused.
import { clip, clipBytes, oneLine, quote } from '../core/text.js';
import type { Effects, PageError, SentRequest } from '../ops/types.js';

const MOST_NAMED = 4;
const LONGEST_LINE = 700;

function renderRequest({ method, url, status, error, refusal, wasRetried }: SentRequest): string {
  const outcome = [status, error, refusal && `with ${refusal}`].filter(Boolean).join(' ');
  return `failed request ${outcome} ${method} ${clip(oneLine(url), 120)}${wasRetried ? ' (a retry worked)' : ''}`;
}

function renderError({ message, place, isUncaught }: PageError): string {
  const where = place ? ` at ${clip(oneLine(place.replace(/^.*\/(?=[^:])/, '')), 60)}` : '';
  return `${isUncaught ? 'uncaught error' : 'console error'} ${quote(message, 160)}${where}`;
}

/** Writes come first. What the page only logged as an error is noise, unless `withLogged`. */
export function renderProblems(all: readonly Effects[], maxBytes: number, withLogged: boolean = false): string[] {
  const failed = all.flatMap(({ requests = [] }) => requests).filter(({ hasFailed }) => hasFailed);
  const errors = all.flatMap(({ errors = [] }) => errors);
  const others = failed.filter(({ isWrite }) => !isWrite);
  const parts = new Set([
    ...failed.filter(({ isWrite }) => isWrite).map(renderRequest),
    ...errors.filter(({ isUncaught }) => isUncaught).map(renderError),
    ...others.toSorted((a, b) => Number(b.isSameSite) - Number(a.isSameSite)).map(renderRequest),
    ...errors.filter(({ isUncaught }) => withLogged && !isUncaught).map(renderError),
  ]);
  if (!parts.size) return [];
  const more = parts.size > MOST_NAMED ? `; and ${parts.size - MOST_NAMED} more (the inspect op lists them)` : '';
  const line = `problems: ${[...parts].slice(0, MOST_NAMED).join('; ')}${more}`;
  return [clipBytes(line, Math.floor(Math.min(maxBytes, LONGEST_LINE)))];
}
