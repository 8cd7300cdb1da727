import type { Deadline } from '../../core/deadline.js';
import { Failure } from '../../core/failure.js';
import type { Driver } from '../../driver/driver.js';
import type { PageElement, TabInfo } from '../../observer/model.js';
import type { Op, OpName } from '../../ops/schema.js';
import type { OpResult } from '../../ops/types.js';
import { areTwins } from '../../runner/page-state.js';
import type { State } from '../file/macro.js';
import { nameWithoutRow, rolesLike } from '../match/target-matcher.js';
import { stableWords } from '../match/volatile-text.js';
import { pageAddressOf, TabNumbers } from '../tab-numbers.js';

/** One op that was carried out, with what has to be known of the page before and after it. */
export interface RecordedAction {
  /** Unmasked, and with `{{name}}` left in where the caller wrote it so. */
  op: Op;
  /** What its field was to be given, where a step said so. */
  given?: string;
  result: OpResult;
  /** The other controls that were named like its element. */
  alike?: PageElement[];
  /** The page's text just before it, if it pressed or entered something. */
  shownBefore?: string[];
  /** The blocks of text that it brought onto the page. */
  appeared: string[];
  /** The tab that it switched to or closed. */
  tab?: number | string;
  /** The state that its own button flipped to. */
  flipped?: State;
  /** No press came before it on its page. */
  isFirstPress: boolean;
  /** The run went on in another tab after it. */
  movedTab: boolean;
}

interface Before {
  op: Op;
  alike?: PageElement[];
  tabs: TabInfo[];
}

const ENTRIES: readonly OpName[] = ['type', 'select', 'toggle', 'upload'];

/** Ops after which a page may say how it went. */
export function isPress(op: Op): boolean {
  return ['click', 'keys', 'dialog'].includes(op.op) || (op.op === 'type' && op.submit === true);
}

/** Whether a button is pressed or open. A checkbox is set with `toggle`, and an option or a tab does not flip. */
export function buttonState({ role, checked, expanded }: PageElement): State | undefined {
  if (role !== 'button' && role !== 'menuitemcheckbox') return undefined;
  if (checked !== undefined) return checked ? 'on' : 'off';
  return expanded === undefined ? undefined : expanded ? 'open' : 'closed';
}

async function flipOf({ op, element }: OpResult, driver: Driver, deadline: Deadline): Promise<State | undefined> {
  if (op.op !== 'click' || !element || !buttonState(element)) return undefined;
  const namesakes = await driver.candidates({ label: stableWords(element.name), roles: [element.role] }, deadline);
  // A page that draws itself anew gives the button another ref.
  const twins = namesakes.filter((other) => areTwins(other, element));
  const now = namesakes.find(({ ref }) => ref === element.ref) ?? (twins.length === 1 ? twins[0] : undefined);
  return now && buttonState(now) !== buttonState(element) ? buttonState(now) : undefined;
}

/** A page that cannot be read, as behind a dialog, makes for a poorer recording but must not fail the op. */
async function ifReadable<T>(read: Promise<T>): Promise<T | undefined> {
  try {
    return await read;
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

/** Looks at the page around each op. Call `before`, then `took` if it succeeded, then `after`. */
export class ActionRecorder {
  #before: Before | undefined;
  #open: { take: RecordedAction; tabs: TabInfo[] } | undefined;
  #text: string[] | undefined;
  #lastPressedAt: string | undefined;

  constructor(readonly tabs: TabNumbers = new TabNumbers()) {}

  async before(op: Op, element: PageElement | undefined, driver: Driver, deadline: Deadline): Promise<void> {
    await this.after(driver, deadline);
    const tabs = driver.tabs();
    this.tabs.see(tabs);
    const description = element && {
      label: stableWords(nameWithoutRow(element)),
      roles: rolesLike(element.role),
      within: element.row?.[0],
    };
    const [candidates, text] = await Promise.all([
      description && ifReadable(driver.candidates(description, deadline)),
      // The press that opened a dialog is the last point at which the page could be read.
      op.op === 'dialog'
        ? this.#text
        : isPress(op) || ENTRIES.includes(op.op)
          ? ifReadable(driver.text(deadline))
          : undefined,
    ]);
    this.#text = text;
    this.#before = { op, tabs, alike: candidates?.filter(({ ref }) => ref !== element?.ref) };
  }

  /** In place of `before`, for an op of which nothing new has to be learned. */
  skip(driver: Driver): void {
    this.tabs.see(driver.tabs());
    this.#before = undefined;
    this.#text = undefined;
  }

  /** The take is complete once `after` has run. */
  took(result: OpResult, op: Op = this.#before?.op ?? result.op): RecordedAction {
    const isFirstPress = result.fromUrl !== this.#lastPressedAt;
    if (isPress(op)) this.#lastPressedAt = result.fromUrl;
    const take: RecordedAction = {
      op,
      result,
      alike: this.#before?.alike,
      shownBefore: this.#text,
      appeared: [],
      isFirstPress,
      movedTab: false,
    };
    this.#open = this.#before && { take, tabs: this.#before.tabs };
    this.#before = undefined;
    return take;
  }

  async after(driver: Driver, deadline: Deadline): Promise<void> {
    if (!this.#open) return;
    const { take, tabs: before } = this.#open;
    this.#open = undefined;
    const tabs = driver.tabs();
    this.tabs.see(tabs);
    const current = tabs.find((tab) => tab.current);
    take.movedTab = current?.id !== before.find((tab) => tab.current)?.id;
    if (take.op.op === 'tab' && take.op.action !== 'new') {
      const meant = take.op.action === 'close' ? before.find(({ id }) => !tabs.some((tab) => tab.id === id)) : current;
      take.tab = meant && (this.tabs.numberOf(meant.id) ?? pageAddressOf(meant.url));
    }
    if (!this.#text || !isPress(take.op) || take.result.dialog || take.movedTab) return;
    const known = new Set(this.#text);
    const [text = [], flipped] = await Promise.all([
      ifReadable(driver.text(deadline)),
      ifReadable(flipOf(take.result, driver, deadline)),
    ]);
    Object.assign(take, { flipped, appeared: text.filter((block) => !known.has(block)) });
  }
}
