// An editor that draws its text itself, and collects input in an EditContext or in a text area that is out of sight.

import { squeeze } from '../../dom/dom.js';
import { idOf } from '../../dom/registry.js';
import { editContextOf } from '../../dom/roles.js';
import type { FieldKind } from './kind.js';
import { editorAround } from './proxy.js';

export interface DrawnEditorPlan {
  kind: 'drawnEditor';
  id: number;
}

/** So few lines are all drawn, wherever the editor has scrolled. */
const FEW_LINES = 3;
/** An editor may fold or cut off the rest of a long line. */
const START_OF_LINE = 60;

export const drawnEditor: FieldKind<DrawnEditorPlan> = {
  recognise: (field) => (editorAround(field) ? { kind: 'drawnEditor', id: idOf(field) } : undefined),
  read: (field) => squeeze((editorAround(field) ?? field).textContent ?? '') || (editContextOf(field)?.text ?? ''),
  /** Only a selection gives the whole text, and reading again must not move the caret. So this goes by what is drawn. */
  compare(_, typed, held) {
    const bare = (text: string): string => text.replace(/[\s\p{Cf}]/gu, '');
    const lines = typed.split('\n').map(bare).filter(Boolean);
    const drawnText = bare(held);
    const drawn = lines.filter((line) => drawnText.includes(line.slice(0, START_OF_LINE)));
    return drawn.length >= (lines.length > FEW_LINES ? 1 : lines.length) ? 'reformatted' : 'different';
  },
};
