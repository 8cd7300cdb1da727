// Knowing a field again after the page has removed it and drawn it anew.

import { accessibleName, nameOf } from '../dom/accessible-name.js';
import type { Scan } from '../dom/items.js';
import { recentScan } from '../snapshot/scan.js';

export interface Identity {
  name?: string;
  /** For typed text: the page before and after the typing. */
  scans?: [before: Scan, after: Scan];
  place?: string;
}

/** What tells a field from its namesake for another record or language: the address, heading, legend and open tabs. */
export function placeOf(field: Element, { controls, headings }: Scan): string {
  const index = controls.find(({ element }) => element === field)?.index ?? 0;
  const tabs = controls.filter(({ role, element }) => role === 'tab' && element.ariaSelected === 'true');
  return JSON.stringify([
    location.href,
    headings.findLast((heading) => heading.index < index)?.text,
    field.closest('fieldset')?.querySelector('legend')?.textContent,
    tabs.map((tab) => nameOf(tab)),
  ]);
}

/** The one field with the label of a field that was removed, and with its id or `name`, or else new in its place. */
export function successorOf(old: Element, { name, scans, place }: Identity): Element | undefined {
  if (!name) return undefined;
  const scan = recentScan();
  const alike = scan.controls.map(({ element }) => element).filter(({ localName }) => localName === old.localName);
  const attribute = ['id', 'name'].find((each) => old.getAttribute(each));
  const [twin, otherTwin] = attribute
    ? alike.filter((each) => each.getAttribute(attribute) === old.getAttribute(attribute))
    : [];
  if (twin && !otherTwin) return accessibleName(twin) === name ? twin : undefined;
  // An id may be made anew at each drawing, but a field with another `name` holds something else.
  const [found, other] = alike.filter(
    (each) => each.getAttribute('name') === old.getAttribute('name') && accessibleName(each) === name,
  );
  if (!found || other || !scans || scans[0].controls.some(({ element }) => element === found)) return undefined;
  return placeOf(found, scan) === place ? found : undefined;
}
