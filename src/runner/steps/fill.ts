import { quote } from '../../core/text.js';
import { Grade } from '../../observer/grades.js';
import { elementGrader, fold } from '../../observer/matcher.js';
import type { PageElement } from '../../observer/model.js';
import { isSure } from '../../observer/sure.js';
import { act } from '../act.js';
import { detectBlocker } from '../blockers.js';
import { Halted } from '../interrupts.js';
import { belongsIn } from '../private-values.js';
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

/** The fields that fit a value's name best, and their grade. Among equal fields, the fields of `form` win. */
function fitOf(name: string, fields: readonly PageElement[], form?: string): { grade: number; fields: PageElement[] } {
  const graders = [...new Set([name, spaced(name)])].map(elementGrader);
  const groups = new Set(groupsNamed(spaced(name), fields));
  const gradeOf = (field: PageElement): number => {
    if (field.role === 'radio' && field.group) return groups.has(field) ? Grade.same : Grade.none;
    const isItsCode = [field.hints?.fieldName, field.hints?.id].some((code) => code && fold(code) === fold(name));
    const grade = Math.min(Math.max(...graders.map((each) => each(field)), isItsCode ? Grade.lead : 0), Grade.same);
    // The site's search box is no part of the form, so a part of its name is never enough.
    const isClear = isSure(spaced(name), field, { grade: grade as Grade }) && !(field.inSearch && grade === Grade.part);
    const isAside = field.covered || field.inSearch || (form !== undefined && field.form !== form);
    return isClear ? grade - (isAside ? 0.5 : 0) : Grade.none;
  };
  const grades = fields.map(gradeOf);
  const grade = Math.max(0, ...grades);
  return { grade, fields: grade ? fields.filter((_, index) => grades[index] === grade) : [] };
}

/**
 * Pairs each name with the one field whose label fits it, in page order. Better matches are bound first, so "name"
 * never takes the field "Last name" from a value called "last name".
 */
function bindByLabel(names: readonly string[], fields: readonly PageElement[], form?: string): Binding[] {
  const fits = names.map((name) => ({ name, ...fitOf(name, fields, form) })).sort((a, b) => b.grade - a.grade);
  const bound = new Map<PageElement, string>();
  for (const fit of fits) {
    const [field, other] = fit.fields.filter((each) => !bound.has(each));
    if (field && !other) bound.set(field, fit.name);
  }
  return [...bound].sort(([a], [b]) => fields.indexOf(a) - fields.indexOf(b)).map(([field, name]) => [name, field]);
}

/** Puts every value into its field. It remembers the values that are done, so a resume fills only the rest. */
export class FormFiller {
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

  /**
   * The names of the values that must find a field here. A value is exempt if another step uses it, or if a later "fill
   * the form" may use it.
   */
  get #required(): string[] {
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
      const bound = bindByLabel(this.#left, fields, ctx.run.log.currentForm);
      return bound.length ? bound : undefined;
    };
    const needsField = this.#required.length > 0 || !this.#done.size;
    let bound = await look();
    if (!bound && (await this.#chooseCaptioned())) return true;
    if (needsField) bound ??= await ctx.poll(ctx.targetTimeoutMs, look);
    if (bound) await this.#valueRecord(bound, 'local');
    else if (needsField) await this.#resolveUnclear(fields);
    return bound !== undefined || needsField;
  }

  /** Sets one value whose "field" is a caption over a row of options. False if no value has such a caption. */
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

  async #valueRecord(bound: Binding[], by: Found['by']): Promise<void> {
    const { run } = this.#ctx;
    for (const [name, element] of bound) {
      await setValue(this.#ctx, { element, by }, placeholderFor(name, run.values), 'set');
      this.#noteFilled(name, element);
    }
  }

  /** Handles the values that no label clearly fits: Jev binds them, or else the caller picks a field for the first. */
  async #resolveUnclear(fields: PageElement[]): Promise<void> {
    const ctx = this.#ctx;
    const names = this.#required;
    const [name] = names;
    const page = await ctx.fullSnapshot();
    const blocker = this.#used.size ? undefined : detectBlocker(page, ctx.run.log.history, names.join(' ') || 'form');
    if (blocker) throw new Halted(blocker);
    if (name === undefined || (!fields.length && !this.#used.size)) {
      throw new Halted(explain(page, 'the values', fields.length ? 'no_match' : 'no_control'));
    }
    const { decider } = ctx;
    const picked =
      decider && fields.length
        ? [...(await ctx.askModel(page, (situation) => decider.bindValues(situation, names, fields)))]
        : [];
    const bound = picked.filter(([each, field]) => belongsIn(ctx, each, field));
    if (bound.length) return this.#valueRecord(bound, 'jev');
    if (ctx.run.call.noFail) throw new Halted(explain(page, `the value ${quote(name)}`, 'no_match'));

    const equals = fitOf(name, fields).fields;
    // The model's pick comes first, so that it is among the options of a long form.
    const ordered = [...picked.flatMap(([each, field]) => (each === name ? field : [])), ...fields];
    const all = [...new Map(ordered.map((field) => [fieldKey(field), field])).values()];
    const cause = `${equals.length ? 'several fields fit' : 'no field clearly fits'} the value ${quote(name)}`;
    const options = [...(equals.length ? equals : all).slice(0, MOST_OPTIONS), null];
    const field = await ctx.ask(cause, options, (element) =>
      element ? { does: 'fill', element } : { does: 'leave it out' },
    );
    if (field) await this.#valueRecord([[name, field]], 'caller');
    else this.#done.add(name);
  }
}
