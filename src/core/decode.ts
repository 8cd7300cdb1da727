import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** A file's text: UTF-8, or what its byte order mark says. A byte that fits no character becomes U+FFFD. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
}

/** Whether decoded text shows that its file had another encoding. */
export function isMisdecoded(text: string): boolean {
  return /[\0\ufffd]/.test(text);
}
