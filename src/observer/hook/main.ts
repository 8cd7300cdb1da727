// The only code in the page's own world. It reports what an isolated world cannot see: the timers that an action
// started, press listeners and closed shadow roots. A page can fool it, so no guard relies on it.
import { HookEvent, type HookRequest, PRESS_EVENTS } from './events.js';

const LONGEST_TIMER_MS = 3000;
const LONGEST_INTERVAL_MS = 120;
const INTERVAL_WAIT_MS = 700;
const LONGEST_TIMER_CHAIN = 8;
const LONGEST_FRAME_CHAIN = 4;
/** A timer with the same code and delay that has fired this often, in one action or between actions, is polling. */
const POLLING_ROUNDS = 3;
const HISTORIES_KEPT = 500;
/** The `depth` given to callbacks that no action caused. */
const BACKGROUND = 1000;
const INPUT_EVENT = /click|mouse|pointer|key|input|change|submit|focus|blur|scroll|wheel|drag|drop|paste/;

// The page may replace any built-in once it starts, so the ones needed later are taken now.
const { apply } = Reflect;
const { dispatchEvent, addEventListener } = EventTarget.prototype;
const nativeSetTimeout = setTimeout;
const { create } = Object;
const sourceOf = Function.prototype.toString;
const [NativeEvent, NativeFocusEvent, NativeComment, NativeProxy, NativeWeakRef] = [
  Event,
  FocusEvent,
  Comment,
  Proxy,
  WeakRef,
];

interface TimerHistory {
  rounds: number;
  idleRounds: number;
}

type Callback = (...args: unknown[]) => unknown;
type Wrapper = (native: Callback, self: unknown, args: unknown[]) => unknown;

/** A proxy keeps the function's name, length and native source text. */
function wrap(owner: object, name: string, wrapper: Wrapper): void {
  Reflect.set(owner, name, new NativeProxy(Reflect.get(owner, name), { apply: wrapper }));
}

function emit(target: unknown, event: Event): void {
  apply(dispatchEvent, target, [event]);
}

/** What a page adds to `Object.prototype` must not show up in it. */
function newTable<Value>(): Record<string, Value> {
  return create(null);
}

/**
 * Mirrors the tab's action. A new document's first timers start before the server can say whether an action loaded it,
 * so they are counted, and an `end` request discards the count if there was no action.
 */
let isCounting = true;
/** How many counted callbacks lead to the one that is running; 0 outside any. */
let depth = 0;
/** Delays by timer id. Animation frames have negated ids. */
let pending = newTable<number>();
let histories = newTable<TimerHistory>();
let historyCount = 0;

/** Promises hide who started a timer, so a timer that no input event started is recognised by its code. */
function historyOf(callback: unknown, delay: number): TimerHistory | undefined {
  if (delay < 20 || delay > LONGEST_TIMER_MS) return undefined;
  if (depth === 0 && INPUT_EVENT.test(window.event?.type ?? '')) return undefined;
  const signature = `${delay}${apply(sourceOf, callback, []).slice(0, 120)}`;
  if (!histories[signature] && ++historyCount > HISTORIES_KEPT) [histories, historyCount] = [newTable(), 0];
  histories[signature] ??= { rounds: 0, idleRounds: 0 };
  return histories[signature];
}

function end(key: number): void {
  if (!(key in pending)) return;
  delete pending[key];
  emit(window, new NativeEvent(HookEvent.tick));
}

function countCalls(start: string, cancel: string, sign: 1 | -1, longestChain: number): void {
  wrap(window, start, (native, self, args) => {
    const callback = args[0];
    if (typeof callback !== 'function') return apply(native, self, args);
    const delay = sign > 0 ? Number(args[1]) || 0 : 0;
    const history = historyOf(callback, delay);
    const isPolling = history && (history.rounds >= POLLING_ROUNDS || history.idleRounds >= POLLING_ROUNDS);
    const isCaused = isCounting && !isPolling && depth < longestChain && delay <= LONGEST_TIMER_MS;
    const ownDepth = isCaused ? depth + 1 : BACKGROUND;
    const startedIdle = !isCounting;
    args[0] = function (this: unknown, ...given: unknown[]): void {
      if (history) history[startedIdle ? 'idleRounds' : 'rounds']++;
      depth = ownDepth;
      try {
        apply(callback, this, given);
      } finally {
        depth = 0;
        end(sign * id);
      }
    };
    const id = apply(native, self, args) as number;
    if (isCaused) pending[sign * id] = delay;
    return id;
  });
  wrap(window, cancel, (native, self, args) => {
    end(sign * Number(args[0]));
    return apply(native, self, args);
  });
}

countCalls('setTimeout', 'clearTimeout', 1, LONGEST_TIMER_CHAIN);
countCalls('requestAnimationFrame', 'cancelAnimationFrame', -1, LONGEST_FRAME_CHAIN);

// An interval that input starts is often a countdown or an animation, which clears itself.
wrap(window, 'setInterval', (native, self, args) => {
  const id = apply(native, self, args) as number;
  const delay = Number(args[1]) || 0;
  if (isCounting && delay <= LONGEST_INTERVAL_MS && INPUT_EVENT.test(window.event?.type ?? '')) {
    pending[id] = INTERVAL_WAIT_MS;
    apply(nativeSetTimeout, window, [() => end(id), INTERVAL_WAIT_MS]);
  }
  return id;
});
wrap(window, 'clearInterval', (native, self, args) => {
  end(Number(args[0]));
  return apply(native, self, args);
});

let listening: WeakRef<Element>[] = [];

function noteListener(target: unknown): void {
  const isObviousControl = target instanceof HTMLButtonElement || target instanceof HTMLInputElement;
  if (target instanceof Element && !isObviousControl) listening.push(new NativeWeakRef(target));
}

wrap(EventTarget.prototype, 'addEventListener', (native, self, args) => {
  if (PRESS_EVENTS.includes(args[0] as string)) noteListener(self);
  return apply(native, self, args);
});

for (const type of PRESS_EVENTS) {
  const property = Object.getOwnPropertyDescriptor(HTMLElement.prototype, `on${type}`) ?? {};
  wrap(property, 'set', (native, self, args) => {
    if (args[0]) noteListener(self);
    return apply(native, self, args);
  });
  Object.defineProperty(HTMLElement.prototype, `on${type}`, property);
}

wrap(Element.prototype, 'attachShadow', (native, self, args) => {
  const root = apply(native, self, args) as ShadowRoot;
  if (root.mode === 'closed') {
    // Nothing can be observing the root yet, so the page never sees the probe.
    const probe = new NativeComment();
    emit(window, new NativeFocusEvent(HookEvent.probe, { relatedTarget: probe }));
    root.append(probe);
    emit(window, new NativeEvent(HookEvent.probeInside));
    probe.remove();
  }
  return root;
});

function reportListeners(): void {
  listening = listening.filter((reference) => {
    const element = reference.deref();
    if (element?.isConnected) emit(element, new NativeEvent(HookEvent.listens, { composed: true }));
    return element?.isConnected === false;
  });
}

function answer(request: HookRequest): boolean {
  if (typeof request === 'number') {
    for (const key in pending) if ((pending[key] ?? 0) <= request) return true;
    return false;
  }
  if (request === 'listeners') reportListeners();
  else isCounting = request === 'begin';
  if (request === 'end') pending = newTable();
  // What repeated only while an action ran, such as a debounce, is waited for again next time.
  if (request === 'begin') for (const key in histories) (histories[key] as TimerHistory).rounds = 0;
  return true;
}

apply(addEventListener, window, [
  HookEvent.ask,
  (event: CustomEvent<HookRequest>): void => {
    if (answer(event.detail)) event.preventDefault();
  },
]);
