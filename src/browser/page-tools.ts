// The tools that a page offers through WebMCP. All that is known of one is the page's own word.
import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../cdp/session.js';
import type { Deadline } from '../core/deadline.js';
import { orNull } from '../core/failure.js';
import { clip, oneLine } from '../core/text.js';
import type { Observation } from '../observer/observation.js';
import type { ObservationWithTools, PageTool } from '../observer/page-tools.js';
import type { Frame } from './frames/frame-document.js';
import type { Tab } from './tab.js';

const MOST_PARAMETERS = 12;
const MOST_OPTIONS = 8;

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

/** The tool in short. `redact` comes before any cut, which could leave a part of a secret unrecognised. */
function summarize(tool: OfferedTool, redact: (text: string) => string): PageTool {
  const tidy = (text: unknown, most: number): string =>
    clip(oneLine(redact(typeof text === 'string' ? text : JSON.stringify(text))), most).toWellFormed();
  const required = requiredBy(tool);
  const properties = Object.entries(fieldsOf(fieldsOf(tool.inputSchema).properties));
  const parameters = properties.slice(0, MOST_PARAMETERS).map(([name, schema]) => {
    const { type, enum: options } = fieldsOf(schema);
    const isShort = Array.isArray(options) && options.length <= MOST_OPTIONS;
    return {
      name: tidy(name, 60),
      type: ['string', 'number', 'integer', 'boolean', 'array', 'object'].find((known) => known === type),
      options: isShort && type === 'string' ? options.map((option) => tidy(option, 40)) : undefined,
      isRequired: required.includes(name),
    };
  });
  return {
    name: tidy(tool.name, 128),
    description: tidy(tool.description, 200),
    parameters,
    hasMoreParameters: properties.length > parameters.length,
    isReadOnly: isReadOnly(tool),
  };
}

/** Adds the tools to the reads that the caller is shown. */
export class ToolLister {
  #lastShown = '[]';

  /** The browser is asked only if the observer saw a sign of a tool, or the hook came too late to see one. */
  async add(page: Observation, tab: Tab, deadline: Deadline): Promise<ObservationWithTools> {
    if (page.dialog || page.news || tab.activity.isNavigating) return page;
    const isLikely = tab.frames
      .present()
      .some(({ document, wasMissed }) => document?.toolSign === 'offered' || (document?.toolSign && wasMissed));
    const offered = isLikely ? await orNull(offeredTools(tab, deadline), 'dialog_open') : [];
    if (!offered) return page;
    const tools = offered.map((tool) => summarize(tool, (text) => tab.options.secrets.redact(text)));
    const before = this.#lastShown;
    this.#lastShown = JSON.stringify(tools);
    return {
      ...page,
      ...(tools.length > 0 && { tools }),
      ...(page.delta && before !== this.#lastShown && { toolsChanged: true }),
    };
  }
}
