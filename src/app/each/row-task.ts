// What a goal's task needs of a table, and the goal that it makes of one row.
import { Failure, hasCode } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import type { MacroSummary } from '../../macros/summary.js';
import { isRef, selectorIn } from '../../observer/naming/selectors.js';
import { namesNeededBy } from '../../runner/found-values.js';
import type { Step, Values } from '../../runner/step.js';
import { fillUrl, placeholdersIn, placeholdersOf, placeholdersOfStep } from '../../runner/values.js';
import { toUrl } from '../../safety/domains.js';
import type { GoalRequest } from '../goals/request.js';
import type { Macros } from '../macros.js';
import { type ColumnNeeds, columnKey, type TableRow } from './read/table.js';
import { hashOf } from './row-identity.js';

function takesAllValues(step: Step): boolean {
  if ('body' in step) return step.body.some(takesAllValues);
  return step.kind === 'fill';
}

/** The placeholders that stand for a control's label or place. */
function namingsIn(step: Step): string[] {
  if ('body' in step) return step.body.flatMap(namingsIn);
  if (step.kind === 'recorded') return [];
  if (step.kind === 'set') return placeholdersOf(step.queries.map(({ label, within }) => [label, within]));
  return placeholdersOf([
    'target' in step && step.target,
    'dropOn' in step && step.dropOn,
    'path' in step && step.path,
  ]);
}

function startOf({ task: { url, steps } }: GoalRequest, saved: MacroSummary | undefined): string {
  const [first] = steps;
  const opened = first?.kind === 'op' && first.op.op === 'nav' ? first.op.url : undefined;
  const start = url ?? saved?.startUrl ?? opened;
  if (start !== undefined && !/^\.{0,2}\//.test(start)) return start;
  throw new Failure(
    'invalid_request',
    'each needs the address at which every row starts, so that no row finds what another left in the form',
    'Give url',
  );
}

export class RowTask {
  readonly needs: ColumnNeeds;
  readonly start: string;
  /** Tells this task from another that is run over the same rows. Checks are left out, since they enter nothing. */
  readonly fingerprint: string;
  readonly #names: string[];
  readonly #namings: string[];
  #saved: MacroSummary | undefined;
  #mustRelearn: boolean;

  static async of(request: GoalRequest, macros: Pick<Macros, 'inspect'>): Promise<RowTask> {
    if (request.task.steps.some(({ kind, loose }) => kind === 'collect' && !loose))
      throw new Failure(
        'invalid_request',
        'each cannot be given with a collect step',
        'Use read, or collect in a call of its own',
      );
    const canLearn = request.task.steps.length > 0 && !request.replay_only;
    const saved =
      request.macro === undefined
        ? undefined
        : await macros.inspect(request.macro).catch((error) => {
            // A broken file is reported when the first row plans its run.
            if (canLearn && hasCode(error, 'invalid_request')) return undefined;
            throw error;
          });
    return new RowTask(request, saved);
  }

  private constructor(
    private readonly request: GoalRequest,
    saved: MacroSummary | undefined,
  ) {
    const { macro, relearn = false, task } = request;
    const { url = '', steps, verify, values } = task;
    const own = [...placeholdersIn(url), ...steps.flatMap(placeholdersOfStep), ...placeholdersOf(verify)];
    const parameters = relearn && steps.length ? [] : (saved?.parameters ?? []);
    // A name that a step reads from the page needs no column.
    const kept = new Set<string>();
    const needed = [...placeholdersIn(url), ...namesNeededBy(steps, kept), ...parameters];
    if (steps.length) needed.push(...placeholdersOf(verify).filter((name) => !kept.has(name)));
    this.#names = [...new Set([...own, ...parameters])];
    this.#namings = steps.flatMap(namingsIn);
    this.#saved = saved;
    this.#mustRelearn = relearn;
    const isGiven = (name: string): boolean => Object.hasOwn(values, name);
    const isFree = steps.some(({ kind }) => kind === 'goal') && this.#names.every(isGiven);
    const fillsForm = saved?.steps.some((words) => /^\W*fill\b.*\bform\b/i.test(words)) ?? false;
    this.needs = {
      required: [...new Set(needed)].filter((name) => !isGiven(name)),
      optional: this.#names,
      takesAll: steps.some(takesAllValues) || isFree || fillsForm,
    };
    this.start = startOf(request, saved);
    this.fingerprint = hashOf([this.start, macro ?? steps.map(({ text }) => text), Object.entries(values).sort()]);
  }

  /** The origin that the rows go to, or nothing if a column names it. */
  get site(): string {
    const address = fillUrl(this.start, this.request.task.values).replace(/\{\{.*/s, '');
    return /^(?:\w+:\/*)?$/.test(address) ? '' : new URL(toUrl(address)).origin;
  }

  /** The row, with a fault if a cell that names a control would be taken for a selector or a ref. */
  checked(row: TableRow): TableRow {
    const isCode = ([column, text]: [string, string]): boolean => {
      const isSelector = selectorIn(text) !== undefined;
      if (!isSelector && !isRef(text)) return false;
      // Any parameter of a macro may name a control, and a macro takes selectors but no refs.
      const names = [...this.#namings, ...(isSelector ? (this.#saved?.parameters ?? []) : [])];
      return names.some((name) => columnKey(name) === columnKey(column));
    };
    const code = Object.entries(row.cells).find(isCode);
    return code && !row.fault
      ? { ...row, fault: `${quote(code[1])} would be read as a selector or a ref, and not as a label` }
      : row;
  }

  /** `extra` are the values that resumes have brought. A cell wins over a value of the same name. */
  requestFor({ cells }: TableRow, extra: Values): GoalRequest {
    const { request } = this;
    const values = new Map(Object.entries({ ...request.task.values, ...extra }));
    for (const [column, text] of Object.entries(cells)) {
      const isSame = (name: string): boolean => columnKey(name) === columnKey(column);
      const names = this.#names.filter(isSame);
      // "fill the form" leaves a field alone if its cell is empty.
      if (!names.length && !text) continue;
      for (const name of [...values.keys()].filter(isSame)) values.delete(name);
      for (const name of names.length ? names : [column]) values.set(name, text);
    }
    const macro = this.#suitsMacro(cells) ? request.macro : undefined;
    const task = { ...request.task, values: Object.fromEntries(values) };
    return { ...request, macro, relearn: macro !== undefined && this.#mustRelearn, task };
  }

  /** Takes note of the macro that a row has just learned or replayed. */
  noteMacro(saved: MacroSummary | undefined): void {
    this.#saved = saved;
    this.#mustRelearn = false;
  }

  /**
   * A macro keeps "fill the form" as the fields that one row had. So a row with other cells runs by the call's steps,
   * if there are any.
   */
  #suitsMacro(cells: TableRow['cells']): boolean {
    if (!this.request.task.steps.some(takesAllValues)) return true;
    const parameters = this.#mustRelearn ? undefined : this.#saved?.parameters.map(columnKey);
    return Object.entries(cells).every(([column, text]) => text && parameters?.includes(columnKey(column)) !== false);
  }
}
