// Weighs a failed write against the writes of the same input that worked.
import { wordsOf } from '../../observer/wording.js';
import { parseUrl } from '../../safety/hosts.js';
import { carries, type RequestCause } from './writes.js';

export interface Write {
  /** Grows in the order of sending. */
  number: number;
  method: string;
  url: string;
  /** Undefined if the browser did not pass it on, as with a file or a long text. */
  body: string | undefined;
  status?: number;
  /** The ids that its answer names. */
  ids: readonly string[];
}

/** Statuses that say "there is no such record" or "there is one already", so that a page tries the other method. */
const WRONG_METHOD = [404, 405, 409, 412];
/** Statuses by which an app turns down what was asked of it. */
const TURNED_DOWN = [402, 409, 412, 422, 423];

/** The parts of the path that name a resource. */
function segmentsOf({ url }: Write): string[] {
  return (parseUrl(url)?.pathname ?? '').split('/').filter((part) => !/^(?:|api|rest|v\d+)$/i.test(part));
}

/** Whether `failed` was a try at a record that a later write then stored, as with PUT 404 and then POST. */
export function isSuperseded(failed: Write, worked: readonly Write[], { typed }: RequestCause): boolean {
  const { body, status = 0 } = failed;
  if (!WRONG_METHOD.includes(status) || body === undefined) return false;
  const sent = typed.filter((text) => carries(body, [text]));
  return worked.some((other) => {
    const [own, others] = [segmentsOf(failed), segmentsOf(other)];
    const isSameResource =
      Math.abs(own.length - others.length) <= 1 && own.every((part, at) => part === (others[at] ?? part));
    const hasValues = carries(other.body ?? '', typed) && sent.every((text) => carries(other.body ?? '', [text]));
    const isOtherMethod = other.method !== failed.method && other.method !== 'DELETE';
    return other.number > failed.number && isOtherMethod && isSameResource && hasValues;
  });
}

/**
 * Whether `failed` is the page's own business, such as telemetry: another write stored what was typed, and nothing ties
 * this one to the task. `chosen` has the labels of the boxes, lists and options that were set.
 */
export function isIncidental(
  failed: Write,
  worked: readonly Write[],
  { typed, label }: RequestCause,
  chosen: readonly string[],
): boolean {
  const { method, url, body, status = 0 } = failed;
  const saves = worked.filter((other) => carries(other.body ?? '', typed));
  // A POST with no body is a command, such as /publish, and reports nothing.
  if (method !== 'POST' || !body || !saves.length || TURNED_DOWN.includes(status)) return false;
  const segments = segmentsOf(failed);
  const path = segments.join('/').toLowerCase();
  const words = new Set(`${path} ${body}`.toLowerCase().split(/[^\p{L}\p{N}-]+/u));
  const stems = (text: string): string[] => wordsOf(text).flatMap((word) => (word.length > 3 ? word.slice(0, 5) : []));
  const hasValue =
    carries(`${url} ${body}`, typed) ||
    typed.some((text) => words.has(text.toLowerCase())) ||
    chosen.flatMap(stems).some((stem) => `${path} ${body}`.toLowerCase().includes(stem));
  const followsSave = saves.some(
    (save) => segmentsOf(save)[0] === segments[0] || save.ids.some((id) => words.has(id.toLowerCase())),
  );
  return !hasValue && !followsSave && !stems(label).some((stem) => path.includes(stem));
}
