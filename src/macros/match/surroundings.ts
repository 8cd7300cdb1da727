// Reads what identifies a control besides its name: its row, the titles over it, and its hints.

import { CHECKABLE_ROLES } from '../../observer/matcher.js';
import type { ElementFacts } from '../../observer/model.js';
import { FIELD_ROLES } from '../../observer/model.js';
import { fold } from '../../observer/wording.js';
import { maskSensitiveQuery } from '../../safety/secrets.js';
import { compact, type Hints } from '../file/macro.js';

const SITE_WIDE = /^(?:navigation|header|footer)$/;
const LANDMARK = /^(?:navigation|header|footer|sidebar|search|toolbar|menu|dialog)$/;

export function isEqual(one: string, other: string): boolean {
  return fold(one) === fold(other);
}

export function sectionNamesOf({ group, sections = [] }: ElementFacts): string[] {
  return [...new Set([group ?? '', ...sections])].filter(Boolean);
}

/** The sections that the page itself has named, rather than kinds of place such as "header". */
export function titlesOver(element: ElementFacts): string[] {
  return sectionNamesOf(element).filter((section) => !LANDMARK.test(section) && !isEqual(section, element.name));
}

/** Whether the control is a link in the site's navigation, header or footer, which are the same on every page. */
export function isSiteLink(element: ElementFacts): boolean {
  return destinationOf(element) !== undefined && sectionNamesOf(element).some((section) => SITE_WIDE.test(section));
}

/** The texts of the control's row, without the control's own name. */
export function rowTextsOf({ row = [], name }: ElementFacts): string[] {
  return row.filter((piece) => !isEqual(piece, name));
}

/** The title of the list that the control's row is in. */
export function listTitleOf(element: ElementFacts): string | undefined {
  return titlesOver(element).find((title) => !element.row?.includes(title));
}

/** The control's name without its row's item: "Remove Linen apron" gives "Remove", which all the rows share. */
export function nameWithoutRow(element: ElementFacts): string {
  const item = rowTextsOf(element).find((piece) => piece.length > 2 && element.name.includes(piece));
  return item ? element.name.replace(item, ' ').trim() : element.name;
}

/** Where a link leads, unless a script decides that. The origin is left out, as a macro may run on another. */
export function destinationOf({ href = '' }: ElementFacts): string | undefined {
  const [, path] = /^https?:\/\/[^/]*([^#]*(?:#.+)?)$/.exec(href) ?? [];
  return path && maskSensitiveQuery(path);
}

export function hasCaption({ role }: ElementFacts): boolean {
  return FIELD_ROLES.includes(role) || CHECKABLE_ROLES.includes(role);
}

export function hintsOf(element: ElementFacts): Hints {
  // A digit in an attribute tends to be a position or a generated serial number.
  const ifStable = (hint: string | undefined): string | undefined => (hint && !/[\d:«]/.test(hint) ? hint : undefined);
  const { id, fieldName, testId, placeholder } = element.hints ?? {};
  const words = element.name ? undefined : element.aliases?.find((alias) => !element.value?.startsWith(alias));
  return compact({
    id: ifStable(id),
    field_name: ifStable(fieldName),
    test_id: ifStable(testId),
    placeholder: placeholder || undefined,
    // A nameless field goes by its caption, and another control by its icon or tooltip.
    [hasCaption(element) ? 'caption' : 'alias']: words,
    href: destinationOf(element),
  });
}

export function leadToOnePlace(one: ElementFacts, other: ElementFacts): boolean {
  return one.href === other.href && destinationOf(one) !== undefined;
}
