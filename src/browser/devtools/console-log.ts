import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../../cdp/session.js';
import { clip } from '../../core/text.js';
import type { Secrets } from '../../safety/secrets.js';

const MESSAGES_KEPT = 500;
const LONGEST_MESSAGE = 2_000;

export interface SourcePlace {
  url: string;
  /** From 0, as CDP counts. */
  line: number;
  column: number;
}

export interface ConsoleMessage {
  /** Counts all of the tab's messages, kept or not. */
  number: number;
  level: 'uncaught' | 'error' | 'warning' | 'log' | 'debug';
  text: string;
  place?: SourcePlace;
  /** The browser's own line about a failed request, which the network log also has. */
  isNetwork?: boolean;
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

function textOf({
  type,
  value,
  unserializableValue,
  description,
  preview,
  subtype,
}: Protocol.Runtime.RemoteObject): string {
  if (subtype === 'error') return description?.split('\n    at ')[0] ?? 'Error';
  if (!preview || subtype === 'node') return String(value ?? unserializableValue ?? description ?? subtype ?? type);
  const isList = subtype === 'array';
  // The browser shortens long strings in a preview, which could cut a secret so that it is no longer recognised.
  const parts = preview.properties.map(
    ({ name, value: part = '' }) => `${isList ? '' : `${name}: `}${part.includes('…') ? '…' : part}`,
  );
  const inside = [...parts, ...(preview.overflow ? ['…'] : [])].join(', ');
  return isList ? `[${inside}]` : `{${inside}}`;
}

/** Fills in placeholders such as `%s`, and drops the styles of `%c`. */
function formatted(args: Protocol.Runtime.RemoteObject[]): string {
  const [first = '', ...rest] = args.map(textOf);
  const lead = first.replace(/%[sdifoOc]/g, (mark) => {
    const part = rest.shift() ?? mark;
    return mark === '%c' ? '' : part;
  });
  return [lead, ...rest].join(' ');
}

/** Stack frames with no address belong to our scripts or to evaluated text. */
function placeOf(stack: Protocol.Runtime.StackTrace | undefined): SourcePlace | undefined {
  const frame = stack?.callFrames.find(({ url }) => url);
  return frame && { url: frame.url, line: frame.lineNumber, column: frame.columnNumber };
}

/** The latest console messages and uncaught errors of a tab and its frames. */
export class ConsoleLog {
  messages: ConsoleMessage[] = [];
  count = 0;

  constructor(private readonly secrets: Secrets) {}

  watch(cdp: CdpSession): void {
    cdp.on('Runtime.consoleAPICalled', ({ type, args, stackTrace }) => {
      if (args.length) this.#add({ level: LEVELS[type] ?? 'log', text: formatted(args), place: placeOf(stackTrace) });
    });
    cdp.on(
      'Runtime.exceptionThrown',
      ({ exceptionDetails: { exception, text, stackTrace, url, lineNumber, columnNumber } }) => {
        const place = placeOf(stackTrace) ?? (url ? { url, line: lineNumber, column: columnNumber } : undefined);
        const thrown = exception ? textOf(exception) : text;
        this.#add({ level: 'uncaught', text: text.includes('in promise') ? `(in promise) ${thrown}` : thrown, place });
      },
    );
    cdp.on('Log.entryAdded', ({ entry: { level, source, text, url, stackTrace } }) => {
      if (url?.endsWith('/favicon.ico') || source === 'recommendation') return;
      const isNetwork = source === 'network';
      this.#add({
        level: LEVELS[level] ?? 'log',
        text: isNetwork ? `${text} ${url}` : text,
        place: placeOf(stackTrace),
        isNetwork,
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
    if (last?.text === text && last.level === message.level && !last.isEarlier) {
      Object.assign(last, { number: ++this.count, repeats: last.repeats + 1 });
      return;
    }
    this.messages.push({ ...message, text, number: ++this.count, repeats: 1 });
    if (this.messages.length <= MESSAGES_KEPT) return;
    // A chatty page must not push out the error that came first.
    const chatter = this.messages.findIndex(
      ({ level, isEarlier }) => isEarlier || level === 'log' || level === 'debug',
    );
    this.messages.splice(Math.max(0, chatter), 1);
  }
}
