import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../../cdp/session.js';
import { Signal } from '../../core/signal.js';
import { clip } from '../../core/text.js';
import type { Secrets } from '../../safety/secrets.js';

const MESSAGES_KEPT = 500;
const LONGEST_MESSAGE = 2_000;
const FRAMES_KEPT = 12;
const STACK_LINE = /^ {4}at (?:async )?(?:(.{1,200}?) \()?([a-z][\w+.-]*:\S+):(\d+):(\d+)\)?$/gm;

export interface SourcePlace {
  url: string;
  /** From 0, as CDP counts. */
  line: number;
  column: number;
  /** The function that was running there. */
  name?: string;
}

export interface ConsoleMessage {
  /** Counts all of the tab's messages, kept or not. */
  number: number;
  level: 'uncaught' | 'error' | 'warning' | 'log' | 'debug';
  text: string;
  /** Innermost first. */
  stack: SourcePlace[];
  /** What was logged, if it has objects that the page can still be asked about. */
  objects?(): { cdp: CdpSession; lead: string; args: Protocol.Runtime.RemoteObject[] };
  /** The browser's own line about a failed request, which the network log also has. */
  isNetwork?: boolean;
  requestId?: string;
  /** The entry is from the tab's previous page. */
  isEarlier?: boolean;
  repeats: number;
}

const LEVELS: Record<string, ConsoleMessage['level']> = {
  error: 'error',
  assert: 'error',
  warning: 'warning',
  debug: 'debug',
  verbose: 'debug',
};

export function isError({ level }: ConsoleMessage): boolean {
  return level === 'uncaught' || level === 'error';
}

export function isContainer({ type, subtype }: Protocol.Runtime.RemoteObject): boolean {
  return type === 'object' && (!subtype || /^(?:array|error|map|set|internal#entry)$/.test(subtype));
}

export function textOf({
  type,
  value,
  unserializableValue,
  description,
  preview,
  subtype,
}: Protocol.Runtime.RemoteObject): string {
  if (subtype === 'error') return description?.split('\n    at ')[0] ?? 'Error';
  if (!preview || subtype === 'node' || subtype === 'date' || subtype === 'regexp' || subtype === 'typedarray')
    return String(value ?? unserializableValue ?? description ?? subtype ?? type);
  const isList = subtype === 'array';
  // The browser shortens long strings in a preview, which could cut a secret so that it is no longer recognised.
  const parts = preview.properties.map(
    ({ name, value: part = '' }) => `${isList ? '' : `${name}: `}${part.includes('…') ? '…' : part}`,
  );
  const inside = [...parts, ...(preview.overflow ? ['…'] : [])].join(', ');
  return isList ? `[${inside}]` : `{${inside}}`;
}

/** Fills in placeholders such as `%s`, and drops the styles of `%c`. */
export function formatted([first = '', ...rest]: string[]): string {
  const lead = first.replace(/%[sdifoOc]/g, (mark) => {
    const part = rest.shift() ?? mark;
    return mark === '%c' ? '' : part;
  });
  return [lead, ...rest].join(' ');
}

/** Stack frames with no address belong to our scripts or to evaluated text. */
function framesOf(stack: Protocol.Runtime.StackTrace | undefined): SourcePlace[] {
  return (stack?.callFrames ?? [])
    .filter(({ url }) => url)
    .slice(0, FRAMES_KEPT)
    .map(({ url, lineNumber, columnNumber, functionName }) => ({
      url,
      line: lineNumber,
      column: columnNumber,
      name: functionName,
    }));
}

/** An error's own stack says where it was made. The event's says only where a framework logged it, or threw it again. */
function stackOf(values: Protocol.Runtime.RemoteObject[], ofEvent?: Protocol.Runtime.StackTrace): SourcePlace[] {
  const { description = '' } = values.find(({ subtype }) => subtype === 'error') ?? {};
  const own = [...description.matchAll(STACK_LINE)]
    .slice(0, FRAMES_KEPT)
    .map(([, name, url = '', line, column]) => ({ url, line: Number(line) - 1, column: Number(column) - 1, name }));
  return own.length ? own : framesOf(ofEvent);
}

/** The latest console messages and uncaught errors of a tab and its frames. */
export class ConsoleLog {
  messages: ConsoleMessage[] = [];
  count = 0;
  /** A message has come, or has come again. */
  readonly added = new Signal<ConsoleMessage>();

  constructor(private readonly secrets: Secrets) {}

  watch(cdp: CdpSession): void {
    const add = (
      level: ConsoleMessage['level'],
      lead: string,
      args: Protocol.Runtime.RemoteObject[],
      stack: SourcePlace[],
    ): void => {
      const objects = args.some(isContainer) ? () => ({ cdp, lead, args }) : undefined;
      this.#add({ level, text: lead + formatted(args.map(textOf)), stack, objects });
    };
    cdp.on('Runtime.consoleAPICalled', ({ type, args, stackTrace }) => {
      if (args.length) add(LEVELS[type] ?? 'log', '', args, stackOf(args, stackTrace));
    });
    cdp.on(
      'Runtime.exceptionThrown',
      ({ exceptionDetails: { exception, text, stackTrace, url, lineNumber, columnNumber } }) => {
        const thrown = exception ?? { type: 'string', value: text };
        const stack = stackOf([thrown], stackTrace);
        if (!stack.length && url) stack.push({ url, line: lineNumber, column: columnNumber });
        add('uncaught', text.includes('in promise') ? '(in promise) ' : '', [thrown], stack);
      },
    );
    cdp.on('Log.entryAdded', ({ entry: { level, source, text, url, stackTrace, networkRequestId } }) => {
      if (url?.endsWith('/favicon.ico') || source === 'recommendation') return;
      const isNetwork = source === 'network';
      this.#add({
        level: LEVELS[level] ?? 'log',
        text: isNetwork ? `${text} ${url}` : text,
        stack: framesOf(stackTrace),
        isNetwork,
        requestId: networkRequestId,
      });
    });
    cdp.post('Log.enable');
  }

  /** One page back is kept: an error just before a redirect is often what caused it. */
  beginPage(): void {
    this.messages = this.messages
      .filter(({ isEarlier }) => !isEarlier)
      .map((message) => ({ ...message, isEarlier: true }));
  }

  #add(message: Omit<ConsoleMessage, 'number' | 'repeats'>): void {
    const text = clip(this.secrets.redact(message.text), LONGEST_MESSAGE);
    const last = this.messages.at(-1);
    // Two objects that read the same here may differ further down.
    const isShallow = !message.objects || !/\b(?:Object|Array\(\d+\))[,\]}]/.test(text);
    const isRepeat = isShallow && last?.text === text && last.level === message.level && !last.isEarlier;
    const added = isRepeat ? last : { ...message, text, number: 0, repeats: 0 };
    Object.assign(added, { number: ++this.count, repeats: added.repeats + 1, requestId: message.requestId });
    if (!isRepeat) this.messages.push(added);
    this.added.emit(added);
    if (this.messages.length <= MESSAGES_KEPT) return;
    // A chatty page must not push out the error that came first.
    const chatter = this.messages.findIndex(
      ({ level, isEarlier }) => isEarlier || level === 'log' || level === 'debug',
    );
    this.messages.splice(Math.max(0, chatter), 1);
  }
}
