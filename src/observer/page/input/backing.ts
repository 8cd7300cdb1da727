// A widget, such as a list of tags, may keep the page's own field out of sight and store its value there. That backing
// field has the label, but the widget hears only of text that goes into its visible editor.

import { labelsOf } from '../dom/accessible-name.js';
import { focusedElement, isRendered } from '../dom/dom.js';
import { elementOf, idOf } from '../dom/registry.js';
import { isEditingHost, isTextInput, takesText } from '../dom/roles.js';
import { editorAround } from './kinds/proxy.js';

const EDITABLE = 'input, textarea, [contenteditable]';

function isUnseen(field: Element): boolean {
  const { width, height, right, bottom } = field.getBoundingClientRect();
  const isParked = Math.min(right + scrollX, bottom + scrollY) < 0 && getComputedStyle(field).position !== 'static';
  return isParked || (width <= 1 && height <= 1);
}

/** A field with a label or a `name` of its own is another field of the form, and stands for nothing else. */
function editorsBeside(field: Element): Element[] {
  if (!isTextInput(field) || !isUnseen(field)) return [];
  return [field.previousElementSibling, field.nextElementSibling]
    .flatMap((box) => (!box ? [] : isEditingHost(box) ? box : [...box.querySelectorAll(EDITABLE)]))
    .filter((each) => takesText(each) && isRendered(each) && !isUnseen(each))
    .filter((each) => !each.hasAttribute('name') && !labelsOf(each).length);
}

/** The one visible editor that stands for this field, if it is a backing field. */
export function editorFor(field: Element): Element | undefined {
  const [editor, other] = editorsBeside(field);
  return other ? undefined : editor;
}

export function editorIdFor(id: number): number | undefined {
  const editor = editorFor(elementOf(id));
  return editor && idOf(editor);
}

/** Whether a person can neither see the field nor get to it. An editor's or a console's proxy is reached by keys. */
export function isUnreachable(field: Element): boolean {
  if (!isTextInput(field) || field === focusedElement() || !isUnseen(field) || editorAround(field)) return false;
  return editorsBeside(field).length > 0 || (field instanceof HTMLInputElement && field.tabIndex < 0);
}
