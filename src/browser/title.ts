/** The browser names a page that has no title after its address, query and all. That is no title. */
export function ownTitle(title: string, url: string): string {
  const hostOf = (address: string): string | undefined => /^(?:\w+:\/\/)?(?:www\.)?([^/?#]*)/.exec(address)?.[1];
  return title === url || hostOf(title) === hostOf(url) ? '' : title;
}
