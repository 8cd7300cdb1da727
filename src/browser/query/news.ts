// Puts together what the last action brought to a page's frames.
import { oneLine } from '../../core/text.js';
import type { News, PageElement } from '../../observer/model.js';
import type { FrameNews, FrameRead } from '../../observer/page-protocol.js';
import type { FrameAnswer, PlacedRow } from './frame-walk.js';

/** `elements` has the rows of the read, in page order. */
export function newsOf(
  parts: readonly FrameAnswer<FrameRead>[],
  elements: ReadonlyMap<PlacedRow, PageElement>,
  mostRows: number,
): News {
  const all = parts.flatMap(({ answer }) => answer.news ?? []);
  const lastInputAt = Math.max(0, ...all.map(({ hadInput, since }) => (hadInput ? since : 0)));
  // A frame has news if it got the last input, or was loaded after it.
  const recent = all.filter(({ since }) => since >= lastInputAt);
  const isBrought = ({ row, part }: PlacedRow): boolean =>
    parts.some(
      ({ document, answer: { news } }) =>
        document === part.document && news && recent.includes(news) && news.ids.includes(row.id),
    );
  const best = [...elements]
    .filter(([placed, { invalid, covered }]) => !covered && (invalid || isBrought(placed)))
    .map(([, element]) => element)
    .sort((a, b) => Number(!a.invalid) - Number(!b.invalid) || a.rank - b.rank)
    .slice(0, mostRows);
  const textsOf = (frames: FrameNews[], key: 'messages' | 'text' | 'textPassed'): string[] =>
    frames.flatMap((news) => news[key].map((block) => oneLine(block).toWellFormed())).filter(Boolean);
  return {
    elements: [...elements.values()].filter((element) => best.includes(element)),
    messages: textsOf(all, 'messages'),
    text: textsOf(recent, 'text'),
    textPassed: textsOf(recent, 'textPassed'),
  };
}
