// The tools that a page offers through WebMCP. All that is known of one is the page's own word.
import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../cdp/session.js';
import type { Deadline } from '../core/deadline.js';
import { orNull } from '../core/failure.js';
import { clip, oneLine } from '../core/text.js';
import type { Observation, PageTool } from '../observer/observation.js';
import type { Frame, FrameDocument } from './frames/frame-document.js';
import type { Tab } from './tab.js';

const MOST_PARAMETERS = 12;
const MOST_OPTIONS = 8;

interface ToolFacts extends Pick<Protocol.WebMCP.Tool, 'name' | 'description' | 'inputSchema' | 'annotations'> {
  toolId?: string;
  isForm: boolean;
}

export interface OfferedTool extends ToolFacts {
  frame: Frame;
}

/** A tool as `modelContext.getTools` gives it. */
interface RegisteredTool extends Pick<ToolFacts, 'name' | 'description' | 'inputSchema'> {
  annotations?: { readOnlyHint?: boolean; consequentialHint?: boolean };
  window: Window;
}

/** It is sent as text to a frame's isolated world, so it has to stand alone. */
async function ownTools(): Promise<ToolFacts[]> {
  const tools: RegisteredTool[] = (await Reflect.get(document, 'modelContext')?.getTools?.()) ?? [];
  return tools
    .filter((tool) => tool.window === window)
    .map(({ name, description, inputSchema, annotations: hints }) => {
      const selector = `form[toolname="${CSS.escape(name)}"]`;
      const autosubmit = document.querySelector(`${selector}[toolautosubmit]`) !== null;
      const annotations = { readOnly: hints?.readOnlyHint, consequential: hints?.consequentialHint, autosubmit };
      return { name, description, inputSchema, annotations, isForm: document.querySelector(selector) !== null };
    });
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

/** The browser names only the tools of a process's outermost frame, so a frame inside that is asked itself. */
async function toolsOf({ id, cdp, parent, document }: Frame, deadline: Deadline): Promise<ToolFacts[]> {
  if (parent?.cdp !== cdp) {
    const tools = (await toolsOfProcess(cdp, deadline)).filter(({ frameId }) => frameId === id);
    return tools.map((tool) => ({ ...tool, isForm: tool.backendNodeId !== undefined }));
  }
  if (!document) return [];
  const call = {
    expression: `(${ownTools})()`,
    uniqueContextId: document.context.uniqueId,
    awaitPromise: true,
    returnByValue: true,
  };
  const reply = await orNull(cdp.send('Runtime.evaluate', call, deadline), 'browser_error', 'page_changed');
  return Array.isArray(reply?.result.value) ? reply.result.value : [];
}

/** The tools of the page and its frames, the page's own first. None in a browser that lacks WebMCP. */
export async function offeredTools(tab: Tab, deadline: Deadline): Promise<OfferedTool[]> {
  const asking = tab.frames
    .present()
    .map(async (frame) => (await toolsOf(frame, deadline)).map((tool) => ({ ...tool, frame })));
  return (await tab.interruptible(Promise.all(asking))).flat();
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
  readonly #withoutTools = new WeakSet<FrameDocument>();

  /** The browser is asked only if the observer saw a sign of a tool, or the hook may have come too late to see one. */
  async add(page: Observation, tab: Tab, deadline: Deadline): Promise<Observation> {
    if (page.dialog || page.news || tab.activity.isNavigating) return page;
    const documents = tab.frames.present().flatMap(({ document }) => document ?? []);
    const mayBeLate = !tab.isOurs || tab.opener !== undefined;
    const isLikely = documents.some(
      (each) => each.toolSign === 'offered' || (each.toolSign && mayBeLate && !this.#withoutTools.has(each)),
    );
    const offered = isLikely ? await orNull(offeredTools(tab, deadline), 'dialog_open') : [];
    if (!offered) return page;
    if (!offered.length) for (const document of documents) this.#withoutTools.add(document);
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
