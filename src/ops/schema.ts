import * as z from 'zod';
import { Failure } from '../core/failure.js';
import { flag, givenFields, label, listOf, numberBetween, oneOf, recordOf, ref, textUpTo } from '../core/fields.js';
import { LIMITS } from '../core/limits.js';
import { describeUsage, parseFields, unknownVariant, usageOf, type Variants } from '../core/usage.js';
import { OTHER_OP_NAMES } from './other-names.js';

const text = textUpTo(LIMITS.typedCharacters);
const url = textUpTo(LIMITS.urlCharacters);
const pixels = numberBetween(-1_000_000, 1_000_000);
const waitMs = numberBetween(0, LIMITS.waitMs);
const element = { ref, target: label, role: label, within: label };
const confirm = flag;
const point = {
  x: numberBetween(0, 1_000_000),
  y: numberBetween(0, 1_000_000),
  hold_ms: numberBetween(0, LIMITS.waitMs),
};

interface OpDefinition {
  summary: string;
  /** All optional in the schema. */
  fields: z.ZodRawShape;
  /** From each group, one field has to be given. */
  needs?: readonly (readonly string[])[];
  /** The fields of a right call, which a refusal shows. */
  example: object;
}

const ELEMENT = ['ref', 'target'] as const;
const ELEMENT_OR_POINT = [...ELEMENT, 'x'] as const;

/** One definition per op feeds its validation, the tool's schema and the reference. */
export const OPS = {
  click: {
    summary:
      'Presses an element, or the point `x`, `y` from its top left corner or the viewport’s; `hold_ms` makes a long press',
    fields: {
      ...element,
      button: oneOf(['left', 'right', 'middle']),
      count: numberBetween(1, 3),
      modifiers: listOf(label, 4),
      ...point,
      confirm,
    },
    needs: [ELEMENT_OR_POINT],
    example: { target: 'Save' },
  },
  type: {
    summary:
      'Replaces a field’s text (`clear: false` appends), or with no element types at the caret; `submit` then presses Enter; `slow` goes key by key',
    fields: { ...element, text, clear: flag, submit: flag, slow: flag, confirm },
    needs: [['text']],
    example: { target: 'Email', text: 'ada@example.com' },
  },
  select: {
    summary: 'Chooses in a native select, custom dropdown, autocomplete or radio group',
    fields: { ...element, value: label, label, values: listOf(label, 200), confirm },
    needs: [ELEMENT, ['value', 'label', 'values']],
    example: { target: 'Country', label: 'Spain' },
  },
  toggle: {
    summary: 'Gives a checkbox, switch or radio the `state`, or flips it',
    fields: { ...element, state: flag, confirm },
    needs: [ELEMENT],
    example: { target: 'Remember me', state: true },
  },
  hover: {
    summary: 'Rests the pointer on an element or a point',
    fields: { ...element, ...point },
    needs: [ELEMENT_OR_POINT],
    example: { target: 'Account' },
  },
  drag: {
    summary:
      'Drags an element, or from a point, onto `to` (a ref or label), or by `dx`, `dy`; `hold_ms` holds it first',
    fields: { ...element, to: label, dx: pixels, dy: pixels, ...point, confirm },
    needs: [ELEMENT_OR_POINT, ['to', 'dx', 'dy']],
    example: { target: 'Fix the login', to: 'Done' },
  },
  upload: {
    summary: 'Gives files to a file input, the button that opens the chooser, or a drop zone',
    fields: { ...element, path: url, paths: listOf(url, LIMITS.filesPerUpload), confirm },
    needs: [ELEMENT, ['path', 'paths']],
    example: { target: 'Photo', path: 'me.png' },
  },
  keys: {
    summary: 'Presses keys such as `Enter` or `Meta+A`, in the focused or the named element',
    fields: { ...element, key: label, keys: listOf(label, 200), confirm },
    needs: [['key', 'keys']],
    example: { key: 'Enter' },
  },
  scroll: {
    summary: 'Scrolls the page or an element’s scroller by `amount` (600), or until `text` shows',
    fields: {
      ...element,
      dir: oneOf(['down', 'up', 'left', 'right', 'top', 'bottom']),
      amount: numberBetween(0, 10_000_000),
      text,
    },
    example: { dir: 'down', amount: 600 },
  },
  nav: { summary: 'Loads an address', fields: { url }, needs: [['url']], example: { url: 'https://example.com' } },
  back: { summary: 'Goes back', fields: {}, example: {} },
  forward: { summary: 'Goes forward', fields: {}, example: {} },
  reload: { summary: 'Reloads the page', fields: {}, example: {} },
  wait: { summary: 'Waits `ms` (500)', fields: { ms: waitMs }, example: { ms: 500 } },
  wait_for_ref: {
    summary: 'Waits until an element is usable, or `gone`',
    fields: { ...element, gone: flag, timeout_ms: waitMs },
    needs: [ELEMENT],
    example: { target: 'Save', timeout_ms: 5000 },
  },
  wait_for_text: {
    summary: 'Waits until the page shows `text`, or it is `gone`; as whole words and amounts if `whole`',
    fields: { text, gone: flag, whole: flag, timeout_ms: waitMs },
    needs: [['text']],
    example: { text: 'Saved', timeout_ms: 5000 },
  },
  wait_for_load: {
    summary: 'Waits until the page has loaded and settled',
    fields: { timeout_ms: waitMs },
    example: { timeout_ms: 5000 },
  },
  dialog: {
    summary: 'Answers an alert, confirm, prompt or leave-page dialog, or HTTP authentication',
    fields: { accept: flag, text, username: label, password: label, confirm },
    example: { accept: true },
  },
  screenshot: {
    summary:
      'Takes the viewport, the `full` page or one element, and saves it as `path` in the shots folder; `compare` names an earlier shot, and `annotate` draws the refs',
    fields: { ...element, path: url, full: flag, format: oneOf(['jpeg', 'png', 'pdf']), compare: url, annotate: flag },
    example: { path: 'home.png', full: true },
  },
  tab: {
    summary: 'Lists, opens, switches or closes tabs',
    fields: {
      action: oneOf(['list', 'new', 'switch', 'close']),
      target_id: label,
      index: numberBetween(-1, 1000),
      url,
    },
    example: { action: 'switch', index: 1 },
  },
  inspect: {
    summary:
      'Shows `what`, or without it the errors and failed requests. `filter` and `offset` narrow a list, `id` names a request, and `css` takes an element',
    fields: {
      ...element,
      what: oneOf(['console', 'network', 'request', 'accessibility', 'css', 'performance', 'lighthouse']),
      filter: label,
      offset: numberBetween(0, 1e9),
      id: label,
    },
    example: { what: 'network', filter: '/api/' },
  },
  emulate: {
    summary: 'Makes the tab pretend; `none` lifts one setting, and `reset` all',
    fields: {
      viewport: label,
      device: label,
      color_scheme: oneOf(['light', 'dark', 'none']),
      locale: label,
      timezone: label,
      geolocation: label,
      network: label,
      cpu: numberBetween(1, 20),
      reset: flag,
    },
    needs: [['viewport', 'device', 'color_scheme', 'locale', 'timezone', 'geolocation', 'network', 'cpu', 'reset']],
    example: { device: 'iPhone 15' },
  },
  storage: {
    summary:
      'Saves, loads or clears [cookies and storage](sign-ins.md); `path` is a name, or a file in an upload folder',
    fields: { action: oneOf(['save', 'load', 'clear']), path: url, confirm },
    needs: [['action']],
    example: { action: 'save', path: 'ada' },
  },
  permission: {
    summary: 'Gives the current origin the permission `name`, or denies it with `state: false`',
    fields: {
      name: label,
      state: z.union([flag, oneOf(['granted', 'denied', 'prompt'])], 'is not granted, denied, prompt, true or false'),
      confirm,
    },
    needs: [['name']],
    example: { name: 'notifications', state: true },
  },
  clipboard: {
    summary: 'Puts `text` on the clipboard, or without it reads the clipboard',
    fields: { text, confirm },
    example: { text: 'Hello' },
  },
  page_tool: {
    summary: 'Calls the [page’s own tool](page-tools.md) `name` with `params`; without a name, lists the tools',
    fields: { name: label, params: recordOf(z.unknown()), confirm },
    example: { name: 'search', params: { query: 'lamp' } },
  },
  eval: {
    summary: 'Runs `js` in the page; needs `JEVMCP_ALLOW_JS=1`',
    fields: { js: text },
    needs: [['js']],
    example: { js: 'document.title' },
  },
  mock: {
    summary:
      'For the rest of the session, answers, delays or aborts the requests that fit the glob `url`, or only the next `times`; `reset` drops the mocks',
    fields: {
      url,
      method: label,
      status: numberBetween(200, 599),
      body: z.preprocess(
        (given) => (typeof given === 'object' || typeof given === 'boolean' ? JSON.stringify(given) : given),
        textUpTo(LIMITS.mockCharacters),
      ),
      headers: recordOf(z.unknown()),
      delay_ms: waitMs,
      abort: flag,
      times: numberBetween(1, 1_000_000),
      reset: flag,
    },
    needs: [['url', 'reset']],
    example: { url: '/api/items', status: 500, body: '{}' },
  },
  cdp: {
    summary: 'Sends a CDP `method` to the tab; needs `JEVMCP_ALLOW_JS=1`',
    fields: { method: label, params: recordOf(z.unknown()) },
    needs: [['method']],
    example: { method: 'Page.getLayoutMetrics', params: {} },
  },
} as const satisfies Record<string, OpDefinition>;

export type OpName = keyof typeof OPS;
type FieldsOf<Name extends OpName> = (typeof OPS)[Name]['fields'];
export type OpOf<Name extends OpName> = { op: Name } & {
  -readonly [Field in keyof FieldsOf<Name>]?: z.output<FieldsOf<Name>[Field]>;
};
export type Op = { [Name in OpName]: OpOf<Name> }[OpName];

export const OP_NAMES = Object.keys(OPS) as OpName[];
export const OP_VARIANTS: Variants = {
  noun: 'op',
  tag: 'op',
  definitions: OPS,
  otherNames: OTHER_OP_NAMES,
  usual: 'click',
};

/** Stands for one op in a request. `parseOp` reads it, since it can say more of what is wrong than a union can. */
export const OP_INPUT = z.unknown();

const schemas = new Map<OpName, z.ZodType>();

function schemaOf(name: OpName): z.ZodType {
  const schema = schemas.get(name) ?? z.strictObject(OPS[name].fields).partial();
  schemas.set(name, schema);
  return schema;
}

/** `place` names the op in errors, such as `op 2`. */
export function parseOp(input: unknown, place: string = 'op'): Op {
  // `goto`, `direction` and `kind` are jev-ultrafast-mcp's; its `kind` only lengthened a fixed wait.
  const { op, direction, kind: _kind, ...fields } = givenFields(input) ?? {};
  if (direction !== undefined) fields.dir ??= direction;
  const word = typeof op === 'string' ? op.trim().toLowerCase() : '';
  const name = OP_NAMES.find((known) => known === (word === 'goto' ? 'nav' : word));
  if (!name) throw unknownVariant(OP_VARIANTS, { ...fields, op }, place);
  const definition: OpDefinition = OPS[name];
  const usage = usageOf(OP_VARIANTS, name);
  const parsed = parseFields(schemaOf(name), fields, `${place} (${name})`, usage) as Record<string, unknown>;
  const lacking = definition.needs?.find((group) => group.every((field) => parsed[field] === undefined));
  if (lacking)
    throw new Failure('invalid_request', `${place} (${name}) needs ${lacking.join(' or ')}`, describeUsage(usage));
  return { ...parsed, op: name } as Op;
}
