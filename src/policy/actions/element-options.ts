import type { PageElement } from '../../observer/model.js';
import type { ChoiceOption } from '../choice-question.js';
import type { Describer } from '../describer.js';

/**
 * A header, a side bar and a footer may repeat a link. More copies than that belong to the rows of a list, where each
 * copy may do something different.
 */
const MOST_COPIES = 3;

export function elementOption<Item>(describer: Describer, element: PageElement, item: Item): ChoiceOption<Item> {
  return {
    key: describer.keyOf(element),
    item,
    words: describer.wordsOn(element),
    rank: element.rank,
    describe: () => describer.element(element),
  };
}

/**
 * The elements without repeated links. Of the links that lead to one address under one name, the best-ranking link
 * stays. A link with no name, such as a picture, counts as a repeat of a named link to the same address.
 */
export function withoutRepeatedLinks(elements: readonly PageElement[], pageUrl: string): PageElement[] {
  const here = pageUrl.replace(/#.*/, '');
  const byAddress = new Map<string, PageElement[]>();
  for (const element of elements) {
    const { href } = element;
    // Scripts hang their own actions on links that go nowhere.
    if (!href || href === here || href.endsWith('#') || !/^https?:/.test(href)) continue;
    const links = byAddress.get(href);
    if (links) links.push(element);
    else byAddress.set(href, [element]);
  }
  const repeats = new Set<PageElement>();
  for (const links of byAddress.values()) {
    if (links.length < 2 || links.length > 2 * MOST_COPIES) continue;
    const byRank = links.toSorted((a, b) => a.rank - b.rank);
    for (const link of links) {
      const copies = byRank.filter(({ name }) => name && (name === link.name || !link.name));
      if (copies.length && copies.length <= MOST_COPIES && copies[0] !== link) repeats.add(link);
    }
  }
  return elements.filter((element) => !repeats.has(element));
}
