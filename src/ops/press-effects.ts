// What a press would do: by its label, by its icon, or by the question that it answers.
import type { FrameDocument } from '../browser/frames/frame-document.js';
import type { Deadline } from '../core/deadline.js';
import type { PageElement } from '../observer/model.js';
import type { Question } from '../observer/question.js';
import type { ConsentRules } from '../safety/consent.js';
import { deletesByIcon } from '../safety/icons.js';
import { appliesChoice, effectsOfAnswer, mayBeAnswer } from '../safety/questions.js';

export interface Pressed {
  document: FrameDocument;
  id: number;
  element: PageElement;
}

export interface PressEffects {
  effects: string[];
  /** The words by which consent names the control. */
  label: string;
  /** The question that gives the press its effects, where the label has none. */
  answers?: Question;
  /** The press carries out a list's chosen option, and `label` is that option's. */
  isOfChoice?: boolean;
}

const TAKES_VALUE = /^(?:combobox|listbox|slider|scroller)$/;
const ANSWERING_ROLES = /^(?:button|link|clickable)$/;

export function labelsOf({ name, aliases = [] }: PageElement): string[] {
  return [name, ...aliases];
}

export function canAnswer({ role }: PageElement): boolean {
  return ANSWERING_ROLES.test(role);
}

function byIcon(rules: ConsentRules, name: string): PressEffects | undefined {
  const effects = rules.effectsOf('delete');
  return effects.length ? { effects, label: /\p{L}/u.test(name) ? name : 'trash icon' } : undefined;
}

/** Undefined for a press that needs no consent. The page is asked only where the label leaves that open. */
export async function effectsOfPress(
  rules: ConsentRules,
  { document, id, element }: Pressed,
  deadline: Deadline,
): Promise<PressEffects | undefined> {
  const { role, name, editable, inDialog = false } = element;
  if (editable || TAKES_VALUE.test(role)) return undefined;
  for (const label of labelsOf(element)) {
    const effects = rules.effectsOf(label, role === 'button');
    if (effects.length) return { effects, label };
  }
  if (deletesByIcon(name, element.icons)) return byIcon(rules, name);
  if (!canAnswer(element)) return undefined;
  const mayAnswer = mayBeAnswer(name, inDialog && role === 'button');
  const mayApply = appliesChoice(name);
  if (!mayAnswer && !mayApply) return undefined;
  const question = await document.call(deadline, 'questionAnswered', id);
  const { choice = '' } = question;
  const chosen = mayApply ? rules.effectsOf(choice, false) : [];
  if (chosen.length) return { effects: chosen, label: choice, isOfChoice: true };
  if (!mayAnswer) return undefined;
  const effects = effectsOfAnswer(rules, question, name);
  if (!effects.length && deletesByIcon(name, question.icons)) return byIcon(rules, name);
  return effects.length ? { effects, label: name, answers: question } : undefined;
}
