import { quote } from '../core/text.js';

/** Something consequential that is about to happen, and waits for consent. */
export type ConsentRequest = {
  /** What consent given beforehand has to name: a control's label, an option, a question, a path or a site. */
  label: string;
  /** The host of the page on which it would happen. */
  site?: string;
} & (
  | { kind: 'press' /** Words from the control's row. */; place?: string }
  | { kind: 'choose' | 'accept_dialog' }
  | { kind: 'upload'; paths: readonly string[]; hasFolder: boolean }
  | { kind: 'leave'; from: readonly string[] }
);

/** The request as words that complete "this would …", such as `press "Delete" in "Invoice 7"`. */
export function describeConsent(request: ConsentRequest): string {
  switch (request.kind) {
    case 'press':
      return `press ${quote(request.label)}${request.place ? ` in ${quote(request.place)}` : ''}`;
    case 'choose':
      return `choose ${quote(request.label)}`;
    case 'accept_dialog':
      return `accept the dialog ${quote(request.label)}`;
    case 'upload': {
      const why = request.hasFolder ? 'with all that is in it' : 'which is hidden or outside the upload folders';
      return `upload ${request.paths.map((path) => quote(path, 200)).join(', ')}, ${why}`;
    }
    case 'leave':
      return `leave ${request.from.join(', ')} for ${request.label}`;
  }
}

/** Whether consent to one request is consent to the other. Each kind is built in one place, so keys keep their order. */
export function isSameRequest(one: ConsentRequest, other: ConsentRequest): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}
