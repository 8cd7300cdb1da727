import type { Match, PageElement } from '../../observer/model.js';
import { parseUrl } from '../../safety/hosts.js';
import { MOST_OPTIONS } from '../resolve-target.js';
import type { StepContext } from '../step-context.js';

const SURROUNDINGS = ['header', 'footer', 'sidebar'];

/** Keeps one link per address, since a result's picture and its title often link to the same page. */
export function distinct(elements: PageElement[]): PageElement[] {
  const placeOf = ({ href, ref }: PageElement): string => (href && /^https?:[^#]*(?:#.+)?$/.test(href) ? href : ref);
  const seen = new Set<string>();
  return elements.filter((element) => !seen.has(placeOf(element)) && seen.add(placeOf(element)));
}

/** A key that is equal for addresses of the same kind, such as `/products/apron` and `/products/towel`. */
function shapeOf(url: URL): string {
  const path = url.search ? url.pathname : url.pathname.replace(/[^/]+\/?$/, '');
  return JSON.stringify([url.origin, path.replace(/\d+/g, ''), [...url.searchParams.keys()]]);
}

async function hasMoreLinks({ driver, deadline }: StepContext, listed: number): Promise<boolean> {
  const match = await driver.lookUp({ label: '', roles: ['link'] }, deadline, { waitMs: 0 });
  return match.kind === 'ambiguous' && match.count > listed;
}

/**
 * Finds "the second result": `nth` counts from 1, and -1 is the last. The results are clear only if every link in the
 * page's rows and headings leads to the same kind of address. Otherwise the likely links are candidates.
 */
export async function lookForNth(ctx: StepContext, nth: number): Promise<Match> {
  const { headings, url } = await ctx.snapshot();
  const earlier = new Set(ctx.run.beforeSearch?.elements.map(({ name }) => name));
  const all = await ctx.controls(['link']);
  const links = distinct(all.filter(({ name }) => name));
  const isHeading = ({ name }: PageElement): boolean => headings.includes(name);
  const content = links.filter((link) => {
    const { sections = [] } = link;
    return (
      !sections.includes('navigation') && (isHeading(link) || !SURROUNDINGS.some((kind) => sections.includes(kind)))
    );
  });
  // Links that sort, filter or turn the page stay on its path.
  const listed = content.flatMap((link) => {
    const address = parseUrl(link.href ?? '');
    return address && (link.inRow || isHeading(link)) && address.pathname !== parseUrl(url)?.pathname
      ? { link, shape: shapeOf(address) }
      : [];
  });
  const meant = listed.every(({ shape }) => shape === listed[0]?.shape) && listed.at(nth > 0 ? nth - 1 : -1);
  const isCut = nth < 0 && (await hasMoreLinks(ctx, all.length));
  // A list that was there before the search, such as a list of categories, does not hold the search's results.
  if (meant && !isCut && listed.every(({ link }) => !earlier.has(link.name)))
    return { kind: 'one', element: meant.link };
  const likely = [content.filter(({ name }) => !earlier.has(name)), content].find((found) => found.length) ?? links;
  return { kind: 'none', candidates: likely.slice(0, MOST_OPTIONS) };
}
