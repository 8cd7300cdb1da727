// The text of docs/reference.md.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { ROOT } from '../lib/paths.mjs';

const ELEMENT_FIELDS = ['ref', 'target', 'role', 'within'];
const TYPE_WORDS = { string: 'text', boolean: 'flag', object: 'object' };
const ITEM_WORDS = { string: 'texts', number: 'numbers' };

const code = (text) => `\`${text}\``;
const count = (number) => number.toLocaleString('en-US');
const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Markdown would take `<label>` for a tag, except in a code span. */
const prose = (text) => text.replace(/`[^`]*`|</g, (match) => (match === '<' ? '&lt;' : match));

function table(header, rows) {
  const line = (cells) => `| ${cells.map((cell) => prose(cell).replaceAll('|', '\\|')).join(' | ')} |`;
  return [line(header), `|${'---|'.repeat(header.length)}`, ...rows.map(line)].join('\n');
}

const schemaOf = (shape) => z.toJSONSchema(z.object(shape), { unrepresentable: 'any' });

function typeOf({ type, enum: words, items, minimum, maximum }) {
  if (words) return words.map(code).join(', ');
  if (type === 'array') return `list of ${ITEM_WORDS[items?.type] ?? 'objects'}`;
  // A bound of a million or more only keeps nonsense out.
  if (type === 'number') return maximum < 1e7 && minimum >= 0 ? `${count(minimum)} to ${count(maximum)}` : 'number';
  return TYPE_WORDS[type];
}

/** A parameter's `manual` words are for this page only; its description is also sent to every client. */
function toolSection({ name, description, input }) {
  const { properties, required = [] } = schemaOf(input);
  const rows = Object.entries(properties).map(([parameter, schema]) => [
    code(parameter) + (required.includes(parameter) ? ' (required)' : ''),
    typeOf(schema),
    schema.manual ?? schema.description ?? '',
  ]);
  return [`### ${name}`, prose(description), table(['Parameter', 'Takes', 'Meaning'], rows)];
}

/** For ops and checks. `needs` has groups of fields, from each of which one has to be given. */
function variantRows(variants) {
  return Object.entries(variants).map(([name, { summary, fields, needs = [] }]) => {
    const { properties } = schemaOf(fields);
    const hasElement = ELEMENT_FIELDS.every((field) => field in fields);
    const shown = (field) => {
      if (hasElement && ELEMENT_FIELDS.includes(field)) return '*element*';
      const { enum: words } = properties[field];
      return code(words ? `${field}=${words.join('|')}` : field);
    };
    const distinct = (names) => [...new Set(names.map(shown))];
    const needed = needs.map((group) => distinct(group).join(' or '));
    const optional = distinct(Object.keys(fields)).filter((field) => !distinct(needs.flat()).includes(field));
    return [code(name), summary, needed.join('; '), optional.join(', ')];
  });
}

function commandSections(command, path) {
  const help = command.createHelp();
  const operands = command.registeredArguments.map((argument) => {
    const name = argument.name() + (argument.variadic ? '...' : '');
    return { argument, term: argument.required ? `<${name}>` : `[${name}]` };
  });
  const rows = [
    ...operands
      .filter(({ argument }) => argument.description)
      .map(({ argument, term }) => [code(term), sentence(help.argumentDescription(argument))]),
    ...command.options
      .filter(({ hidden }) => !hidden)
      .map((option) => [code(option.flags), sentence(help.optionDescription(option))]),
  ];
  const words = [...path, command.name()];
  return [
    `### ${words.join(' ')}`,
    `${code(['jev-cdp-mcp', ...words, ...operands.map(({ term }) => term)].join(' '))}: ${prose(command.description())}.`,
    ...(rows.length ? [table(['Argument', 'Meaning'], rows)] : []),
    ...command.commands.flatMap((child) => commandSections(child, words)),
  ];
}

/** What a limit bounds is said by its doc comment, which only the source has. */
function limitRows(limits) {
  const source = readFileSync(join(ROOT, 'src/core/limits.ts'), 'utf8');
  const comments = new Map(
    [...source.matchAll(/\/\*\* (.+?)\.? \*\/\s+(\w+):/g)].map(([, words, key]) => [key, words]),
  );
  const spelledOut = (key) => sentence(key.replace(/[A-Z]/g, ' $&').toLowerCase());
  return Object.entries(limits).map(([key, most]) => [comments.get(key) ?? spelledOut(key), count(most)]);
}

export function referencePage({ TOOLS, askTool, OPS, CHECKS, FAILURE_CODES, VARIABLES, LIMITS, createProgram }) {
  const blocks = [
    '# Reference',
    '<!-- Written by `npm run docs` from the definitions in src. Change those, not this page. -->',
    '[Tools](#tools) · [Ops](#ops) · [Checks](#checks) · [Failure codes](#failure-codes) · [Variables](#variables) · [Commands](#commands) · [Limits](#limits). The wording of steps is in [Goals](goals.md#steps).',

    '## Tools',
    `Each tool’s description is the one that an agent is given. Defaults are in brackets, and a flag is otherwise false. A list or an object may also arrive as JSON text. ${code(askTool.name)} is listed only with \`JEVMCP_ASK_TOOL=1\`.`,
    ...[...TOOLS, askTool].flatMap(toolSection),

    '## Ops',
    'An op is an object in the `ops` of `browser_act`, such as `{"op": "click", "target": "Search"}`. An *element* is a `ref`, or a `target` (its label) that `role` and `within` (words of its row, dialog or section) may narrow.',
    table(['`op`', 'Does', 'Needs', 'May have'], variantRows(OPS)),

    '## Checks',
    'A check is an object in `checks` or `verify`, such as `{"type": "text_contains", "text": "Saved"}`.',
    table(['`type`', 'Passes when', 'Needs', 'May have'], variantRows(CHECKS)),

    '## Failure codes',
    'A goal has [further codes and endings](goals.md#endings) of its own.',
    table(
      ['Code', 'Meaning'],
      Object.entries(FAILURE_CODES).map(([name, meaning]) => [code(name), meaning]),
    ),

    '## Variables',
    'All are optional. They are read from the environment first, then from `<state>/.env`. See [Configuration](configuration.md).',
    table(
      ['Variable', 'Default', 'Meaning'],
      VARIABLES.map((variable) => [code(variable.name), variable.default, variable.summary]),
    ),

    '## Commands',
    'Every command takes `--help`, and `jev-cdp-mcp --version` prints the version. The exit status is 0 for done, 1 for not done, 2 for wrong usage and 3 for paused. With `--json`, a command that ends in an error prints `{"error": {"code", "cause", "next"}}`. Flags that cannot be parsed are reported on stderr only.',
    ...createProgram().commands.flatMap((command) => commandSections(command, [])),

    '## Limits',
    table(['What', 'At most'], limitRows(LIMITS)),
  ];
  return `${blocks.join('\n\n')}\n`;
}
