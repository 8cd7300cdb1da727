// Tells the fields of several lines apart: a plain text area, a rich editor, a code editor and a console.
import type { ElementFacts } from '../../model.js';
import { closest, isTrue, matches } from '../dom/dom.js';
import { editContextOf, isEditingHost } from '../dom/roles.js';
import { editorAround, proxy } from '../input/kinds/proxy.js';

function isCode(editor: Element): boolean {
  const isMarked = closest(editor, (at) => matches(at, 'code, pre, [role=code], [data-language]')) !== undefined;
  return isMarked || /mono|courier|consol|menlo/i.test(getComputedStyle(editor).fontFamily);
}

export function multilineOf(field: Element): ElementFacts['multiline'] {
  if (field instanceof HTMLTextAreaElement) {
    if (editorAround(field)) return 'code';
    return proxy.recognise(field, { text: '', placement: 'caret' }) ? 'console' : 'plain';
  }
  if (field instanceof HTMLInputElement || field.getAttribute('aria-multiline') === 'false') return undefined;
  const isOneLine = /^(?:combobox|searchbox|spinbutton)$/.test(field.getAttribute('role') ?? '');
  const isEditor =
    isTrue(field, 'aria-multiline') || ((isEditingHost(field) || editContextOf(field) !== undefined) && !isOneLine);
  return isEditor ? (isCode(field) ? 'code' : 'rich') : undefined;
}
