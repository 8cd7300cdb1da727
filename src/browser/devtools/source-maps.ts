// Maps a position in a script, as the browser runs it, to the file that its author wrote.
import type { TraceMap } from '@jridgewell/trace-mapping';
import type { Deadline } from '../../core/deadline.js';
import { TaskQueue } from '../../core/task-queue.js';
import { isNetworkUrl, parseUrl } from '../../safety/hosts.js';
import type { Frame } from '../frames/frame-document.js';
import type { Tab } from '../tab.js';
import type { SourcePlace } from './console-log.js';

const SCRIPT_MS = 2_000;
const MAP_MS = 3_000;
const SCRIPTS_KEPT = 20;
const MAP_COMMENT = /\/[/*][#@] sourceMappingURL=([^\s'"`*]+)[ \t]*(?:\*\/)?[ \t]*(?:$|<\/script)/gm;

export interface Origin {
  place: SourcePlace;
  /** The line at `place`, if it is known. */
  code?: string;
  /** The script has a source map that did not give the position, so `place` is in the generated code. */
  isGenerated?: boolean;
  /** The map lists the file as one that the author did not write. */
  isIgnored?: boolean;
}

interface Script {
  content: string;
  hasMap: boolean;
  map?: TraceMap;
}

async function textOfDataUrl(url: string): Promise<string> {
  return (await fetch(url)).text();
}

/** The browser's own loader leaves the page's log and policies alone, but the domain lists do not see its redirects. */
async function download(tab: Tab, frame: Frame, url: URL, deadline: Deadline): Promise<string> {
  if (url.protocol === 'data:') return textOfDataUrl(url.href);
  if (!isNetworkUrl(url)) return '';
  const { domainPolicy } = tab.owner;
  domainPolicy.assertAllowed(url.href);
  if (domainPolicy.hasLists) {
    const document = await tab.frames.documentOf(frame, deadline);
    tab.audit.log.ownUrls.add(url.href);
    return document.call(deadline, 'fetchText', url.href);
  }
  const { cdp, id: frameId } = frame;
  const options = { disableCache: true, includeCredentials: true };
  const { resource } = await cdp.send('Network.loadNetworkResource', { frameId, url: url.href, options }, deadline);
  const handle = resource.stream;
  if (!handle) return '';
  try {
    let text = '';
    for (;;) {
      const { data, base64Encoded, eof } = await cdp.send('IO.read', { handle }, deadline);
      text += base64Encoded ? await textOfDataUrl(`data:;base64,${data}`) : data;
      if (eof) return text;
    }
  } finally {
    cdp.post('IO.close', { handle });
  }
}

async function loadMap(tab: Tab, frame: Frame, link: string, base: string, deadline: Deadline): Promise<TraceMap> {
  const url = new URL(link, base);
  const { AnyMap } = await import('@jridgewell/trace-mapping');
  return new AnyMap(await download(tab, frame, url, deadline), url.protocol === 'data:' ? base : url.href);
}

/** webpack evaluates each module as a text that names itself. That is no resource, and only the debugger has it. */
async function evaluatedSource({ cdp }: Frame, url: string, deadline: Deadline): Promise<string | undefined> {
  let scriptId: string | undefined;
  const stop = cdp.on('Debugger.scriptParsed', (script) => {
    if (script.url === url) scriptId = script.scriptId;
  });
  try {
    await Promise.all([
      cdp.send('Debugger.enable', {}, deadline),
      cdp.send('Debugger.setSkipAllPauses', { skip: true }, deadline),
    ]);
    return scriptId && (await cdp.send('Debugger.getScriptSource', { scriptId }, deadline)).scriptSource;
  } finally {
    stop();
    cdp.post('Debugger.disable');
  }
}

/** The debugger lists its scripts only as it is switched on, so those who ask take turns. */
const debuggerQueues = new WeakMap<object, TaskQueue>();

async function sourceOf(frame: Frame, url: string, deadline: Deadline): Promise<string | undefined> {
  if (/^(?:webpack|rspack)[\w-]*:/.test(url)) {
    const queue = debuggerQueues.get(frame.cdp) ?? new TaskQueue();
    debuggerQueues.set(frame.cdp, queue);
    return queue.run(() => evaluatedSource(frame, url, deadline));
  }
  const file = await frame.cdp.send('Page.getResourceContent', { frameId: frame.id, url }, deadline);
  return file.base64Encoded ? undefined : file.content;
}

/** A worker's scripts are no frame's resources, so they are fetched again. */
async function workerSource(tab: Tab, url: string, deadline: Deadline): Promise<string | undefined> {
  const isOfWorker = tab.audit.log.requests.some((it) => it.url === url && it.method === 'GET' && !it.loaderId);
  // Under domain lists, an address that we fetch is left out of the logs, which the app's own must not be.
  if (tab.owner.domainPolicy.hasLists) return undefined;
  return isOfWorker ? download(tab, tab.frames.main, new URL(url), deadline) : undefined;
}

async function loadScript(tab: Tab, url: string, deadline: Deadline): Promise<Script | undefined> {
  for (const frame of tab.frames.all()) {
    const limit = deadline.within(SCRIPT_MS);
    const content = await sourceOf(frame, url, limit)
      .catch(() => (frame === tab.frames.main ? workerSource(tab, url, limit) : undefined))
      .catch(() => undefined);
    if (!content) continue;
    const logged = tab.devtools.network.requests.findLast(({ request }) => request.url === url);
    const header = Object.entries(logged?.response?.headers ?? {}).find(([name]) => /^(?:x-)?sourcemap$/i.test(name));
    const link = header?.[1] ?? [...content.matchAll(MAP_COMMENT)].at(-1)?.[1];
    // The map of a script inside an HTML page counts from the start of that script, and the position from the page's.
    const isPage = parseUrl(frame.url)?.href.split('#')[0] === url || logged?.type === 'Document';
    const map =
      link && !isPage
        ? await loadMap(tab, frame, link, url, deadline.within(MAP_MS)).catch(() => undefined)
        : undefined;
    return { content, hasMap: link !== undefined, map };
  }
  return undefined;
}

function lineOf(text: string | null, line: number): string | undefined {
  return text?.split('\n', line + 1)[line];
}

/** The scripts of each page that have been asked for. A page that keeps throwing costs one fetch of its map. */
const pageScripts = new WeakMap<object, Map<string, Promise<Script | undefined>>>();

async function scriptAt(tab: Tab, url: string, deadline: Deadline): Promise<Script | undefined> {
  const scripts = pageScripts.get(tab.audit.page) ?? new Map<string, Promise<Script | undefined>>();
  pageScripts.set(tab.audit.page, scripts);
  if (scripts.size >= SCRIPTS_KEPT && !scripts.has(url)) scripts.clear();
  const loading = scripts.get(url) ?? loadScript(tab, url, deadline);
  scripts.set(url, loading);
  const script = await loading;
  // A hot update replaces an evaluated module under the same name.
  if (!script || !/^(?:https?|file):/.test(url)) scripts.delete(url);
  return script;
}

/** Where a position came from, or undefined if the browser has dropped the script. */
export async function findOrigin(tab: Tab, place: SourcePlace, deadline: Deadline): Promise<Origin | undefined> {
  const script = await scriptAt(tab, place.url, deadline);
  if (!script) return undefined;
  const served = { place, code: lineOf(script.content, place.line), isGenerated: script.hasMap };
  if (!script.map) return served;
  const { isIgnored, originalPositionFor, sourceContentFor } = await import('@jridgewell/trace-mapping');
  try {
    const { source, line, column } = originalPositionFor(script.map, { line: place.line + 1, column: place.column });
    if (source === null) return served;
    const code = lineOf(sourceContentFor(script.map, source), line - 1);
    return { place: { ...place, url: source, line: line - 1, column }, code, isIgnored: isIgnored(script.map, source) };
  } catch {
    // The mappings are decoded only here, and a page may serve anything.
    return served;
  }
}
