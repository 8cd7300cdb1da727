// Parses the fields of a tool, an op or a check. A refusal says what each unknown field is called here, and shows a right call.
import type { z } from 'zod';
import { Failure } from './failure.js';
import { nearName, type OtherNames } from './near-names.js';
import { parseInput } from './parse.js';
import { quote } from './text.js';

const UNKNOWN_SHOWN = 4;

/** The names of Playwright and its MCP server, of chrome-devtools-mcp, and those that models make up. */
const OTHER_FIELDS: OtherNames = [
  ['target', 'selector css css_selector locator query_selector xpath', 'as in "target": "css=#save"'],
  ['target', 'testid data_testid', 'as in "target": "testid=save"'],
  ['name', 'selector css locator', 'the element’s label'],
  ['ref', 'uid element_id element_ref start_ref from_uid', 'as in "ref": "e12"'],
  ['to', 'end_ref end_element end_target to_uid destination'],
  ['timeout_ms', 'timeout wait wait_ms time', 'in milliseconds'],
  ['ms', 'timeout timeout_ms time duration seconds delay milliseconds', 'in milliseconds'],
  ['hold_ms', 'hold duration delay', 'in milliseconds'],
  ['delay_ms', 'delay latency', 'in milliseconds'],
  ['count', 'double_click dbl_click click_count clicks', '2 for a double click'],
  ['x', 'position coordinate coordinates point start_x', 'beside y'],
  ['y', 'start_y'],
  ['dx', 'end_x delta_x', 'as a distance'],
  ['dy', 'end_y delta_y', 'as a distance'],
  ['amount', 'delta_x delta_y dx dy distance pixels', 'beside dir'],
  ['full', 'full_page'],
  ['format', 'type'],
  ['compare', 'baseline diff'],
  ['tolerance', 'threshold max_diff_pixel_ratio', 'the share of pixels that may differ, such as 0.01'],
  ['path', 'filename file_path file files save_as'],
  ['slow', 'slowly'],
  ['submit', 'submit_key press_enter enter'],
  ['gone', 'text_gone hidden', 'true or false'],
  ['accept', 'action dismiss', 'true or false'],
  ['state', 'checked value'],
  ['js', 'function script expression code expr'],
  ['expr', 'function script expression code'],
  ['viewport', 'width height size', 'as in "viewport": "390x844"'],
  ['network', 'network_conditions throttling offline'],
  ['cpu', 'cpu_throttling_rate'],
  ['index', 'page_id page_idx tab tab_index'],
  ['target_id', 'tab_id id'],
  ['id', 'reqid request_id msgid'],
  ['url', 'address link href uri start_url pattern'],
  ['start_url', 'url'],
  ['body', 'json response'],
  ['headers', 'content_type'],
  ['key', 'text value'],
  ['text', 'value prompt_text content expected'],
  ['value', 'option text expected'],
  ['values', 'params variables data fields'],
  ['params', 'values args arguments input'],
  ['pattern', 'url glob regex value expected'],
  ['target', 'element label name text start_element start_target'],
  ['name', 'target label element path baseline macro'],
  ['min', 'count'],
  ['ops', 'actions steps operations op'],
  ['steps', 'actions ops', 'each in words, such as "click Save"'],
  ['goal', 'task prompt instruction'],
  ['verify', 'checks assert assertions'],
  ['checks', 'verify assertions assert expect'],
  ['find', 'query search text'],
  ['session', 'session_id session_name'],
  ['isolated', 'isolated_context incognito'],
  ['storage', 'storage_state'],
  ['headed', 'headless', 'the other way round'],
];

export interface Usage {
  /** What takes the fields, such as `click`. */
  name: string;
  fields: readonly string[];
  /** A whole call that is right. */
  example?: object;
  /** The fields of others of its kind, by their names. */
  siblings?: Readonly<Record<string, { fields: object }>>;
}

export function describeUsage({ name, fields, example }: Usage): string {
  const takes = `${name} takes: ${fields.join(', ') || 'no fields'}`;
  return example ? `A right call: ${JSON.stringify(example)}. ${takes}` : takes;
}

function describeUnknown(field: string, { fields, siblings = {} }: Usage): string {
  const unknown = `there is no field ${quote(field, 40)}`;
  const near = nearName(field, fields, OTHER_FIELDS);
  if (near) return `${unknown} (use ${near.name}${near.remark ? `, ${near.remark}` : ''})`;
  const all = Object.values(siblings).flatMap((sibling) => Object.keys(sibling.fields));
  const elsewhere = nearName(field, all, OTHER_FIELDS)?.name;
  const owners = Object.keys(siblings).filter((name) => Object.hasOwn(siblings[name]?.fields ?? {}, elsewhere ?? ''));
  return owners.length ? `${unknown} (${elsewhere} goes with ${owners.slice(0, UNKNOWN_SHOWN).join(', ')})` : unknown;
}

/** Throws `invalid_request` on a field that is unknown, malformed or missing. `place` starts the message. */
export function parseFields<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  place: string,
  usage: Usage,
): z.output<Schema> {
  const given = input && typeof input === 'object' && !Array.isArray(input) ? Object.keys(input) : [];
  const unknown = given.filter((field) => !usage.fields.includes(field));
  if (!unknown.length) return parseInput(schema, input, place, describeUsage(usage));
  const faults = unknown.slice(0, UNKNOWN_SHOWN).map((field) => describeUnknown(field, usage));
  throw new Failure('invalid_request', `${place}: ${faults.join('; ')}`, describeUsage(usage));
}

/** The ops or the checks. */
export interface Variants {
  noun: string;
  /** The field that names the variant. */
  tag: string;
  definitions: Readonly<Record<string, { fields: object; example: object }>>;
  otherNames: OtherNames;
  /** The one to show when nothing tells which was meant. */
  usual: string;
}

export function exampleOf({ tag, definitions }: Variants, name: string): object {
  return { [tag]: name, ...definitions[name]?.example };
}

export function usageOf(variants: Variants, name: string): Usage {
  const { definitions: siblings } = variants;
  return { name, fields: Object.keys(siblings[name]?.fields ?? {}), example: exampleOf(variants, name), siblings };
}

/** The refusal of an op or a check whose tag is missing, or names none. */
export function unknownVariant(variants: Variants, given: Record<string, unknown>, place: string): Failure {
  const { noun, tag, definitions, otherNames, usual } = variants;
  const names = Object.keys(definitions);
  const word = given[tag];
  const isNamed = typeof word === 'string' && word.trim() !== '';
  // The name is often there under another key, or is itself the key.
  const words = isNamed ? [word] : [given.op, given.type, given.action, given.check, Object.keys(given)[0]];
  const [near] = words.flatMap((each) => (typeof each === 'string' && nearName(each, names, otherNames)) || []);
  const hint = isNamed && near ? ` (use ${near.name}${near.remark ? `, ${near.remark}` : ''})` : '';
  return new Failure(
    'invalid_request',
    isNamed ? `${place}: there is no ${noun} ${quote(word)}${hint}` : `${place} has no "${tag}" field`,
    `A right call: ${JSON.stringify(exampleOf(variants, near?.name ?? usual))}. Use one of: ${names.join(', ')}`,
  );
}
