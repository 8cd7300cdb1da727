// A step that is an op in JSON, for what no wording says: `{"op": "tab", "action": "switch", "index": 0}`.
import { Failure } from '../../core/failure.js';
import { callHint } from '../../core/hints.js';
import { quote } from '../../core/text.js';
import { roleNamed } from '../../observer/model.js';
import { type Op, parseOp } from '../../ops/schema.js';
import type { OpStep } from '../step.js';

const OP_OBJECT = /^\s*\{\s*"\w+"\s*:/;

type Named = Op & Partial<Record<'target' | 'role' | 'within' | 'to' | 'ref', string>> & { confirm?: boolean };

export function parseOpStep(text: string): OpStep | undefined {
  if (!OP_OBJECT.test(text)) return undefined;
  const refuse = (cause: string, next: string): never => {
    throw new Failure('invalid_request', `the step ${quote(text)} ${cause}`, next);
  };
  let given: unknown;
  try {
    given = JSON.parse(text);
  } catch {
    refuse('is not JSON', 'Write it like {"op": "scroll", "amount": 200}');
  }
  const { target, role, within, to, ref, confirm, ...op }: Named = parseOp(given, 'the step');
  // Steps are kept in macros and test files, which people pass around.
  if (op.op === 'eval' || op.op === 'cdp') refuse('runs code, which no step may', `Send it with ${callHint('act')}`);
  if (confirm !== undefined) refuse('has confirm, and a step cannot give consent', 'Use consent_to');
  const known = roleNamed(role ?? '');
  if (role && !known) refuse(`has the unknown role ${quote(role)}`, 'Give one such as button, or leave it out');
  const step = { kind: 'op', text: text.trim() } as const;
  // What is waited for need not be there yet, so the op looks for it itself.
  if (op.op === 'wait_for_ref') return { ...step, op: parseOp(given) };
  const label = ref ?? target;
  return {
    ...step,
    op: op as Op,
    ...(label !== undefined && { target: { queries: [{ label, within, roles: known && [known] }] } }),
    ...(to !== undefined && { dropOn: { queries: [{ label: to }] } }),
  };
}
