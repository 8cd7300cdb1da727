// Renders what the last action of a proven goal brought, which stands in for the table.

import { callHint } from '../core/hints.js';
import { clipBytes, plural } from '../core/text.js';
import type { PageElement } from '../observer/model.js';
import type { News, Observation } from '../observer/observation.js';
import { JOINER } from '../observer/row-context.js';
import { renderWarnings } from './notices.js';
import { bytesOf, fitLines } from './reply.js';
import { renderRow } from './row.js';
import { textLine } from './table.js';

const MESSAGE_BYTES = 500;
const TEXT_BYTES = 110;

function renderNewRow(element: PageElement): string {
  return `+ ${renderRow({ ...element, context: element.context?.split(JOINER)[0] }, false)}`;
}

/** `quoted` has the page's words that the reply gives elsewhere, which are not repeated. */
export function renderNews(observation: Observation, news: News, maxBytes: number, quoted: string = ''): string[] {
  const line = (lead: string, blocks: string[], most: number): string[] => {
    const unsaid = blocks.filter(
      (block) => !quoted.includes(block) && !news.elements.some(({ name }) => name === block),
    );
    return unsaid.length ? [clipBytes(textLine(lead, unsaid), most)] : [];
  };
  const lines = [
    ...renderWarnings(observation),
    ...line('message', news.messages, Math.min(MESSAGE_BYTES, Math.floor(maxBytes / 2))),
    ...line('shown briefly', news.textPassed, MESSAGE_BYTES / 2),
    ...line('shown earlier', news.earlier, MESSAGE_BYTES / 2),
    ...news.elements.map(renderNewRow),
    ...line('+ text', news.text, TEXT_BYTES),
  ];
  const header = `page: ${plural(observation.total, 'row')}, listed by ${callHint('observe')}`;
  return [header, ...fitLines(lines, maxBytes - bytesOf([header]))];
}
