// A slider or spin button that is drawn by script and moved by arrow keys.

import { idOf } from '../../dom/registry.js';
import { declaredRole, takesText } from '../../dom/roles.js';
import { rawValueOf } from '../../snapshot/element-state.js';
import type { FieldKind } from './kind.js';

export interface SliderPlan {
  kind: 'slider';
  id: number;
  min: number;
  max: number;
}

export const slider: FieldKind<SliderPlan> = {
  recognise(field) {
    const role = declaredRole(field);
    if (takesText(field) || (role !== 'slider' && role !== 'spinbutton')) return undefined;
    const bound = (name: string, usual: number): number => Number(field.getAttribute(name) ?? usual);
    return {
      kind: 'slider',
      id: idOf(field),
      min: bound('aria-valuemin', role === 'slider' ? 0 : -1e9),
      max: bound('aria-valuemax', role === 'slider' ? 100 : 1e9),
    };
  },
  read: (element) => rawValueOf({ element, role: 'slider' }) ?? '',
  format: () => ({ decimalMark: '.' }),
};
