import { Failure } from '../core/failure.js';
import { type Fingerprint, isStockPassword, placesOf } from '../core/fingerprint.js';
import { MASK } from '../core/sensitive.js';
import { quote } from '../core/text.js';
import { coversUrl, isNetworkUrl, parseEntry, parseUrl } from './hosts.js';
import { cutEchoes, echoPatterns, legacyFormEchoes } from './secret-echoes.js';

export interface Secret {
  name: string;
  value: string;
  /** Where it may be typed. With none it is still masked, and never typed. */
  domains: readonly string[];
}

interface Masked {
  value: string;
  mask: string;
  patterns: RegExp[];
}

interface Span {
  start: number;
  end: number;
  mask: string;
}

const PLACEHOLDER = /\{\{\s*secret\s*:\s*([^{}\s]*)\s*\}\}/gi;
const REMEMBERED = { values: 64, shortest: 3, longest: 8_192 };

function masking(value: string, mask: string): Masked {
  return { value, mask, patterns: echoPatterns(value) };
}

/** Puts named secrets into text that is about to be typed, and takes every secret out of text that is shown. */
export class Secrets {
  #secrets: readonly Secret[];
  #named: Masked[];
  #remembered = new Map<string, Masked>();
  #fingerprints: Fingerprint[] = [];

  constructor(secrets: readonly Secret[]) {
    this.#secrets = secrets;
    this.#named = secrets.map(({ name, value }) => masking(value, `{{secret:${name}}}`));
  }

  get isEmpty(): boolean {
    return this.#named.length + this.#remembered.size + this.#fingerprints.length === 0;
  }

  /** These same secrets, with room for the fingerprints of one tab's sensitive values. */
  forTab(): Secrets {
    const own = new Secrets([]);
    own.#secrets = this.#secrets;
    own.#named = this.#named;
    own.#remembered = this.#remembered;
    return own;
  }

  /** Masks whatever has one of these fingerprints from now on. The oldest make room. */
  recognise(fingerprints: readonly Fingerprint[]): void {
    if (fingerprints.length) this.#fingerprints = [...this.#fingerprints, ...fingerprints].slice(-REMEMBERED.values);
  }

  hasPlaceholder(text: string): boolean {
    return text.search(PLACEHOLDER) >= 0;
  }

  /** `text` with its `{{secret:NAME}}` filled in, for typing into the frame at `frameUrl`. */
  expand(text: string, frameUrl: string): string {
    return text.replace(PLACEHOLDER, (_, name: string) => {
      const secret = this.#find(name);
      assertTypeable(secret, frameUrl);
      return secret.value;
    });
  }

  /** Masks `value` from now on. The oldest values make room, and one or two characters are too few to tell. */
  remember(value: string): void {
    const text = value.trim().slice(0, REMEMBERED.longest);
    if (text.length < REMEMBERED.shortest || isStockPassword(text) || this.hasPlaceholder(text)) return;
    const masked = this.#remembered.get(text) ?? masking(text, MASK);
    this.#remembered.delete(text);
    this.#remembered.set(text, masked);
    const [oldest = ''] = this.#remembered.keys();
    if (this.#remembered.size > REMEMBERED.values) this.#remembered.delete(oldest);
  }

  redact(text: string): string {
    const spans = this.#spansIn(text);
    if (!spans.length) return text;
    // A mask is left whole, so that redacting twice does no harm when a secret is part of its own mask.
    for (const { 0: mask, index } of text.matchAll(PLACEHOLDER)) {
      const isOurs = this.#named.some((named) => named.mask === mask);
      if (isOurs) spans.push({ start: index, end: index + mask.length, mask });
    }
    let redacted = '';
    let done = 0;
    for (const { start, end, mask } of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
      // The pieces of a long secret share one mask.
      if (start > done || (start === done && !redacted.endsWith(mask))) redacted += text.slice(done, start) + mask;
      done = Math.max(done, end);
    }
    return redacted + text.slice(done);
  }

  /** A copy of plain data with every string value redacted; the value itself while nothing is secret. */
  redactDeep<T>(value: T): T {
    return this.isEmpty ? value : (this.#redactValue(value) as T);
  }

  #redactValue(value: unknown): unknown {
    if (typeof value === 'string') return this.redact(value);
    if (Array.isArray(value)) return value.map((item) => this.#redactValue(item));
    if (!value || Object.getPrototypeOf(value) !== Object.prototype) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.#redactValue(item)]));
  }

  #spansIn(text: string): Span[] {
    const spans: Span[] = [];
    const isCut = text.includes('…');
    for (const { value, mask, patterns } of [...this.#named, ...this.#remembered.values()]) {
      if (isCut) for (const span of cutEchoes(value, text)) spans.push({ ...span, mask });
      for (const span of legacyFormEchoes(value, text)) spans.push({ ...span, mask });
      for (const pattern of patterns) {
        for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
          if (match[0]) spans.push({ start: match.index, end: pattern.lastIndex, mask });
          else pattern.lastIndex++;
        }
      }
    }
    for (const fingerprint of this.#fingerprints)
      for (const start of placesOf(fingerprint, text))
        spans.push({ start, end: start + fingerprint.length, mask: MASK });
    return spans;
  }

  #find(name: string): Secret {
    const secret = this.#secrets.find((each) => each.name.toUpperCase() === name.toUpperCase());
    if (secret) return secret;
    const names = this.#secrets.map((each) => each.name).join(', ') || 'none';
    throw new Failure(
      'invalid_request',
      `there is no secret named ${quote(name)} (configured: ${names})`,
      'Ask the user to set JEVMCP_SECRET_<NAME> and JEVMCP_SECRET_<NAME>_DOMAINS',
    );
  }
}

function assertTypeable({ name, domains }: Secret, frameUrl: string): void {
  const url = parseUrl(frameUrl);
  const entries = domains.flatMap((domain) => parseEntry(domain) ?? []);
  if (url && isNetworkUrl(url) && entries.some((entry) => coversUrl(entry, url))) return;
  throw new Failure(
    'blocked_by_policy',
    domains.length
      ? `the secret ${name} is typed only on ${domains.join(', ')}, and this field is on ${quote(url?.host || frameUrl)}`
      : `the secret ${name} has no domains on which it may be typed`,
    `Check that this is the right site; only the user can change JEVMCP_SECRET_${name}_DOMAINS`,
  );
}

const SENSITIVE_PARAMETER =
  /passw(?:or)?d|passcode|passphrase|secret|token|credential|signature|(?:api|access|private)[-_]?key|(?:^|[^a-z])(?:pass|pwd?|pin|otp|cvv|cvc|ssn|jwt|auth|sig)(?![a-z])/i;

/** `url` without its credentials, and without the values of parameters that are named like secrets. */
export function maskSensitiveQuery(url: string): string {
  return url
    .replace(/^([a-z][a-z\d+.-]*:\/\/)[^/?#]*@/i, `$1${MASK}@`)
    .replace(
      /([?&#;])([^=?&#;]{1,100})=((?:[^?&#]|\?(?![^=?&#]{1,100}=))+)/g,
      (whole, lead: string, name: string, value: string) =>
        SENSITIVE_PARAMETER.test(name.replace(/%5[bd]/gi, '_')) && !value.startsWith('{{')
          ? `${lead}${name}=${MASK}`
          : whole,
    );
}
