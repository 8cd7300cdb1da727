// Refuses a file that has a parameter where its step had plain text, which only happened to equal the value.

import { Failure } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import { hasWords } from '../../observer/wording.js';
import { parseStep } from '../../runner/grammar/parse.js';
import type { Values } from '../../runner/step.js';
import { fill, fillUrl, placeholdersIn, placeholdersOf, spaced } from '../../runner/values.js';
import { allSteps, type Macro } from './macro.js';
import { stringsIn } from './parameters.js';

/**
 * Throws `invalid_request` if a step learned from "set Office to Paris" would enter `{{city}}`, while another step
 * uses `{{city}}` by name and its value is not "Paris".
 */
export function refuseStrayParameters({ name: macro, steps }: Macro, values: Values): void {
  const byName = allSteps(steps).flatMap((step) => placeholdersIn(step.for ?? ''));
  for (const [at, step] of steps.entries()) {
    const sentence = step.for;
    if (step.kind !== 'action' || !sentence) continue;
    const stray = placeholdersOf(step.op).find(
      (name) => byName.includes(name) && !placeholdersIn(sentence).includes(name) && !hasWords(sentence, spaced(name)),
    );
    if (!stray || parseStep(sentence).some(({ kind }) => kind === 'fill' || kind === 'goal')) continue;
    const said = fill(sentence, values);
    const isAsSaid = (text: string): boolean =>
      !placeholdersIn(text).includes(stray) || hasWords(said, (step.op.op === 'nav' ? fillUrl : fill)(text, values));
    if (stringsIn(step.op).every(isAsSaid)) continue;
    throw new Failure(
      'invalid_request',
      `step ${at + 1} of the macro ${quote(macro)} uses {{${stray}}}, but was learned from ${quote(sentence, 160)}; nothing was done`,
      'Relearn the macro. If the parameter is meant, remove the step’s "for" from the file',
    );
  }
}
