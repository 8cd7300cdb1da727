// Recognizes cookie banners and pop-ups that a site shows only once. A click that answers one is saved as optional,
// because the banner may not be there on replay.

import type { ElementFacts } from '../../observer/model.js';
import { bare, fold } from '../../observer/wording.js';
import { sectionNamesOf } from '../match/surroundings.js';

const COOKIES = /\bcookies?\b|куки|クッキー|쿠키/;
const ANSWER = new RegExp(
  String.raw`\b(?:accept|agree|allow|reject|decline|deny|refuse|necessary|essential|understand|understood|got it|ok|okay|close|dismiss` +
    String.raw`|akzeptieren|ablehnen|zustimmen|einverstanden|accepter|refuser|aceptar|rechazar|accetta|rifiuta|aceitar|accepteren|weigeren)\b` +
    '|принять|接受|同意|拒绝|知道了',
);
const DECLINE = /^(?:no thanks|no thank you|not now|maybe later|remind me later|got it|以后再说|我知道了)$/;
const CLOSE = /^(?:close|dismiss|skip|[x×✕✖]|关闭)$/;

export interface Banner {
  /** The word, such as "cookies", that marks a cookie banner and tells its "Accept" button from any other. */
  word?: string;
}

/** The banner that the control answers, if any. `isUnasked` says that no earlier step can have opened the banner. */
export function bannerAround(element: ElementFacts, isUnasked: boolean): Banner | undefined {
  if (element.inRow || element.checked !== undefined) return undefined;
  const name = bare(element.name) || fold(element.name);
  const word = [...(element.row ?? []), ...sectionNamesOf(element)]
    .map((text) => COOKIES.exec(fold(text))?.[0])
    .find(Boolean);
  if (ANSWER.test(name) && (word || COOKIES.test(name))) return COOKIES.test(name) ? {} : { word };
  return DECLINE.test(name) || (isUnasked && element.inDialog && CLOSE.test(name)) ? {} : undefined;
}
