// A console event describes an object one level deep. The levels below are read from the page, as they are now.
import type { Protocol } from 'devtools-protocol';
import { type ConsoleMessage, formatted, isContainer, textOf } from '../../browser/devtools/console-log.js';
import type { CdpSession } from '../../cdp/session.js';
import type { Deadline } from '../../core/deadline.js';
import { MASK } from '../../core/sensitive.js';
import { isSensitiveName } from './network.js';

const DEEPEST = 5;
const MOST_FIELDS = 20;
/** How many objects are opened for one message. */
const MOST_OPENED = 30;
/** The fields of an error that its text and position give. */
const TOLD_ALREADY = ['name', 'message', 'stack'];

type Remote = Protocol.Runtime.RemoteObject;

class ObjectPrinter {
  #left = MOST_OPENED;

  constructor(
    private readonly cdp: CdpSession,
    private readonly deadline: Deadline,
  ) {}

  async print(object: Remote, depth: number = 0): Promise<string> {
    const { objectId, type, subtype, description, className } = object;
    if (type === 'function') return 'function';
    if (type === 'string' && depth) return JSON.stringify(object.value);
    if (!objectId || !isContainer(object)) return textOf(object);
    const [isList, isError] = [subtype === 'array', subtype === 'error'];
    if (depth >= DEEPEST || this.#left-- <= 0) return isError ? textOf(object) : isList ? '[…]' : '{…}';
    // No getter is run, since that could change the page.
    const { result, internalProperties } = await this.#open(objectId);
    const entries = internalProperties?.find(({ name }) => name === '[[Entries]]')?.value;
    if (entries) return `${description} ${await this.print(entries, depth)}`;
    const fields = result.filter(({ enumerable, name }) => (isError ? !TOLD_ALREADY.includes(name) : enumerable));
    if (isError && !fields.length) return textOf(object);
    // The browser's own objects, such as a Response, keep all that they have behind getters.
    if (!fields.length && !isList && className !== 'Object') return `${className} {…}`;
    const parts = await Promise.all(
      fields.slice(0, MOST_FIELDS).map(async ({ name, value }) => {
        const text = isSensitiveName(name)
          ? MASK
          : (loggedValue(object, name, depth) ?? (value ? await this.print(value, depth + 1) : '(getter)'));
        return isList ? text : `${name}: ${text}`;
      }),
    );
    const inside = [...parts, ...(fields.length > MOST_FIELDS ? [`… ${fields.length - MOST_FIELDS} more`] : [])];
    return isList ? `[${inside.join(', ')}]` : `${isError ? `${textOf(object)} ` : ''}{${inside.join(', ')}}`;
  }

  #open(objectId: string): Promise<Protocol.Runtime.GetPropertiesResponse> {
    return this.cdp.send('Runtime.getProperties', { objectId, ownProperties: true }, this.deadline);
  }
}

/** A plain field of the logged object itself, as it was when it was logged. */
function loggedValue({ preview }: Remote, field: string, depth: number): string | undefined {
  const { type, value } = (depth ? undefined : preview?.properties.find(({ name }) => name === field)) ?? {};
  if (value === undefined || value.includes('…')) return undefined;
  return type === 'string' ? JSON.stringify(value) : type === 'number' || type === 'boolean' ? value : undefined;
}

/** The message with its objects printed in depth, or as it is if the page no longer has them. Not yet masked. */
export async function withObjects(message: ConsoleMessage, deadline: Deadline): Promise<ConsoleMessage> {
  const logged = message.objects?.();
  if (!logged || message.isEarlier) return message;
  const printer = new ObjectPrinter(logged.cdp, deadline);
  const parts = await Promise.all(logged.args.map((arg) => printer.print(arg))).catch(() => undefined);
  return parts ? { ...message, text: logged.lead + formatted(parts) } : message;
}
