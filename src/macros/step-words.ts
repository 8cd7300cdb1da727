// Reads from a step the words by which it names its control.

import { wordsOf } from '../observer/wording.js';
import type { Op } from '../ops/schema.js';
import type { Step, TargetQuery } from '../runner/step.js';

/** One reading of a step: the control's label, its place, and the value that the step gives it. */
export type Naming = TargetQuery & { value?: string };

const FILLER =
  /^(?:the|my|an?|in|of|for|with|and|on|under|to|s|row|line|section|dialog|modal|form|card|panel|group|menu|list|table|frame|item|entry)$/;
const ORDINAL = /^(?:first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|last|\d+(?:st|nd|rd|th))$/;
const TOKEN = /(?:\{\{[^{}]*\}\}|\S)+/g;

export function namingsOf(step: Step): Naming[] {
  if (step.kind === 'set') return step.queries;
  if (step.kind === 'recorded') {
    const { target = '', within }: Op & { target?: string; within?: string } = step.op;
    return target || within ? [{ label: target, within }] : [];
  }
  const targets = step.kind === 'op' ? [step.target, ...(step.listed ?? [])] : 'target' in step ? [step.target] : [];
  return targets.flatMap((target) => [...(target?.queries ?? []), ...(target?.longer ?? [])]);
}

/** Splits at spaces, but keeps a placeholder such as `{{first name}}` in one piece. */
export function tokensOf(words: string): string[] {
  return words.match(TOKEN) ?? [];
}

/** Whether the words only say what kind of place is meant, as "the" and "row" do. */
export function isFiller(words: string): boolean {
  return !words.includes('{{') && wordsOf(words).every((word) => FILLER.test(word));
}

export function ordinalsIn(words: string): string[] {
  return wordsOf(words.replace(/\{\{[^{}]*\}\}/g, ' ')).filter((word) => ORDINAL.test(word));
}
