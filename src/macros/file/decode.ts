import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { Failure } from '../../core/failure.js';

/** The text of a macro's file. It is refused if a byte fits no character, since a value would be replayed wrong. */
export function decodeMacro(bytes: Uint8Array): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Failure('invalid_request', 'the file is not UTF-8 text', 'Save it as UTF-8');
  }
}
