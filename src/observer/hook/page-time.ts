// The page's time: real time plus the lead. Every clock that the page reads is moved by the same amount.
import { type Lead, LONGEST_LEAD_MS, leadAfter } from './lead.js';
import { apply, now, wrapAccessor } from './natives.js';

const { construct } = Reflect;
const { floor, max, min } = Math;
const NativeDate = Date;
const realDate = Date.now;
const CHANGES_KEPT = 64;
const COOKIE_EXPIRY = /(;\s*expires=)([^;]+)/i;

/** Each change of the lead, latest first. An event's timestamp needs the lead of its own moment. */
let changes: { at: number; leadMs: number }[] = [];
let areClocksMovable = false;

export function leadAt(at: number): number {
  for (const change of changes) if (change.at <= at) return leadAfter(change.leadMs, at - change.at);
  return 0;
}

export function lead(): number {
  return changes.length ? leadAt(now()) : 0;
}

/** A reading of `performance.now`, as the page gets it. */
export function pageTime(at: number = now()): number {
  return at + leadAt(at);
}

/** A frame's timestamp, as the page gets it. The frame may have been planned before the skip that it is drawn after. */
export function frameTime(at: number): number {
  return at + max(leadAt(at), lead());
}

let lastDate = 0;

/** A reading of `Date.now`, as the page gets it. It and the lead are rounded apart, which must not turn it back. */
export function pageDate(real: number): number {
  const leadMs = lead();
  if (!leadMs) return real;
  lastDate = max(lastDate, floor(real + leadMs));
  return lastDate;
}

/** Moves the clocks on. With 0, it only puts off paying the lead back. */
export function addLead(ms: number): void {
  const at = now();
  const leadMs = min(leadAt(at) + ms, LONGEST_LEAD_MS);
  if (leadMs > 0) changes = [{ at, leadMs }, ...changes.slice(0, CHANGES_KEPT)];
}

export function canMoveClocks(): boolean {
  return areClocksMovable;
}

function moveDates(): void {
  const present = (): number => pageDate(realDate());
  const MovedDate = new Proxy(NativeDate, {
    construct: (target, args, newTarget) =>
      construct(target, args.length ? args : [present()], newTarget === MovedDate ? target : newTarget),
    apply: () => `${new NativeDate(present())}`,
  }) as DateConstructor;
  NativeDate.prototype.constructor = MovedDate;
  window.Date = MovedDate;
  // The browser judges an expiry by its own clock, and a page deletes a cookie by letting it expire now.
  wrapAccessor(Document.prototype, 'cookie', 'set', (native, self, [cookie]) => {
    const moveBack = (whole: string, name: string, date: string): string => {
      const real = NativeDate.parse(date) - lead();
      return real > 0 ? name + new NativeDate(real).toUTCString() : whole;
    };
    return apply(native, self, [
      typeof cookie === 'string' && lead() ? cookie.replace(COOKIE_EXPIRY, moveBack) : cookie,
    ]);
  });
}

function moveTimestamps(): void {
  wrapAccessor(Event.prototype, 'timeStamp', 'get', (native, self) => pageTime(apply(native, self, []) as number));
  wrapAccessor(AnimationTimeline.prototype, 'currentTime', 'get', (native, self) => {
    const at = apply(native, self, []);
    return typeof at === 'number' ? frameTime(at) : at;
  });
  // Libraries start an animation at a time that they read from a clock.
  const shifted = (at: unknown, ms: number): unknown => (typeof at === 'number' ? at + ms : at);
  wrapAccessor(Animation.prototype, 'startTime', 'get', (native, self) => shifted(apply(native, self, []), lead()));
  wrapAccessor(Animation.prototype, 'startTime', 'set', (native, self, [at]) =>
    apply(native, self, [shifted(at, -lead())]),
  );
}

/**
 * Prepares a document for skipping, before its scripts run, and gives it the lead of the document before it. At the
 * real pace this is never called, and the page keeps the browser's own `Date`.
 */
export function startAhead(handed: Lead | null): void {
  if (!areClocksMovable) {
    areClocksMovable = true;
    moveDates();
    moveTimestamps();
  }
  if (handed?.origin === origin) changes = [{ at: now() - (realDate() - handed.at), leadMs: handed.ms }];
}
