import { actionKey, type MoveLimits } from '../../runner/decider.js';
import type { Action } from '../../runner/step.js';
import type { RequestBatch } from '../request-batch.js';
import { onElements } from './element-operations.js';
import type { Operation } from './operation.js';
import { onPage } from './page-operations.js';
import { onRequest } from './requested-operations.js';

const ON_DIALOG: Operation[] = [
  { name: 'ACCEPT_DIALOG', summary: 'Accept the open dialog (OK)', action: { op: { op: 'dialog', accept: true } } },
  {
    name: 'DISMISS_DIALOG',
    summary: 'Dismiss the open dialog (Cancel)',
    action: { op: { op: 'dialog', accept: false } },
  },
];

/** Everything that could usefully be done on the page. The page's text cannot add an operation or a target. */
export function operationsFor(batch: RequestBatch, limits: MoveLimits): Operation[] {
  const { page } = batch.situation;
  if (page.dialog) return page.dialog.type === 'alert' ? ON_DIALOG.slice(0, 1) : ON_DIALOG;
  const isOpen = (action: Action): boolean => limits.withdrawn.size === 0 || !limits.withdrawn.has(actionKey(action));
  const usual = [...onElements(batch, limits), ...onPage(batch, limits)].flatMap((operation): Operation[] => {
    if ('action' in operation) return isOpen(operation.action) ? [operation] : [];
    const options = operation.options.filter(({ item }) => isOpen(item));
    return options.length ? [{ ...operation, options }] : [];
  });
  return [...usual, ...onRequest(batch)];
}
