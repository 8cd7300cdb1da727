// Several options of one group, such as the boxes Email and Post under the caption Channels.
import type { PageElement } from '../../observer/model.js';
import { listedIn } from '../../ops/handlers/option-wording.js';
import { act } from '../act.js';
import type { SetStep } from '../step.js';
import type { StepContext } from '../step-context.js';
import { fill } from '../values.js';
import { choosing } from './options.js';

/** Finds the option that a step with one value names, if it names one and not a field. */
type OptionFinder = (step: SetStep) => Promise<PageElement | undefined>;

function isOneOfSeveral({ role, checked }: PageElement): boolean {
  return checked !== undefined && !/radio|^tab$/.test(role);
}

/** The boxes that the step's list of values names. Empty unless each value surely names one. */
export async function optionsListed(ctx: StepContext, step: SetStep, find: OptionFinder): Promise<PageElement[]> {
  const [query] = step.queries;
  if (!query || step.verb === 'type' || step.queries.some(({ value }) => value !== query.value)) return [];
  const options: PageElement[] = [];
  for (const value of listedIn(fill(query.value, ctx.run.values))) {
    const option = await find({ ...step, queries: step.queries.map((each) => ({ ...each, value })) });
    if (!option || !isOneOfSeveral(option)) return [];
    options.push(option);
  }
  return options;
}

export async function chooseEach(ctx: StepContext, options: readonly PageElement[]): Promise<void> {
  for (const element of options) await act(ctx, { element, by: 'local', op: choosing(element) });
}
