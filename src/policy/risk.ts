import type { PageElement } from '../observer/model.js';
import type { OpName } from '../ops/schema.js';
import type { ConsentRules } from '../safety/consent.js';
import type { Risk } from './thresholds.js';

const RISK_OF_OP: Partial<Record<OpName, Risk>> = {
  scroll: 'look',
  hover: 'look',
  type: 'enter',
  select: 'enter',
  toggle: 'enter',
  upload: 'submit',
  drag: 'submit',
  keys: 'submit',
  dialog: 'submit',
};

export function riskOf(op: OpName, element: PageElement | undefined, consent: ConsentRules): Risk {
  if ((op === 'click' || op === 'toggle') && element && consent.isConsequential(element.name)) return 'destroy';
  if (element?.inSearch && (op === 'click' || op === 'keys')) return 'navigate';
  if (op !== 'click') return RISK_OF_OP[op] ?? 'navigate';
  // A link, a tab or a menu only leads somewhere. What any other control does is unknown.
  const leads = element?.href !== undefined || element?.role === 'tab' || element?.opensMenu;
  return element?.submits ? 'submit' : leads ? 'navigate' : 'enter';
}
