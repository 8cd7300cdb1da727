// An editable element: rich text, or a code editor that draws its lines in the element itself.

import { idOf } from '../../dom/registry.js';
import { isEditingHost } from '../../dom/roles.js';
import { rawValueOf } from '../../snapshot/element-state.js';
import type { FieldKind } from './kind.js';

export interface EditorPlan {
  kind: 'editor';
  id: number;
  isCode: boolean;
}

function isCode(field: Element): boolean {
  const { fontFamily, whiteSpaceCollapse } = getComputedStyle(field);
  return /mono|courier|consolas/i.test(fontFamily) && whiteSpaceCollapse !== 'collapse';
}

/** Where bare text and blocks alternate, the browser's rendered text doubles empty lines. */
function hasCountableLines(field: Element): boolean {
  return !field.querySelector('div, p') || field.children.length === field.childNodes.length;
}

export const editor: FieldKind<EditorPlan> = {
  recognise: (field) => (isEditingHost(field) ? { kind: 'editor', id: idOf(field), isCode: isCode(field) } : undefined),
  read: (element) => rawValueOf({ element, role: 'textbox' }) ?? '',
  format: (field) => ({ lines: isCode(field) && hasCountableLines(field) ? 'plain' : 'rich' }),
};
