// The interface through which a run asks a model to decide. `policy/` implements it with Jev.
import type { Deadline } from '../core/deadline.js';
import { Failure } from '../core/failure.js';
import type { PageElement } from '../observer/model.js';
import type { Delta, Observation, TabInfo } from '../observer/observation.js';
import type { OpName } from '../ops/schema.js';
import type { OpResult } from '../ops/types.js';
import type { Action, Values } from './step.js';

export type UnavailableReason =
  | 'no_key'
  | 'auth'
  | 'no_credits'
  | 'rate_limit'
  | 'not_found'
  | 'provider_outage'
  | 'unreachable'
  | 'proxy_interstitial'
  | 'bad_response';

/** What a run was doing if its time ran out with a request open. */
export const WAITING_FOR_MODEL = 'waiting for the model';

/** Thrown by a decider that cannot answer. `cause` carries the HTTP status and the provider's message. */
export class ModelUnavailable extends Failure {
  constructor(
    readonly reason: UnavailableReason,
    cause: string,
    next: string,
  ) {
    super('turbo_unavailable', cause, next);
  }
}

/** What one answered request cost, as its provider reported it. */
export interface Charge {
  model: 'jev' | 'text';
  tokens: number;
  dollars?: number;
  /** `dollars` comes from a price list. */
  estimated?: boolean;
  /** What was asked and answered, for the debug trace. Already masked. */
  exchange?: unknown;
}

/** An action of this run, with what came of it. */
export interface PastAction {
  action: Action;
  result: OpResult;
  /** What the action changed. Absent if the page was not read before and after it, or was replaced. */
  delta?: Delta;
}

/**
 * What every question is asked with. The page and the history are as the caller would see them:
 * the decider keeps the contents of `values`, and URL queries and fragments, from its provider.
 */
export interface Situation {
  /** The whole task; may be empty. */
  goal: string;
  /** The current step, with `{{name}}` left in. For a free goal it equals `goal`. */
  step: string;
  values: Values;
  /** The names of the values that the run has entered so far. */
  entered: ReadonlySet<string>;
  /** Every control on the page, uncapped. */
  page: Observation;
  tabs: TabInfo[];
  /** Oldest first. */
  history: readonly PastAction[];
  deadline: Deadline;
  /** To be called for each answered request, also when its answer is then rejected. */
  charge(charge: Charge): void;
}

/** Why a step found nothing to act on. The runner looks at the page again before it reports an obstacle. */
export type Obstacle = 'no_control' | 'no_match' | 'unavailable' | 'other_route' | 'wrong_page' | 'not_ready';

export type Blocker = 'sign_in' | 'credentials' | 'captcha' | 'bot_wall';

export type Picked<Item> =
  | { kind: 'one'; item: Item; confidence: number }
  /** Too close to call, likeliest first: the caller chooses. */
  | { kind: 'unsure'; items: Item[] }
  | { kind: 'already_done'; confidence: number }
  | { kind: 'none'; obstacle: Obstacle };

export type Move =
  /**
   * The actions are carried out in order, until one fails or the page is replaced. There are several only to fill a
   * form. A `type` or `upload` op may lack its text or path, and `textFor` is then asked.
   */
  | { kind: 'act'; actions: Action[]; confidence: number }
  | { kind: 'unsure'; actions: Action[] }
  | { kind: 'done'; confidence: number; isCertain: boolean }
  | { kind: 'stuck'; obstacle: Obstacle | Blocker };

export interface MoveLimits {
  /** Keys, by `actionKey`, of actions that must not be offered. */
  withdrawn: ReadonlySet<string>;
  /** The runner rejected the last `done` or `stuck`, so the decider has to give its best plausible action. */
  mustAct: boolean;
  /** There is an earlier page of this run to go back to. */
  canGoBack: boolean;
}

export interface Judgement {
  holds: boolean;
  confidence: number;
}

/**
 * Decides what labels alone cannot. Each run has its own decider, which may remember what the run has seen. A decider
 * only picks from what it is given, and never acts. Methods throw `ModelUnavailable`, or the deadline's `Failure`.
 */
export interface Decider {
  /** Opens the connection while the page loads. Never throws. */
  warmUp(): void;
  /** Picks from `among` the element on which the step means to do `op`. */
  pickElement(situation: Situation, op: OpName, among: readonly PageElement[]): Promise<Picked<PageElement>>;
  /** Picks from `among` the option that the step means for this field. */
  pickOption(situation: Situation, field: PageElement, among: readonly string[]): Promise<Picked<string>>;
  /** What to do next towards `situation.step`. */
  nextMove(situation: Situation, limits: MoveLimits): Promise<Move>;
  /** The field for each of the named values, in one request. A name with no sure field is left out. */
  bindValues(
    situation: Situation,
    names: readonly string[],
    fields: readonly PageElement[],
  ): Promise<Map<string, PageElement>>;
  /** Whether the page shows that the condition holds. */
  judge(situation: Situation, condition: string): Promise<Judgement>;
  /** Picks the blocks of text that answer the step, in page order. Empty if the page has no answer. */
  pickText(situation: Situation, blocks: readonly string[]): Promise<string[]>;
  /**
   * The text to type into the field: a value's `{{name}}`, a part of the goal, or words from the text model. Undefined
   * if the caller has to supply the text.
   */
  textFor(situation: Situation, field: PageElement): Promise<string | undefined>;
}

/** A key that is equal for the same op on the same element, whatever text the op types. */
export function actionKey({ op, element }: Action): string {
  const variant = op.op === 'scroll' ? op.dir : op.op === 'keys' ? op.key : op.op === 'tab' ? op.target_id : undefined;
  const press = op.op === 'click' ? (op.button ?? op.count) : undefined;
  return [op.op, element?.ref, variant, press].filter(Boolean).join(' ');
}
