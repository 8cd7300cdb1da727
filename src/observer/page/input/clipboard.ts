// Paste and copy events that carry their own data, so that the person's clipboard is never touched. An editor that
// indents lines or closes brackets as they are typed takes pasted text as it is.

import { compareReadBack } from '../../read-back.js';
import { elementOf } from '../dom/registry.js';
import { editContextOf, isTextInput } from '../dom/roles.js';
import { editorAround } from './kinds/proxy.js';
import { type FieldReadBack, shownValue, startIn } from './typed.js';

/** Returns whether the page handled the event. The browser does nothing for one that a script made. */
function dispatch(field: Element, type: 'paste' | 'copy', clipboardData: DataTransfer): boolean {
  return !field.dispatchEvent(
    new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}

/** Offers the text to the page's paste handlers, and says whether one took it. */
export function offerPaste(id: number, text: string): boolean {
  const data = new DataTransfer();
  data.setData('text/plain', text);
  return dispatch(elementOf(id), 'paste', data);
}

/** Replaces all the text of an input or text area with what the latest typing should have left there. */
export function pasteOver(id: number, typed: string): void {
  const field = elementOf(id);
  const around = startIn(field)?.around;
  if (!isTextInput(field) || !around) return;
  const whole = around.join(typed);
  field.select();
  if (!offerPaste(id, whole)) {
    field.value = whole;
    field.dispatchEvent(
      new InputEvent('input', { inputType: 'insertFromPaste', data: whole, bubbles: true, composed: true }),
    );
  }
  const caret = whole.length - around[1].length;
  if (field.selectionStart !== null) field.setSelectionRange(caret, caret);
}

/**
 * Compares an editor's selection with the text. An editor may draw only some of its lines, and copies them all. Null
 * if the editor does not say what is selected.
 */
export function readSelection(id: number, typed: string, isEnd: boolean): FieldReadBack | null {
  const field = elementOf(id);
  const data = new DataTransfer();
  const isHandled = dispatch(field, 'copy', data) || data.types.includes('text/plain');
  // Some editors put the selection into their field, for the browser to copy.
  const copied = isHandled ? data.getData('text/plain') : isTextInput(field) ? field.value : editContextOf(field)?.text;
  if (copied === undefined) return null;
  const [held, text] = [copied, typed].map((each) => each.replace(/\r\n?/g, '\n')) as [string, string];
  // With nothing selected, many editors copy the empty line.
  const part = isEnd ? held.slice(-text.length) : !text && held === '\n' ? '' : held;
  const verdict = compareReadBack(text, part, { lines: 'plain' });
  return { verdict, value: shownValue(field, held) };
}

/** Whether the editor of this proxy draws the text's last line, which is where the caret is after a paste. */
export function drawsLastLine(id: number, typed: string): boolean {
  const bare = (text: string): string => text.replace(/\s/g, '');
  const field = elementOf(id);
  return bare(`${editorAround(field)?.textContent ?? ''}${editContextOf(field)?.text ?? ''}`).includes(
    bare(typed.trim().split('\n').at(-1) ?? ''),
  );
}
