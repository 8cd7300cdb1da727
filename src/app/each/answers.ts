// Keeps what the caller or a person has answered for one row, so that the later rows do not ask again.
import { Failure } from '../../core/failure.js';
import { plural } from '../../core/text.js';
import type { AskPerson } from '../../ops/types.js';
import type { GoalResult } from '../../report/goal.js';
import { requireOffered } from '../../runner/choice.js';
import { failed } from '../../runner/interrupts.js';
import type { Halt } from '../../runner/result.js';
import type { Values } from '../../runner/step.js';
import type { GoalRequest } from '../goals/request.js';
import type { Batch, BatchRow } from './batch.js';

/** A choice is used again only where the question and every option read the same. */
function questionIn(result: GoalResult): string | undefined {
  if (result.status !== 'needs_decision') return undefined;
  return JSON.stringify([
    result.cause,
    result.options.map(({ does, element }) => [does, element?.name, element?.context]),
  ]);
}

export class Answers {
  values: Values = {};
  /** Set once a person has withheld consent, which ends the call. */
  refusal: Halt | undefined;
  readonly #labels: string[] = [];
  readonly #choices = new Map<string, number>();
  readonly #agreed = new Set<string>();

  /** Throws, and leaves the run paused, if a resume asks for what cannot be done. */
  check(first: GoalRequest, request: GoalRequest, paused: GoalResult | undefined): void {
    const textsOf = ({ task }: GoalRequest): string => task.steps.map(({ text }) => text).join('\n');
    if (request.task.hasOwnSteps && textsOf(request) !== textsOf(first))
      throw new Failure(
        'invalid_request',
        'a resume cannot change the steps of each',
        'Make a new call with the new steps',
      );
    requireOffered(request.choice || undefined, paused);
  }

  /** Takes a resume's answer to `paused`. */
  take({ choice, confirm, consent_to = [], task }: GoalRequest, paused: GoalResult): void {
    const question = questionIn(paused);
    if (question && choice) this.#choices.set(question, choice);
    this.#labels.push(...consent_to, ...(confirm && paused.status === 'needs_confirmation' ? [paused.label] : []));
    this.values = { ...this.values, ...task.values };
  }

  choiceFor(result: GoalResult): number | undefined {
    return this.#choices.get(questionIn(result) ?? '');
  }

  appliedTo(request: GoalRequest): GoalRequest {
    return { ...request, dry_run: false, consent_to: [...new Set([...(request.consent_to ?? []), ...this.#labels])] };
  }

  /** A row's pause, worded so that the caller knows how far the answer reaches. */
  forAllRows(halt: Halt, row: BatchRow, later: number): Halt {
    const cause = `row ${row.number}: ${halt.cause}`;
    const reach = `in ${plural(later, 'more row')}`;
    if (halt.status === 'needs_confirmation' && later)
      return { ...halt, cause, pending: `${halt.pending}, and the same ${reach}` };
    if (halt.status !== 'needs_decision') return { ...halt, cause };
    return {
      ...halt,
      cause,
      next: 'Resume with choice, which holds for every row that asks the same. With none, this row fails',
    };
  }

  /** Under `JEVMCP_CONFIRM=person`, asks once for all the rows that would ask in the same words. */
  askingOnce(ask: AskPerson, batch: Batch): AskPerson {
    return async (pending, withinMs) => {
      if (this.#agreed.has(pending)) return true;
      const rows = batch.rows.length - batch.counts.done;
      const agrees = await ask(rows > 1 ? `${pending}, for up to ${plural(rows, 'row')}` : pending, withinMs);
      if (agrees) this.#agreed.add(pending);
      else
        this.refusal = failed(
          'blocked_by_policy',
          `the user did not agree to ${pending}`,
          'Do not try it again unless they ask',
        );
      return agrees;
    };
  }
}
