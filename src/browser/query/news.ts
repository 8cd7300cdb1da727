// Puts together what the last action brought to a page's frames.
import { oneLine } from '../../core/text.js';
import type { PageElement } from '../../observer/model.js';
import type { News } from '../../observer/observation.js';
import type { FrameNews, FrameRead } from '../../observer/page-protocol.js';
import type { FrameAnswer, PlacedRow } from './frame-walk.js';

/** `elements` has the rows of the read, in page order. */
export function newsOf(
  parts: readonly FrameAnswer<FrameRead>[],
  elements: ReadonlyMap<PlacedRow, PageElement>,
  mostRows: number,
  warnings: string[],
): News {
  const all = parts.flatMap(({ answer }) => answer.news ?? []);
  const main = parts[0]?.answer.news;
  // The main document is told of each input to a frame just after that frame is.
  const recent = all.filter(
    (news) =>
      news === main || news.loadedAt >= (main?.inputAt ?? 0) || (news.inputAt ?? 0) > (main?.previousInputAt ?? 0),
  );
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
  const [messages, textPassed] = [textsOf(all, 'messages'), textsOf(recent, 'textPassed')];
  const told = new Set([...messages, ...textPassed]);
  return {
    elements: [...elements.values()].filter((element) => best.includes(element)),
    messages,
    text: textsOf(recent, 'text'),
    textPassed,
    earlier: warnings.map((text) => oneLine(text).toWellFormed()).filter((text) => !told.has(text)),
  };
}
