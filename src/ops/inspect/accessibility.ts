import type { Protocol } from 'devtools-protocol';
import type { Frame } from '../../browser/frames/frame-document.js';
import { quote } from '../../core/text.js';
import type { OpContext, ResolvedTarget } from '../op-context.js';

type Node = Protocol.Accessibility.AXNode;

const STATES = new Set([
  'checked',
  'pressed',
  'selected',
  'expanded',
  'disabled',
  'required',
  'readonly',
  'invalid',
  'level',
  'modal',
  'focused',
]);
const UNNAMED_WRAPPERS = new Set(['generic', 'none', 'InlineTextBox', 'LineBreak', 'LabelText']);

export interface TreeLine {
  depth: number;
  role: string;
  name: string;
  states: string[];
}

function linesOf(nodes: Node[], root: Node | undefined, startDepth: number): TreeLine[] {
  const byId = new Map(nodes.map((node) => [node.nodeId, node]));
  const lines: TreeLine[] = [];
  const stack = root ? [{ node: root, depth: startDepth, parentName: '' }] : [];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { node, depth, parentName } = next;
    const [role, name] = [String(node.role?.value ?? ''), String(node.name?.value ?? '').trim()];
    const properties = node.properties ?? [];
    const isRepeat = role === 'InlineTextBox' || (role === 'StaticText' && parentName.includes(name));
    const isShown = !node.ignored && !isRepeat && (name !== '' || !UNNAMED_WRAPPERS.has(role));
    const states = properties.flatMap(({ name: state, value: { value } }) => {
      if (!STATES.has(state) || value === false || (value === 'false' && state === 'invalid')) return [];
      return value === true || value === 'true' ? state : `${state}=${value}`;
    });
    if (isShown) lines.push({ depth, role: role === 'StaticText' ? 'text' : role, name, states });
    // What is inside a field is its value, which may be sensitive; the table shows the values that are not.
    if (properties.some(({ name: state, value }) => state === 'editable' && value.value === 'plaintext')) continue;
    const children = (node.childIds ?? []).flatMap((id) => byId.get(id) ?? []).reverse();
    for (const child of children)
      stack.push({ node: child, depth: depth + Number(isShown), parentName: isShown ? name : parentName });
  }
  return lines;
}

export function describeTreeLine({ depth, role, name, states }: TreeLine): string {
  return [
    `${'-'.repeat(Math.min(depth, 20) + 1)} ${role}`,
    name && quote(name, 200),
    states.length && `[${states.join(', ')}]`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Chrome's own tree: of the whole tab, frame after frame, or below one element. */
export async function accessibilityTree(
  { tab, deadline }: OpContext,
  target: ResolvedTarget | undefined,
): Promise<TreeLine[]> {
  const nodesOf = async ({ cdp, id }: Frame): Promise<Node[]> =>
    (await tab.interruptible(cdp.send('Accessibility.getFullAXTree', { frameId: id }, deadline))).nodes;
  if (!target) {
    const trees = await Promise.all(
      tab.frames.all().map((frame) => (frame.parent ? nodesOf(frame).catch(() => []) : nodesOf(frame))),
    );
    return trees.flatMap((nodes, index) => linesOf(nodes, nodes[0], Math.min(index, 1)));
  }
  const { document, id } = target;
  const { objectId } = await document.callWithNodes('elementOf', [{ value: id }], deadline);
  const [{ node }, nodes] = await Promise.all([
    document.cdp.send('DOM.describeNode', { objectId }, deadline),
    nodesOf(document.frame),
  ]);
  document.releaseHandles();
  return linesOf(
    nodes,
    nodes.find(({ backendDOMNodeId }) => backendDOMNodeId === node.backendNodeId),
    0,
  );
}
