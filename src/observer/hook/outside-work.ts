// Work that goes on outside the page's event loop, and whose end the hook does not see. It takes real time, so a
// page's time-out must not be brought closer while it may be under way. The server watches the network.
import { action, currentCause, knownCause, NO_ACTION } from './causes.js';
import { USUAL_TIMER_MS } from './events.js';
import { addEventListener, apply, type Callback, now, wrap, wrapAccessor } from './natives.js';

const { construct } = Reflect;
/** Work that no timer watches over is taken to have ended after this long, if its action has. */
const USUAL_WORK_MS = 2_000;
/** Work is taken to have ended after this long in any case. */
export const LONGEST_WORK_MS = 30_000;
/** How long typing waits for a worker that may never answer. */
const WORKER_ANSWER_MS = 500;
/** A scroll that is still gliding sends an event in every frame. */
const SCROLL_PAUSE_MS = 50;

/** The methods that start such work, by their interface. */
const STARTERS: Record<string, string> = {
  AudioScheduledSourceNode: 'start stop',
  AudioBufferSourceNode: 'start',
  BaseAudioContext: 'decodeAudioData',
  Blob: 'arrayBuffer bytes stream text',
  BroadcastChannel: 'postMessage',
  Cache: 'add addAll delete keys match matchAll put',
  CacheStorage: 'delete has keys match open',
  Clipboard: 'read readText write writeText',
  CookieStore: 'delete get getAll set',
  CredentialsContainer: 'create get store',
  FileReader: 'readAsArrayBuffer readAsBinaryString readAsDataURL readAsText',
  FileSystemDirectoryHandle: 'getDirectoryHandle getFileHandle removeEntry',
  FileSystemFileHandle: 'createWritable getFile',
  FileSystemWritableFileStream: 'write',
  FontFace: 'load',
  Geolocation: 'getCurrentPosition watchPosition',
  HTMLCanvasElement: 'toBlob',
  HTMLImageElement: 'decode',
  HTMLMediaElement: 'load play',
  IDBDatabase: 'transaction',
  IDBFactory: 'databases deleteDatabase open',
  LockManager: 'request',
  MediaDevices: 'enumerateDevices getUserMedia',
  MediaRecorder: 'start stop',
  OfflineAudioContext: 'startRendering',
  OffscreenCanvas: 'convertToBlob',
  Permissions: 'query',
  Response: 'arrayBuffer blob bytes formData',
  RTCDataChannel: 'send',
  ServiceWorkerContainer: 'register',
  SpeechSynthesis: 'speak',
  StorageManager: 'estimate getDirectory persist',
  SubtleCrypto:
    'decrypt deriveBits deriveKey digest encrypt exportKey generateKey importKey sign unwrapKey verify wrapKey',
  WebSocket: 'send',
};
/** Making one of these starts work, and its other end can speak at any later time. */
const CHANNELS = ['BroadcastChannel', 'EventSource', 'RTCPeerConnection', 'SharedWorker', 'WebTransport', 'Worker'];

let work = { at: Number.NEGATIVE_INFINITY, action: NO_ACTION };
let scrolledAt = Number.NEGATIVE_INFINITY;
/** The last scroll was a step of the page's own animation, and does not glide. */
let isScrollScripted = false;
let hasChannel = false;
let steps = 0;
let onWork = (): void => {};

/** Notes that the page's code has run, or has queued a task or a request. */
export function countStep(): void {
  steps++;
}

export function stepCount(): number {
  return steps;
}

export function noteWork(): void {
  work = { at: now(), action };
  onWork();
}

export function msSinceWork(): number {
  return now() - work.at;
}

export function mayBeWorking(): boolean {
  return (work.action === action && action !== NO_ACTION) || msSinceWork() < USUAL_WORK_MS;
}

export function isScrolling(): boolean {
  return !isScrollScripted && now() - scrolledAt < SCROLL_PAUSE_MS;
}

/** Whether something outside may yet call the page's code. */
export function mayBeCalled(): boolean {
  return hasChannel || msSinceWork() < LONGEST_WORK_MS || isScrolling();
}

/** An interface or a method is absent in some browsers, and on a page that is not served securely. */
function before(owner: object | undefined, names: string, note: (args: unknown[]) => unknown): void {
  for (const name of names.split(' ')) {
    if (!owner || !(name in owner)) continue;
    wrap(owner, name, (native, self, args) => {
      note(args);
      return apply(native, self, args);
    });
  }
}

function openChannel(): void {
  hasChannel = true;
  noteWork();
}

function watchChannel(name: string): void {
  const Native: Callback | undefined = Reflect.get(window, name);
  if (!Native) return;
  const Watched: Callback = new Proxy(Native, {
    construct(target, args, newTarget): object {
      openChannel();
      return construct(target, args, newTarget === Watched ? target : newTarget);
    },
  });
  Native.prototype.constructor = Watched;
  Reflect.set(window, name, Watched);
}

/** Work that may yet store typed text keeps real time, and a watched timer beside it makes its action wait. */
function watchDeferredWork(): void {
  const { setTimeout: setTimer, clearTimeout: clearTimer } = window;
  const awaitUntil = (target: unknown, event: string, ms: number): void => {
    const id = apply(setTimer, window, [countStep, ms]);
    if (target instanceof EventTarget)
      apply(addEventListener, target, [event, () => apply(clearTimer, window, [id]), { once: true }]);
  };
  wrap(Worker.prototype, 'postMessage', (native, self, args) => {
    noteWork();
    if (currentCause().isTyping) awaitUntil(self, 'message', WORKER_ANSWER_MS);
    return apply(native, self, args);
  });
  wrap(AbortSignal, 'timeout', (native, self, args) => {
    hasChannel = true;
    const signal = apply(native, self, args);
    // A longer one is the time-out of a request, which nobody wants to wait out.
    if (currentCause().isTyping && Number(args[0]) <= USUAL_TIMER_MS) {
      noteWork();
      awaitUntil(signal, 'abort', Number(args[0]));
    }
    return signal;
  });
  const scheduler: object | undefined = Reflect.get(window, 'Scheduler')?.prototype;
  if (!scheduler) return;
  wrap(scheduler, 'postTask', (native, self, args) => {
    // The timer is set after the task, so that it ends after it.
    const done = apply(native, self, args);
    const { delay, signal } = (args[1] ?? {}) as { delay?: number; signal?: unknown };
    if (delay) {
      noteWork();
      awaitUntil(signal, 'abort', delay);
    } else countStep();
    return done;
  });
}

/** `onStart` is called whenever such work starts. */
export function watchOutsideWork(onStart: () => void): void {
  onWork = onStart;
  const prototypeOf = (name: string): object | undefined => Reflect.get(window, name)?.prototype;
  for (const [name, methods] of Object.entries(STARTERS)) before(prototypeOf(name), methods, noteWork);
  before(window, 'createImageBitmap', noteWork);
  before(Reflect.get(window, 'WebAssembly'), 'compile compileStreaming instantiate instantiateStreaming', noteWork);
  watchDeferredWork();
  // This clock has no lead, so a timer that is judged by it must take its real time.
  before(Reflect.get(window, 'Temporal')?.Now, 'instant plainDateTimeISO plainTimeISO zonedDateTimeISO', noteWork);
  for (const owner of [window, Element.prototype])
    before(owner, 'scroll scrollBy scrollIntoView scrollTo', () => {
      scrolledAt = now();
      isScrollScripted = knownCause()?.isTimedFrame === true;
    });
  apply(addEventListener, window, ['scroll', () => (scrolledAt = now()), true]);
  apply(addEventListener, window, ['wheel', () => (isScrollScripted = false), { capture: true, passive: true }]);

  for (const name of CHANNELS) watchChannel(name);
  before(window, 'open', openChannel);
  // A page that takes up its service worker may be listening to it.
  if ('serviceWorker' in Navigator.prototype)
    wrapAccessor(Navigator.prototype, 'serviceWorker', 'get', (native, self) => {
      hasChannel = true;
      return apply(native, self, []);
    });
  // Wrapping `postMessage` would make a window the source of every message that it gets.
  apply(addEventListener, window, ['message', countStep, true]);
  // A scheduler yields with an empty message to a port of its own. One with content may be for a worker.
  before(MessagePort.prototype, 'postMessage', ([message]) => (hasChannel && message ? noteWork() : countStep()));
  before(prototypeOf('ServiceWorker'), 'postMessage', openChannel);
}
