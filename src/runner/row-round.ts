// One round of `for each row`. Its steps get a driver that looks in the round's own row first, and never in another.
import type { Deadline } from '../core/deadline.js';
import { Failure } from '../core/failure.js';
import { quote } from '../core/text.js';
import type { Driver } from '../driver/driver.js';
import type { Evidence } from '../observer/grades.js';
import type { Description, LookUpOptions, Match, PageElement } from '../observer/model.js';
import { elementsOf } from '../observer/naming/best-match.js';
import type { FoundText, Scope, TextQuery } from '../observer/scope.js';
import type { Op } from '../ops/schema.js';
import type { OpOptions, OpResult } from '../ops/types.js';
import type { ListCursor } from '../rows/list.js';
import type { RowLedger } from '../rows/row-ledger.js';

/** What the rounds of one `for each row` share. */
export interface RowLoop {
  cursor: ListCursor;
  ledger: RowLedger;
  /** How well the first round matched each target. No later round acts on less. */
  evidence: Map<string, Evidence>;
  /** The labels that have been found in a row. A row that lacks one does not borrow it from the page. */
  labelsInRows: Set<string>;
  /** A field that a round has set, where nothing has been pressed or stored since. */
  unsent?: PageElement;
  /** The steps use the row's cells, so they may do all their work outside the list. */
  usesCells: boolean;
}

/** The parts of a page that shows the list. `own` has no refs once the row has gone. */
interface Parts {
  own: Scope;
  others: Scope;
  outside: Scope;
}

const NONE: Match = { kind: 'none', candidates: [] };
const isControl = (match: Match): boolean => elementsOf(match).some(({ plain }) => !plain);
const isOnTop = ({ inDialog, justOpened, covered }: PageElement): boolean =>
  Boolean(inDialog ?? justOpened) && !covered;

export class RowRound {
  /** An op of this round has sent input. */
  hasActed = false;
  /** An op of this round has loaded another document or opened another tab. */
  hasLoaded = false;
  /** How many times an op has changed the address. */
  moves = 0;
  /** The text outside the list before the round first acted. */
  #textBefore: string[] | undefined;
  /** The last look at the list, which holds until something may have changed the page. */
  #look: { deadline: Deadline; parts: Parts | undefined } | undefined;
  /** For each element that was found, the row that it was found in, or nothing for the rest of the page. */
  readonly #found = new Map<string, string>();

  constructor(
    readonly loop: RowLoop,
    readonly number: number,
    readonly name: string,
  ) {}

  /** The cause of a pause, with the row that it is about. */
  placed(cause: string): string {
    return `in round ${this.number}, for the row ${quote(this.name)}: ${cause}`;
  }

  /** The call's driver, with its searches confined and its ops checked. */
  confine(driver: Driver): Driver {
    const own: Partial<Driver> = {
      lookUp: (description, deadline, options) => this.#lookUp(driver, description, deadline, options),
      candidates: (description, deadline, most) => this.#candidates(driver, description, deadline, most),
      findTexts: (query, deadline) => this.#findTexts(driver, query, deadline),
      run: (op, options) => this.#run(driver, op, options),
      observe: (request, deadline) => {
        this.#look = undefined;
        return driver.observe(request, deadline);
      },
    };
    return new Proxy(driver, {
      get: (target, key: keyof Driver) => {
        const member = own[key] ?? target[key];
        return typeof member === 'function' ? member.bind(target) : member;
      },
    });
  }

  /**
   * The text on which a condition is judged: the row's, and what the round has brought up around the list. `earlier` is
   * the rest of the text around it, once the round has acted. Undefined on a page without the list.
   */
  async texts(driver: Driver, deadline: Deadline): Promise<{ own: string[]; earlier: string[] } | undefined> {
    const parts = await this.#parts(deadline);
    if (!parts) return undefined;
    const inRow = await blocksIn(driver, parts.own, deadline);
    const around = this.hasActed ? await blocksIn(driver, parts.outside, deadline) : [];
    const before = new Set(this.#textBefore);
    return {
      own: [...inRow, ...around.filter((block) => !before.has(block))],
      earlier: around.filter((block) => before.has(block)),
    };
  }

  async #parts(deadline: Deadline): Promise<Parts | undefined> {
    if (this.#look?.deadline === deadline) return this.#look.parts;
    const view = await this.loop.cursor.read();
    const { isThisList, row } = view ? this.loop.ledger.locate(view) : { isThisList: false, row: undefined };
    const all = view?.rows.flatMap(({ refs }) => refs) ?? [];
    const own = row?.refs ?? [];
    // Until the round acts, no page can be one that it has opened, so its steps find nothing if the row is not there.
    const parts =
      isThisList || !this.hasActed
        ? {
            own: { refs: own },
            others: { refs: all.filter((ref) => !own.includes(ref)) },
            outside: { refs: all, isOutside: true },
          }
        : undefined;
    this.#look = { deadline, parts };
    return parts;
  }

  get #mayLookOutside(): boolean {
    return this.hasActed || this.loop.usesCells;
  }

  #note(elements: readonly PageElement[], scope?: Scope): void {
    for (const { ref } of elements) this.#found.set(ref, scope?.refs.join() ?? '');
  }

  async #lookUp(driver: Driver, description: Description, deadline: Deadline, options?: LookUpOptions): Promise<Match> {
    const parts = await this.#parts(deadline);
    if (!parts) return driver.lookUp(description, deadline, options);
    const look = async (scope: Scope): Promise<Match> =>
      scope.refs.length || scope.isOutside
        ? driver.lookUp({ ...description, scope }, deadline, { ...options, waitMs: 0 })
        : NONE;
    const inRow = await look(parts.own);
    const around = this.#mayLookOutside && (this.hasActed || !isControl(inRow)) ? await look(parts.outside) : NONE;
    this.#note(elementsOf(inRow), parts.own);
    this.#note(elementsOf(around));
    if (this.hasActed && elementsOf(around).some(isOnTop) && !elementsOf(inRow).some(isOnTop)) return around;
    const label = JSON.stringify([description.label, description.kind, description.within]);
    if (isControl(inRow)) this.loop.labelsInRows.add(label);
    if (isControl(inRow) || around.kind === 'none' || (inRow.kind !== 'none' && !isControl(around))) return inRow;
    const isOfRows = this.loop.labelsInRows.has(label) || isControl(await look(parts.others));
    return isOfRows ? inRow : around;
  }

  async #candidates(
    driver: Driver,
    description: Description,
    deadline: Deadline,
    most?: number,
  ): Promise<PageElement[]> {
    const parts = await this.#parts(deadline);
    if (!parts) return driver.candidates(description, deadline, most);
    const found: PageElement[] = [];
    for (const scope of this.#mayLookOutside ? [parts.own, parts.outside] : [parts.own])
      found.push(...(await driver.candidates({ ...description, scope }, deadline, most)));
    return found;
  }

  async #findTexts(driver: Driver, query: TextQuery, deadline: Deadline): Promise<FoundText[]> {
    const parts = query.scope ? undefined : await this.#parts(deadline);
    if (!parts) return driver.findTexts(query, deadline);
    const look = (scope: Scope): Promise<FoundText[]> => driver.findTexts({ ...query, scope }, deadline);
    const inRow = await look(parts.own);
    return inRow.length || (await look(parts.others)).length ? inRow : look(parts.outside);
  }

  /** Throws unless the element is in this round's row as the list is now, or is in no row. */
  async #requireOwn(driver: Driver, element: PageElement, deadline: Deadline): Promise<void> {
    this.#look = undefined;
    const parts = await this.#parts(deadline);
    const foundIn = this.#found.get(element.ref);
    if (!parts || foundIn === '' || foundIn === parts.own.refs.join()) return;
    // A list that was drawn anew may use the same elements for other rows.
    if (foundIn !== undefined)
      throw new Failure('target_changed', `the row ${quote(this.name)} has moved`, 'Resume to look for it again');
    const alike = { label: element.name, roles: [element.role], scope: parts.others };
    const inOthers = element.plain
      ? elementsOf(await driver.lookUp(alike, deadline, { waitMs: 0, plainText: true }))
      : await driver.candidates(alike, deadline);
    if (!inOthers.some(({ ref }) => ref === element.ref)) return;
    const cause = `${quote(element.name)} is in another row than ${quote(this.name)}, whose turn it is`;
    throw new Failure('no_match', cause, 'Resume with steps that name a control of the row');
  }

  async #run(driver: Driver, op: Op, options: OpOptions): Promise<OpResult> {
    const { element, deadline } = options;
    if (element) await this.#requireOwn(driver, element, deadline);
    const parts = this.hasActed || op.op === 'dialog' ? undefined : await this.#parts(deadline);
    if (parts) this.#textBefore = await blocksIn(driver, parts.outside, deadline);
    const result = await driver.run(op, options);
    const hasMoved = result.url !== result.fromUrl;
    this.#look = undefined;
    this.hasActed ||= result.sent === true || hasMoved || (result.ok && !options.dryRun && element !== undefined);
    this.hasLoaded ||= result.isNewPage === true;
    this.moves += Number(hasMoved);
    const isEntry = ['select', 'toggle'].includes(op.op) || (op.op === 'type' && !op.submit);
    const isStored = result.isNewPage || result.requests?.some(({ isWrite }) => isWrite);
    if (result.sent) this.loop.unsent = isEntry && !isStored ? element : undefined;
    if (this.hasActed) this.loop.ledger.noteAction(op.op === 'type' ? op.text : undefined);
    return result;
  }
}

async function blocksIn(driver: Driver, scope: Scope, deadline: Deadline): Promise<string[]> {
  return (await driver.findTexts({ scope }, deadline)).map(({ text }) => text);
}
