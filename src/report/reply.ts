import { describeFailure, type FailureReport } from '../core/failure.js';
import { byteLength, clipBytes, oneLine } from '../core/text.js';

const CUT_NOTE = '! the rest of this reply did not fit; ask for less at a time';

/** What a caller reads. */
export interface Reply {
  text: string;
  isError?: boolean;
  images?: { base64: string; mimeType: string }[];
  /** The caller asked for more text than the usual cap, and gets it. */
  isUncapped?: boolean;
}

export function bytesOf(lines: readonly string[]): number {
  return lines.reduce((sum, line) => sum + byteLength(line) + 1, 0);
}

/** The leading lines that fit. */
export function fitLines(lines: readonly string[], maxBytes: number): string[] {
  let left = maxBytes;
  const firstOver = lines.findIndex((line) => {
    left -= byteLength(line) + 1;
    return left < 0;
  });
  return lines.slice(0, firstOver < 0 ? undefined : firstOver);
}

export function failureReply(failure: FailureReport): Reply {
  return { text: oneLine(describeFailure(failure)), isError: true };
}

/** Every reply's text passes through here, which keeps it within the cap and well-formed whatever a renderer did. */
export function outgoingText({ text, isUncapped }: Reply, maxBytes: number): string {
  const whole = text.toWellFormed();
  if (isUncapped || byteLength(whole) <= maxBytes) return whole;
  return `${clipBytes(whole, maxBytes - byteLength(CUT_NOTE) - 1)}\n${CUT_NOTE}`;
}
