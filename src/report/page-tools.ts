// Renders the tools that a page offers. Every word of the page's is in quotes.
import { plural, quote } from '../core/text.js';
import type { PageTool } from '../observer/observation.js';
import { fitLines } from './reply.js';

const NOTE_BYTES = 160;

function renderTool({ name, description, parameters, hasMoreParameters, isReadOnly }: PageTool): string {
  const fields = parameters.map(({ name, type = 'any', options, isRequired }) => {
    return `${quote(name)}${isRequired ? '' : '?'}: ${options?.map((option) => quote(option)).join('|') ?? type}`;
  });
  const params = `{${[...fields, ...(hasMoreParameters ? ['…'] : [])].join(', ')}}`;
  return `  ${quote(name, 128)} ${params}${isReadOnly ? ' read-only' : ''} ${quote(description, 200)}`;
}

export function renderPageTools(tools: readonly PageTool[], maxBytes: number): string[] {
  if (!tools.length) return [];
  const lines = fitLines(tools.map(renderTool), maxBytes - NOTE_BYTES);
  const left = tools.length - lines.length;
  return [
    'page tools, in the page’s words; call one with the page_tool op (name, params):',
    ...lines,
    ...(left ? [`! ${plural(left, 'more tool')} left out: the page_tool op with no name`] : []),
  ];
}
