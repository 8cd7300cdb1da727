// Follows one row's ops, so that its record says "sent" before any input that could store it.
import type { PageElement, Role } from '../../observer/model.js';
import type { Op, OpName } from '../../ops/schema.js';
import type { OpResult, OpWatcher } from '../../ops/types.js';

export const ENTRIES: readonly OpName[] = ['type', 'select', 'toggle', 'upload'];
/** Any op that is in neither list may send, so a new op is safe before it is listed. */
const LOOKING: readonly OpName[] = [
  'nav',
  'back',
  'forward',
  'hover',
  'scroll',
  'wait',
  'wait_for_ref',
  'wait_for_text',
  'wait_for_load',
  'screenshot',
  'tab',
  'inspect',
  'emulate',
  'mock',
];
const FIELD_PARTS: readonly Role[] = ['textbox', 'searchbox', 'combobox', 'option', 'tab'];

export function maySend(op: Op, element: PageElement | undefined): boolean {
  if (op.op === 'type') return op.submit === true && !element?.inSearch;
  if (op.op === 'click') return !element || !(FIELD_PARTS.includes(element.role) || element.opensMenu);
  if (op.op === 'keys') return ![op.key ?? [], op.keys ?? []].flat().every((key) => /^(?:tab|escape)$/i.test(key));
  return !ENTRIES.includes(op.op) && !LOOKING.includes(op.op);
}

/** An app may store a row with no request that shows as a write, so every press counts until it proves harmless. */
export class SendWatcher implements OpWatcher {
  /** Records a change of `isSent`. If it throws, the op sends nothing. */
  record: (isSent: boolean) => void = () => {};
  /** A write has been answered since the last value was entered. */
  hasWritten = false;
  #isSent = false;
  #hasEntered = false;
  /** The row may be stored, whatever follows. */
  #isForGood = false;
  #wasSentBeforeOp = false;
  #lastPressFollowedLink = false;

  /** `stoppedEarly` is true if steps remain, so that a link which was followed only led to the form. */
  wasSent(stoppedEarly: boolean): boolean {
    return this.#isSent && (this.#isForGood || !(stoppedEarly && this.#lastPressFollowedLink));
  }

  async before(op: Op, element: PageElement | undefined): Promise<void> {
    const isEntry = ENTRIES.includes(op.op);
    // Presses that wrote nothing, before the first value, opened the form.
    if (isEntry && !this.#hasEntered && !this.#isForGood) this.#set(false);
    this.#wasSentBeforeOp = this.#isSent;
    if (maySend(op, element)) this.#set(true);
  }

  async after({ op, element, sent, requests, url, fromUrl }: OpResult): Promise<void> {
    const isPress = maySend(op, element);
    if (sent && ENTRIES.includes(op.op)) this.hasWritten = false;
    if (requests?.some(({ isWrite }) => isWrite)) {
      this.hasWritten = true;
      this.#isForGood = true;
      this.#set(true);
    } else if (isPress && sent) {
      this.#isForGood ||= this.#hasEntered || op.op === 'type';
      this.#lastPressFollowedLink = element?.role === 'link' && url !== fromUrl;
    } else if (isPress && !this.#wasSentBeforeOp) this.#set(false);
    this.#hasEntered ||= sent === true && ENTRIES.includes(op.op) && !element?.inSearch;
    this.#wasSentBeforeOp = this.#isSent;
  }

  #set(isSent: boolean): void {
    if (isSent === this.#isSent) return;
    this.record(isSent);
    this.#isSent = isSent;
  }
}
