import { quote } from '../../core/text.js';
import { Grade } from '../../observer/grades.js';
import { elementGrader, FIELD_ROLES, fold } from '../../observer/matcher.js';
import type { PageElement } from '../../observer/model.js';
import { act } from '../act.js';
import { detectBlocker } from '../blockers.js';
import { Halted } from '../interrupts.js';
import { explain, type Found, MOST_OPTIONS } from '../resolve-target.js';
import type { StepContext } from '../step-context.js';
import { placeholderFor, spaced } from '../values.js';
import { choosing, optionAfter } from './options.js';
import { groupsNamed } from './set.js';
import { setValue, VALUE_ROLES } from './set-value.js';

type Binding = [name: string, field: PageElement];

/** A radio stands for its whole group. */
function fieldKey({ role, group, ref }: PageElement): string {
  return role === 'radio' && group ? `group ${group}` : ref;
}

/** The fields that fit the name best, and how well. Of equals, those of `form` win. */
function fitOf(name: string, fields: readonly PageElement[], form?: string): { grade: number; fields: PageElement[] } {
  const graders = [...new Set([name, spaced(name)])].map(elementGrader);
  const groups = new Set(groupsNamed(spaced(name), fields));
  const gradeOf = (field: PageElement): number => {
    if (field.role === 'radio' && field.group) return groups.has(field) ? Grade.same : Grade.none;
    const isItsCode = [field.hints?.fieldName, field.hints?.id].some((code) => code && fold(code) === fold(name));
    const grade = Math.min(Math.max(...graders.map((each) => each(field)), isItsCode ? Grade.lead : 0), Grade.same);
    // A part of a name is enough only for a field to type in; the site's search box is no part of the form.
    const isClear =
      grade >= ((FIELD_ROLES.includes(field.role) || field.opensMenu) && !field.inSearch ? Grade.part : Grade.lead);
    const isAside = field.covered || field.inSearch || (form !== undefined && field.form !== form);
    return isClear ? grade - (isAside ? 0.5 : 0) : Grade.none;
  };
  const grades = fields.map(gradeOf);
  const grade = Math.max(0, ...grades);
  return { grade, fields: grade ? fields.filter((_, index) => grades[index] === grade) : [] };
}

/** The names whose labels settle their fields, in page order. Whole names go first, so a part never takes their field. */
function bindByLabel(names: readonly string[], fields: readonly PageElement[], form?: string): Binding[] {
  const fits = names.map((name) => ({ name, ...fitOf(name, fields, form) })).sort((a, b) => b.grade - a.grade);
  const bound = new Map<PageElement, string>();
  for (const fit of fits) {
    const [field, other] = fit.fields.filter((each) => !bound.has(each));
    if (field && !other) bound.set(field, fit.name);
  }
  return [...bound].sort(([a], [b]) => fields.indexOf(a) - fields.indexOf(b)).map(([field, name]) => [name, field]);
}

/** Puts every value into its field. It keeps its place, so a resume fills only what is left. */
export class Filling {
  readonly #ctx: StepContext;
  readonly #done = new Set<string>();
  readonly #used = new Set<string>();

  constructor(ctx: StepContext) {
    this.#ctx = ctx;
  }

  async run(): Promise<void> {
    while (await this.#ctx.attempt(() => this.#advance()));
  }

  get #left(): string[] {
    return Object.keys(this.#ctx.run.values).filter((name) => !this.#done.has(name));
  }

  /** A value that another step uses, or that a later `fill the form` may, need have no field here. */
  get #owed(): string[] {
    const { ahead, log, namedValues } = this.#ctx.run;
    if (this.#used.size && ahead.some(({ kind }) => kind === 'fill')) return [];
    return this.#left.filter((name) => !log.entered.has(name) && !namedValues.includes(name));
  }

  /** One round of binding and filling; false when nothing is left. Fields may appear as others are filled. */
  async #advance(): Promise<boolean> {
    const ctx = this.#ctx;
    if (!Object.keys(ctx.run.values).length) {
      const next = 'Resume with values: each field’s label and its text';
      throw new Halted({ status: 'needs_value', names: [], cause: 'there are no values to fill the form with', next });
    }
    if (!this.#left.length) return false;
    let fields: PageElement[] = [];
    const look = async (): Promise<Binding[] | undefined> => {
      fields = (await ctx.controls([...VALUE_ROLES, 'button'])).filter(
        (field) => (field.role !== 'button' || field.opensMenu) && !this.#used.has(fieldKey(field)) && !field.disabled,
      );
      const bound = bindByLabel(this.#left, fields, ctx.run.log.formAtHand);
      return bound.length ? bound : undefined;
    };
    const isOwing = this.#owed.length > 0 || !this.#done.size;
    let bound = await look();
    if (!bound && (await this.#chooseCaptioned())) return true;
    if (isOwing) bound ??= await ctx.poll(ctx.targetTimeoutMs, look);
    if (bound) await this.#give(bound, 'local');
    else if (isOwing) await this.#settleUnclear(fields);
    return bound !== undefined || isOwing;
  }

  /** Sets one value whose "field" is a caption over a row of options. False if there is none such. */
  async #chooseCaptioned(): Promise<boolean> {
    const ctx = this.#ctx;
    const { values, log } = ctx.run;
    for (const name of this.#left.filter((each) => !log.entered.has(each))) {
      const element = await optionAfter(ctx, spaced(name), values[name] ?? '');
      if (!element) continue;
      await act(ctx, { op: choosing(element), element, by: 'local' });
      this.#noteFilled(name, element);
      return true;
    }
    return false;
  }

  #noteFilled(name: string, field: PageElement): void {
    this.#ctx.run.log.entered.add(name);
    this.#done.add(name);
    this.#used.add(fieldKey(field));
  }

  async #give(bound: Binding[], by: Found['by']): Promise<void> {
    const { run } = this.#ctx;
    for (const [name, element] of bound) {
      await setValue(this.#ctx, { element, by }, placeholderFor(name, run.values), 'set');
      this.#noteFilled(name, element);
    }
  }

  async #settleUnclear(fields: PageElement[]): Promise<void> {
    const ctx = this.#ctx;
    const names = this.#owed;
    const [name] = names;
    const page = await ctx.fullSnapshot();
    const blocker = this.#used.size ? undefined : detectBlocker(page, ctx.run.log.history, names.join(' ') || 'form');
    if (blocker) throw new Halted(blocker);
    if (name === undefined || (!fields.length && !this.#used.size)) {
      throw new Halted(explain(page, 'the values', fields.length ? 'no_match' : 'no_control'));
    }
    const { decider } = ctx;
    const bound =
      decider && fields.length
        ? [...(await ctx.consult(page, (situation) => decider.bindValues(situation, names, fields)))]
        : [];
    if (bound.length) return this.#give(bound, 'jev');
    if (ctx.run.call.noFail) throw new Halted(explain(page, `the value ${quote(name)}`, 'no_match'));

    const equals = fitOf(name, fields).fields;
    const all = [...new Map(fields.map((field) => [fieldKey(field), field])).values()];
    const cause = `${equals.length ? 'several fields fit' : 'no field clearly fits'} the value ${quote(name)}`;
    const options = [...(equals.length ? equals : all).slice(0, MOST_OPTIONS), null];
    const field = await ctx.ask(cause, options, (element) =>
      element ? { does: 'fill', element } : { does: 'leave it out' },
    );
    if (field) await this.#give([[name, field]], 'caller');
    else this.#done.add(name);
  }
}
