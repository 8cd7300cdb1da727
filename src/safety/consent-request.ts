import { oneLine, quote } from '../core/text.js';

/** Something consequential that is about to happen, and waits for consent. */
export type ConsentRequest = {
  /** What consent given beforehand has to name: a control's label, an option, a question, a path or a site. */
  label: string;
  /** The host of the page on which it would happen. */
  site?: string;
} & (
  | {
      kind: 'press';
      /** Words from the control's row. */
      place?: string;
      /** What the page asks, where the label alone does not say what the press does. */
      question?: string;
    }
  | { kind: 'key' /** The item that the key acts on. */; place: string }
  | { kind: 'choose' | 'accept_dialog' }
  | { kind: 'upload'; paths: readonly string[]; hasFolder: boolean }
  | { kind: 'leave'; from: readonly string[] }
  | {
      kind: 'access' /** What would be done with something other than a control, such as the clipboard. */;
      action: string;
    }
);

/** The request as words that complete "this would …", such as `press "Delete" in "Invoice 7"`. */
export function describeConsent(request: ConsentRequest): string {
  switch (request.kind) {
    case 'press':
      if (request.question) return `press ${quote(request.label)} in answer to ${quote(request.question, 200)}`;
      return `press ${quote(request.label)}${request.place ? ` in ${quote(request.place)}` : ''}`;
    case 'key':
      return `press the ${request.label} key on ${quote(request.place)}`;
    case 'choose':
      return `choose ${quote(request.label)}`;
    case 'accept_dialog':
      return `accept the dialog ${quote(request.label, 200)}`;
    case 'upload': {
      const why = request.hasFolder ? 'with all that is in it' : 'which is hidden or outside the upload folders';
      return `upload ${request.paths.map((path) => quote(path, 200)).join(', ')}, ${why}`;
    }
    case 'access':
      return request.action;
    case 'leave':
      return `leave ${request.from.join(', ')} for ${request.label}`;
  }
}

/** Whether consent to one request is consent to the other. Each kind is built in one place, so keys keep their order. */
export function isSameRequest(one: ConsentRequest, other: ConsentRequest): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** A label as a person would type it: in any case, with plain quotes, and without an icon before it or "…" after it. */
function asTyped(label: string): string {
  const text = oneLine(label).normalize('NFC').toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
  return text.replace(/^(?:[\p{Extended_Pictographic}\p{Co} ]|\ufe0f)+| ?(?:…|\.{3})$/gu, '') || text;
}

/** Whether consent given beforehand names the request: its whole label, its site or its path. */
export function isNamedBy(given: string, { kind, label }: ConsentRequest): boolean {
  return kind === 'upload' ? given === label : asTyped(given) === asTyped(label);
}
