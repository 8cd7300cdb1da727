// Renders one element as a row of the table, such as `e8 btn Save`.

import { clip, oneLine, quote, withoutInvisibles } from '../core/text.js';
import { type PageElement, ROLE_CODES } from '../observer/model.js';

const OPTIONS_SHOWN = 12;

/** Page text for use inside a row, with the marks that separate a row's parts (`▸`, `@`, `opts{`) replaced. */
export function inRow(text: string, longest: number = 120): string {
  return clip(oneLine(text), longest)
    .replaceAll('▸', '>')
    .replace(/(^| )@/g, '$1＠')
    .replace(/\bopts\{/g, 'opts {');
}

function flagsOf(element: PageElement): string {
  const { editable, offscreen, covered, disabled, opensMenu, expanded, checked, current, invalid } = element;
  const state = (checked ?? current) ? '✓' : checked === false && '·';
  return [
    editable && '*',
    offscreen && '»',
    covered && '⊘',
    disabled && '⊗',
    opensMenu && '⋮',
    expanded && '▾',
    state,
    invalid !== undefined && '!',
  ]
    .filter(Boolean)
    .join('');
}

export function shownValue({ value, editable, readonly, role }: PageElement): string | undefined {
  if (value === undefined) return undefined;
  const isText = editable || readonly || role === 'textbox' || value === '';
  return isText
    ? JSON.stringify(clip(withoutInvisibles(value).replace(/[^\S\n]+|(?!\n)\p{Cc}/gu, ' '), 160).toWellFormed())
    : inRow(value);
}

function optionsOf({ options, optionCount = 0 }: PageElement): string {
  if (!options) return '';
  const listed = options.slice(0, OPTIONS_SHOWN).map(({ label, value }) => {
    const [words, code] = [label, value].map((text) => inRow(text, 40).replace(/[|{}]/g, '/'));
    return code && code !== words ? `${words}=${code}` : words;
  });
  if (optionCount > listed.length) listed.push(`+${optionCount - listed.length} more`);
  return `opts{${listed.join(' | ')}}`;
}

/** The ref, role code, flags and name alone. */
export function renderRowHead(element: PageElement): string {
  const name = inRow(element.name);
  return `${element.ref} ${ROLE_CODES[element.role]}${flagsOf(element)} ${name}`.trimEnd();
}

export function renderRow(element: PageElement, withOptions: boolean = true): string {
  const { inputType, accept, readonly, invalid, context } = element;
  const value = shownValue(element);
  const needsFormat = inputType && /date|time|month|week|color/.test(inputType);
  return [
    renderRowHead(element),
    value !== undefined && `▸ ${value}`,
    needsFormat && `type=${inputType}`,
    element.multiline && 'multiline',
    readonly && 'readonly',
    withOptions && optionsOf(element),
    accept && `accept=${inRow(accept, 80).replaceAll(' ', '')}`,
    context && `@${inRow(context)}`,
    invalid && `invalid: ${quote(invalid, 120)}`,
  ]
    .filter(Boolean)
    .join(' ');
}
