// The tools that a page offers through WebMCP. All that is known of one is the page's own word.
import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../cdp/session.js';
import type { Deadline } from '../core/deadline.js';
import { orNull } from '../core/failure.js';
import type { Frame } from './frames/frame-document.js';
import type { Tab } from './tab.js';

export interface OfferedTool extends Protocol.WebMCP.Tool {
  frame: Frame;
}

/** The browser names every tool each time that the domain is switched on, so no list has to be kept up to date. */
async function toolsOfProcess(cdp: CdpSession, deadline: Deadline): Promise<Protocol.WebMCP.Tool[]> {
  const tools = new Map<string, Protocol.WebMCP.Tool>();
  const stop = cdp.on('WebMCP.toolsAdded', (added) => {
    for (const tool of added.tools) tools.set(`${tool.frameId} ${tool.name}`, tool);
  });
  cdp.post('WebMCP.disable');
  await orNull(cdp.send('WebMCP.enable', undefined, deadline), 'browser_error', 'page_changed').finally(stop);
  return [...tools.values()];
}

/** The tools of the page and its frames, the page's own first. None in a browser that lacks WebMCP. */
export async function offeredTools(tab: Tab, deadline: Deadline): Promise<OfferedTool[]> {
  const frames = tab.frames.present();
  const asking = [...new Set(frames.map(({ cdp }) => cdp))].map((cdp) => toolsOfProcess(cdp, deadline));
  const tools = (await tab.interruptible(Promise.all(asking))).flat();
  return frames.flatMap((frame) =>
    tools.filter(({ frameId }) => frameId === frame.id).map((tool) => ({ ...tool, frame })),
  );
}

export function isReadOnly({ annotations }: OfferedTool): boolean {
  return annotations?.readOnly === true && !annotations.consequential;
}

/** A page's schema may be any JSON at all. */
function fieldsOf(value: unknown): Record<string, unknown> {
  return value && typeof value === 'object' && !Array.isArray(value) ? { ...value } : {};
}

export function requiredBy({ inputSchema }: OfferedTool): string[] {
  const { required } = fieldsOf(inputSchema);
  return Array.isArray(required) ? required.filter((name) => typeof name === 'string') : [];
}
