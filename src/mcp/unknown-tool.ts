import { OTHER_CHECK_NAMES } from '../assertions/other-names.js';
import { CHECK_TYPES, CHECK_VARIANTS } from '../assertions/schema.js';
import { Failure } from '../core/failure.js';
import { nearName, type OtherNames } from '../core/near-names.js';
import { quote } from '../core/text.js';
import { exampleOf } from '../core/usage.js';
import { OTHER_OP_NAMES } from '../ops/other-names.js';
import { OP_NAMES, OP_VARIANTS } from '../ops/schema.js';
import type { Tool } from './tool.js';

const PREFIX = 'browser_';

/** What Playwright's MCP server and chrome-devtools-mcp call the tools. */
const OTHER_TOOL_NAMES: OtherNames = [
  ['open', 'navigate navigate_page goto'],
  ['observe', 'snapshot take_snapshot'],
  ['tabs', 'list_pages new_page select_page close_page'],
  ['goal', 'fill_form run task'],
  ['doctor', 'install'],
];

function withoutPrefix(name: string): string {
  return name.startsWith(PREFIX) ? name.slice(PREFIX.length) : name;
}

/** The call that does here what a tool of that name does elsewhere. */
function callFor(word: string, tools: readonly Tool[]): string | undefined {
  const names = tools.map(({ name }) => withoutPrefix(name));
  const tool = tools[names.indexOf(nearName(word, names, OTHER_TOOL_NAMES)?.name ?? '')];
  if (tool) return `${tool.name} with ${JSON.stringify(tool.example)}`;
  const op = nearName(word, OP_NAMES, OTHER_OP_NAMES);
  const remark = op?.remark ? ` (here ${op.remark})` : '';
  if (op) return `browser_act with ${JSON.stringify({ ops: [exampleOf(OP_VARIANTS, op.name)] })}${remark}`;
  const check = nearName(word, CHECK_TYPES, OTHER_CHECK_NAMES);
  return check && `browser_assert with ${JSON.stringify({ checks: [exampleOf(CHECK_VARIANTS, check.name)] })}`;
}

export function unknownTool(name: string, tools: readonly Tool[]): Failure {
  const call = callFor(withoutPrefix(name), tools);
  const all = `Use one of: ${tools.map((each) => each.name).join(', ')}`;
  return new Failure('invalid_request', `there is no tool ${quote(name)}`, call ? `Call ${call}. ${all}` : all);
}
