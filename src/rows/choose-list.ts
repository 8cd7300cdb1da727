// Picks the list that a step's words mean, among those that a page has.
import { Failure } from '../core/failure.js';
import { plural, quote } from '../core/text.js';
import type { ListOffer } from '../observer/list-protocol.js';
import { singular } from '../observer/stated-totals.js';
import { wordsOf } from '../observer/wording.js';
import { columnNamed } from './columns.js';
import type { ListQuery } from './list.js';

/** A list is the main one if the next weighs less than this share of it. */
const RIVAL_SHARE = 0.5;
/** A list that is named only loosely loses to one that weighs this many times as much. */
const FAR_HEAVIER = 8;
const MOST_DESCRIBED = 4;

function says(text: string, words: string): boolean {
  const has = wordsOf(text).map(singular);
  return wordsOf(words).every((word) => has.includes(singular(word)));
}

/** 0 if the list does not fit. Its own name fits better than a column's, or the page's. */
function fitOf(offer: ListOffer, { name, columns }: ListQuery): number {
  if (columns && !offer.hasUndrawnColumns && !columns.every((each) => columnNamed(each, offer.columns))) return 0;
  if (!name) return 1;
  const own = offer.names.filter((each) => says(each, name));
  if (own.length) return own.some((each) => says(name, each)) ? 3 : 2;
  const headers = offer.columns.flatMap((column) => (column.isDeclared ? column.name : []));
  return Number([...headers, ...offer.pageNames].some((each) => says(each, name)));
}

export function describeList({ shape, names: [name], drawn, columns }: ListOffer): string {
  const headers = columns.map((column) => column.name).join(', ');
  return `the ${shape.kind === 'table' ? 'table' : 'list'}${name ? ` ${quote(name, 40)}` : ''} with ${plural(drawn, 'row')} of ${quote(headers, 120)}`;
}

export function describeLists(offers: readonly ListOffer[]): string {
  const heaviest = offers.toSorted((a, b) => b.weight - a.weight).slice(0, MOST_DESCRIBED);
  return offers
    .filter((offer) => heaviest.includes(offer))
    .map(describeList)
    .join('; ');
}

/** The lists that the query fits best, in page order. */
export function listsThatFit(offers: readonly ListOffer[], query: ListQuery): ListOffer[] {
  const prefer = (some: ListOffer[], test: (offer: ListOffer) => boolean): ListOffer[] =>
    some.some(test) ? some.filter(test) : some;
  let fitting = offers.filter((offer) => fitOf(offer, query) > 0);
  if (query.having) fitting = prefer(fitting, ({ hasWords }) => hasWords);
  if (query.isTable) fitting = prefer(fitting, ({ shape }) => shape.kind === 'table');
  // A row of tabs or filters under the heading "Orders" is not the list of orders.
  const heaviest = Math.max(...fitting.map(({ weight }) => weight));
  const isSlight = ({ shape, columns, weight }: ListOffer): boolean =>
    shape.kind === 'cards' && columns.length < 3 && weight * FAR_HEAVIER < heaviest;
  fitting = prefer(fitting, (offer) => fitOf(offer, query) === 3 || !isSlight(offer));
  const best = Math.max(...fitting.map((offer) => fitOf(offer, query)));
  return fitting.filter((offer) => fitOf(offer, query) === best);
}

/** Tables with one header in like places, such as one for each month, are parts of a whole, whatever their sizes. */
function isSameSort({ shape, drawn }: ListOffer, { shape: other }: ListOffer): boolean {
  return (
    drawn > 0 && shape.headers.length > 0 && shape.path === other.path && shape.headers.join() === other.headers.join()
  );
}

/** Undefined if none fits. Throws `ambiguous` if several do, and none of them is clearly the main one. */
export function chooseList(offers: readonly ListOffer[], query: ListQuery): ListOffer | undefined {
  const fitting = listsThatFit(offers, query);
  if (query.nth) return fitting.at(query.nth > 0 ? query.nth - 1 : query.nth);
  const [first] = fitting.toSorted((a, b) => b.weight - a.weight);
  const rivals = fitting.filter(
    (offer) => first && (offer.weight > first.weight * RIVAL_SHARE || isSameSort(offer, first)),
  );
  if (rivals.length < 2) return first;
  throw new Failure(
    'ambiguous',
    `${rivals.length} lists fit: ${describeLists(rivals)}`,
    'Name one by its heading, its columns or its place, as in "the Orders table", "Name and Price" or "the second table". Several collect steps make one table',
  );
}
