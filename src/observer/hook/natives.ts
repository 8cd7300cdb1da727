// The page may replace any built-in once it starts, so the ones needed later are taken now.
export const { apply } = Reflect;
export const { addEventListener } = EventTarget.prototype;
export const NativeEvent = Event;
export const NativeCustomEvent = CustomEvent;
export const now: () => number = performance.now.bind(performance);

const { dispatchEvent } = EventTarget.prototype;
const { create } = Object;
const NativeProxy = Proxy;
const { captureStackTrace } = Error as unknown as { captureStackTrace(holder: object, below: unknown): void };

export type Callback = (...args: unknown[]) => unknown;
export type Wrapper = (native: Callback, self: unknown, args: unknown[]) => unknown;

/** A proxy keeps the function's name, length and native source text. */
export function wrap(owner: object, name: string, wrapper: Wrapper): void {
  Reflect.set(owner, name, new NativeProxy(Reflect.get(owner, name), { apply: wrapper }));
}

/** As `wrap`, for one half of a property. */
export function wrapAccessor(owner: object, name: string, half: 'get' | 'set', wrapper: Wrapper): void {
  const property = Object.getOwnPropertyDescriptor(owner, name) ?? {};
  wrap(property, half, wrapper);
  Object.defineProperty(owner, name, property);
}

export function emit(target: unknown, event: Event): void {
  apply(dispatchEvent, target, [event]);
}

/** What a page adds to `Object.prototype` must not show up in it. */
export function newTable<Value>(): Record<string, Value> {
  return create(null);
}

export interface CallStack {
  stack?: unknown;
}

/** The calls that led to `wrapper`. They are turned into text only when `stack` is read. */
export function callersOf(wrapper: Wrapper): CallStack {
  const holder = {};
  captureStackTrace(holder, wrapper);
  return holder;
}
