// Decides, by what the page has, whether a step's words are its verb and a target, one label, or a sentence.
import { hasWords } from '../../observer/matcher.js';
import { elementsOf } from '../resolve-target.js';
import type { Step } from '../step.js';
import type { StepContext } from '../step-context.js';
import { fill } from '../values.js';
import { hasTarget } from './conditional.js';
import { revealSearch } from './search.js';
import { dialogStepFor, lookForLabel, mayBeLabel } from './sentence.js';

/** A step as a reading stands for the words, as "accept the dialog" does for "confirm". */
export type Reading = 'step' | 'label' | 'sentence' | Step;

/** These verbs take any words, so only a button that is spelled just so, such as "Read more", outranks them. */
const TAKES_ANY_WORDS: readonly Step['kind'][] = ['read', 'collect', 'search', 'choose', 'sort', 'expand'];
/** Buttons are often labelled with these verbs: "Turn on notifications", "Toggle theme". */
const TOGGLE_IN_LABEL = /^(?:turn|switch|toggle|deselect|unselect)\s/i;

async function isSpelledAsButton(ctx: StepContext): Promise<boolean> {
  const { kind, text } = ctx.step;
  if (!TAKES_ANY_WORDS.includes(kind) || !(/^\p{Lu}/u.test(text) || /^\w+ (?:all|more)$/.test(text))) return false;
  const spelled = text.charAt(0).toUpperCase() + text.slice(1);
  return elementsOf(await lookForLabel(ctx)).some(({ name }) => name === spelled);
}

export async function readingOf(ctx: StepContext): Promise<Reading> {
  const { step } = ctx;
  if (await isSpelledAsButton(ctx)) return 'label';
  // Searching a page that has no search box, such as a flight form, takes more than one field.
  if (step.kind === 'search') return (await revealSearch(ctx)) || !ctx.decider ? 'step' : 'sentence';
  const isLabel = async (): Promise<boolean> => mayBeLabel(ctx) && (await lookForLabel(ctx)).kind !== 'none';
  if (ctx.loop?.alike.has(step)) return 'step';
  if (step.kind !== 'goal' && !step.loose) {
    const isToggle = step.kind === 'op' && TOGGLE_IN_LABEL.test(step.text);
    return isToggle && !(await hasTarget(ctx)) && (await isLabel()) ? 'label' : 'step';
  }
  const look = async (): Promise<Reading | undefined> => {
    if (step.kind !== 'goal' && (await hasTarget(ctx))) return 'step';
    return (await dialogStepFor(ctx)) ?? ((await isLabel()) ? 'label' : undefined);
  };
  // A model reads the page for itself, and waits for it if need be.
  if (step.kind === 'goal' && ctx.decider) return (await isSureLabel(ctx)) ? 'label' : 'sentence';
  return (await look()) ?? (await ctx.poll(ctx.targetTimeoutMs, look)) ?? 'sentence';
}

async function isSureLabel(ctx: StepContext): Promise<boolean> {
  if (!mayBeLabel(ctx) || (await ctx.snapshot()).dialog) return false;
  return (await lookForLabel(ctx)).kind === 'one';
}

/** "Save and continue" is not two steps on a page that has "Save and continue editing". */
export async function isPartOfLabel(ctx: StepContext): Promise<boolean> {
  const { step, driver, deadline, run } = ctx;
  if ((await ctx.snapshot()).dialog) return false;
  const label = fill((step.kind === 'op' && step.target?.queries[0]?.label) || step.text, run.values);
  return (await driver.candidates({ label }, deadline)).some(({ name }) => hasWords(name, label));
}
