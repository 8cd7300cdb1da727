// The SDK stops reading for good at a message that is too large. This keeps such a message from it.
import { Transform } from 'node:stream';
import * as z from 'zod';
import { jsonIn } from '../policy/providers/http.js';

const NEWLINE = 0x0a;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPENERS = [...Buffer.from('{[')];
const CLOSERS = [...Buffer.from('}]')];
const ENVELOPE_BYTES = 4_096;

const request = z.object({ id: z.union([z.string(), z.number()]), method: z.string() });

export type OversizeRequest = z.output<typeof request> & { bytes: number };

/** Keeps the top level of a JSON text, with every object and list in it emptied. The id may come after the bulk. */
class Envelope {
  readonly #kept: number[] = [];
  #depth = 0;
  #isInString = false;
  #isEscaped = false;

  add(bytes: Buffer): void {
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at] ?? 0;
      const before = this.#depth;
      if (this.#isEscaped) this.#isEscaped = false;
      else if (byte === QUOTE) this.#isInString = !this.#isInString;
      else if (this.#isInString) this.#isEscaped = byte === BACKSLASH;
      else if (OPENERS.includes(byte)) this.#depth++;
      else if (CLOSERS.includes(byte)) this.#depth--;
      if (Math.min(before, this.#depth) <= 1 && this.#kept.length < ENVELOPE_BYTES) this.#kept.push(byte);
    }
  }

  get request(): z.output<typeof request> | undefined {
    return request.safeParse(jsonIn(Buffer.from(this.#kept).toString())).data;
  }
}

/** Passes on each line of up to `maxBytes`, whole. A longer one is dropped, and `refuse` is told if it is a request. */
export function limitMessages(maxBytes: number, refuse: (request: OversizeRequest) => void): Transform {
  let parts: Buffer[] = [];
  let bytes = 0;
  let envelope: Envelope | undefined;

  const add = (part: Buffer): void => {
    parts.push(part);
    bytes += part.length;
    if (bytes <= maxBytes) return;
    envelope ??= new Envelope();
    for (const held of parts.splice(0)) envelope.add(held);
  };

  return new Transform({
    // Each line stays a chunk of its own, since the SDK would measure joined lines as one message.
    readableObjectMode: true,
    transform(chunk: Buffer, _encoding, done): void {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
        add(chunk.subarray(start, end + 1));
        start = end + 1;
        const refused = envelope?.request;
        if (refused) refuse({ ...refused, bytes });
        if (!envelope) this.push(Buffer.concat(parts));
        [parts, bytes, envelope] = [[], 0, undefined];
      }
      add(chunk.subarray(start));
      done();
    },
  });
}
