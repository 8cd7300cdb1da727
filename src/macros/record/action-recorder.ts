// Reads the page before and after each op, to gather what is needed to save the op as a macro step.

import type { Deadline } from '../../core/deadline.js';
import { Failure } from '../../core/failure.js';
import type { Driver } from '../../driver/driver.js';
import type { PageElement } from '../../observer/model.js';
import type { TabInfo } from '../../observer/observation.js';
import type { Op, OpName } from '../../ops/schema.js';
import type { OpResult } from '../../ops/types.js';
import { areTwins } from '../../runner/page-state.js';
import type { State } from '../file/macro.js';
import { nameWithoutRow } from '../match/surroundings.js';
import { rolesLike } from '../match/target-matcher.js';
import { stableWords } from '../match/volatile-text.js';
import { pageAddressOf, TabNumbers } from '../tab-numbers.js';

/** One op that was carried out, with what has to be known of the page before and after it. */
export interface RecordedAction {
  /** The op as the caller wrote it: not masked, and with any `{{name}}` left in. */
  op: Op;
  /** The value that the step asked to put into the field, if the step named one. */
  given?: string;
  result: OpResult;
  /** The other controls whose names were like the name of the op's element. */
  alike?: PageElement[];
  /** The page's text just before the op, if the op pressed or entered something. */
  shownBefore?: string[];
  /** The blocks of text that the op brought onto the page. */
  appeared: string[];
  /** The tab that the op switched to or closed. */
  tab?: number | string;
  /** The state that the clicked button flipped to. */
  flipped?: State;
  /** No press (see `isPress`) came before this op on the same page. */
  isFirstPress: boolean;
  /** The run went on in another tab after the op. */
  movedTab: boolean;
}

interface Before {
  op: Op;
  alike?: PageElement[];
  tabs: TabInfo[];
}

const ENTRY_OPS: readonly OpName[] = ['type', 'select', 'toggle', 'upload'];

/**
 * Whether the op is a press: a click, a key, a dialog's answer or a submit. A page may answer a press with a message.
 */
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

/** Reads the page around each op. Call `before`, then `record` if the op succeeded, then `after`. */
export class ActionRecorder {
  #before: Before | undefined;
  #pending: { recorded: RecordedAction; tabs: TabInfo[] } | undefined;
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
        : isPress(op) || ENTRY_OPS.includes(op.op)
          ? ifReadable(driver.text(deadline))
          : undefined,
    ]);
    this.#text = text;
    this.#before = { op, tabs, alike: candidates?.filter(({ ref }) => ref !== element?.ref) };
  }

  /** Call this in place of `before` for an op that needs no new description, such as a replayed op. */
  skip(driver: Driver): void {
    this.tabs.see(driver.tabs());
    this.#before = undefined;
    this.#text = undefined;
  }

  /** Returns the record of an op that succeeded. `after` later adds the op's effects to the same object. */
  record(result: OpResult, op: Op = this.#before?.op ?? result.op): RecordedAction {
    const isFirstPress = result.fromUrl !== this.#lastPressedAt;
    if (isPress(op)) this.#lastPressedAt = result.fromUrl;
    const recorded: RecordedAction = {
      op,
      result,
      alike: this.#before?.alike,
      shownBefore: this.#text,
      appeared: [],
      isFirstPress,
      movedTab: false,
    };
    this.#pending = this.#before && { recorded, tabs: this.#before.tabs };
    this.#before = undefined;
    return recorded;
  }

  async after(driver: Driver, deadline: Deadline): Promise<void> {
    if (!this.#pending) return;
    const { recorded, tabs: before } = this.#pending;
    this.#pending = undefined;
    const tabs = driver.tabs();
    this.tabs.see(tabs);
    const current = tabs.find((tab) => tab.current);
    recorded.movedTab = current?.id !== before.find((tab) => tab.current)?.id;
    if (recorded.op.op === 'tab' && recorded.op.action !== 'new') {
      const meant =
        recorded.op.action === 'close' ? before.find(({ id }) => !tabs.some((tab) => tab.id === id)) : current;
      recorded.tab = meant && (this.tabs.numberOf(meant.id) ?? pageAddressOf(meant.url));
    }
    if (!this.#text || !isPress(recorded.op) || recorded.result.dialog || recorded.movedTab) return;
    const known = new Set(this.#text);
    const [text = [], flipped] = await Promise.all([
      ifReadable(driver.text(deadline)),
      ifReadable(flipOf(recorded.result, driver, deadline)),
    ]);
    Object.assign(recorded, { flipped, appeared: text.filter((block) => !known.has(block)) });
  }
}
