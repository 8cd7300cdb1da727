import { askedOps } from '../../runner/asked-ops.js';
import type { RequestBatch } from '../request-batch.js';
import type { Operation } from './operation.js';

/** The console, the network, a screenshot and emulation, where the goal mentions them. */
export function onRequest({ situation: { step, history }, describer }: RequestBatch): Operation[] {
  return askedOps(step, history).map(({ name, summary, op }) => ({
    name,
    summary: describer.own(summary),
    action: { op },
  }));
}
