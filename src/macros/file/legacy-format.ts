// Converts the macro files of jev-ultrafast-mcp, this project's predecessor, to version 1.

import { givenFields } from '../../core/fields.js';
import { roleNamed } from '../../observer/model.js';

type Json = Record<string, unknown>;

/** jev-ultrafast-mcp cut a name at this length. */
const NAME_CUT = 160;
/** jev-ultrafast-mcp stored a wait of any length, but on replay it waited no longer than this. */
const LONGEST_WAIT_MS = 15_000;

function fromTarget(input: unknown): unknown {
  const given = givenFields(input);
  if (!given) return input;
  const { label: _label, role, context, ...target } = given;
  const name = typeof target.name === 'string' ? target.name : '';
  return {
    ...target,
    ...(name.length >= NAME_CUT && { name: name.replace(/\s*\S*$/, '') || name, partial: true }),
    role: roleNamed(String(role)),
    context: context || undefined,
  };
}

function fromStep(input: unknown): unknown {
  const given = givenFields(input);
  if (!given) return input;
  const { target, key, ...step } = given;
  // jev-ultrafast-mcp stored a target for every op with a ref, but ignored the target of a scroll or a screenshot.
  const usesTarget = step.op !== 'scroll' && step.op !== 'screenshot';
  if (typeof step.ms === 'number') step.ms = Math.min(step.ms, LONGEST_WAIT_MS);
  return { ...step, [Array.isArray(key) ? 'keys' : 'key']: key, target: usesTarget ? fromTarget(target) : undefined };
}

/** The JSON of a file of jev-ultrafast-mcp, which has no version, in the shape of version 1. */
export function fromPredecessor({ goal, start_url, steps, ...rest }: Json): Json {
  return {
    ...rest,
    goal: goal || undefined,
    start_url: start_url || undefined,
    steps: Array.isArray(steps) ? steps.map(fromStep) : steps,
  };
}
