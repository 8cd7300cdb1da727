// Lets the server recognise a sensitive value that never left the page: it is told only a length and a hash.

export interface Fingerprint {
  length: number;
  hash: number;
}

const BASE = 0x01000193;

/** Default passwords hide nothing, and masking them would blank out the labels and addresses that use the word. */
export function isStockPassword(value: string): boolean {
  return /^(?:admin|administrator|demo|guest|pass|password|root|test|user)$/i.test(value);
}

export function fingerprintOf(text: string): Fingerprint {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, BASE) + text.charCodeAt(at)) | 0;
  return { length: text.length, hash };
}

/** Each index in `text` at which a substring with this fingerprint starts. A rolling hash makes this one pass. */
export function placesOf({ length, hash: wanted }: Fingerprint, text: string): number[] {
  if (text.length < length) return [];
  let weight = 1;
  for (let count = 0; count < length; count++) weight = Math.imul(weight, BASE);
  const places: number[] = [];
  let hash = 0;
  for (let at = 0; at < text.length; at++) {
    const leaving = at < length ? 0 : Math.imul(text.charCodeAt(at - length), weight);
    hash = (Math.imul(hash, BASE) + text.charCodeAt(at) - leaving) | 0;
    if (hash === wanted && at + 1 >= length) places.push(at + 1 - length);
  }
  return places;
}
