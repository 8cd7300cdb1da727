// Tells the steps that cannot carry a task forward from those that can.
import type { Op, OpName } from '../ops/schema.js';
import type { Step } from './step.js';

/** Ops that only look at the page, wait for it or set up its surroundings. */
export const LOOKING: readonly OpName[] = [
  'wait',
  'wait_for_text',
  'wait_for_ref',
  'wait_for_load',
  'screenshot',
  'inspect',
  'scroll',
  'mock',
  'emulate',
];

function opOf(step: Step): Op | undefined {
  return step.kind === 'op' || step.kind === 'recorded' ? step.op : undefined;
}

export function savesStorage(step: Step): boolean {
  const op = opOf(step);
  return op?.op === 'storage' && op.action === 'save';
}

/** Whether the step sends nothing to the app. */
export function isPassive(step: Step): boolean {
  const op = opOf(step);
  return op ? LOOKING.includes(op.op) || savesStorage(step) : ['read', 'collect', 'keep'].includes(step.kind);
}
