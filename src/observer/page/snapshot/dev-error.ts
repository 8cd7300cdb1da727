// Finds a development server's error overlay. These share no role or behaviour, so each is known by its element.
import type { DevError } from '../../dev-error.js';

const LONGEST_MESSAGE = 4_000;

/** The tool, the element that it adds to the document, and the parts of that which say what is wrong. */
const OVERLAYS: [tool: string, host: string, parts?: string][] = [
  ['Vite', 'vite-error-overlay', '.message, .file, #name, #message-content'],
  ['webpack', 'iframe#webpack-dev-server-client-overlay, iframe#react-refresh-overlay'],
  ['Rspack', 'iframe#rspack-dev-server-client-overlay, rsbuild-error-overlay'],
  // Next.js keeps its element on a sound page too, for its menu.
  ['Next.js', 'nextjs-portal', '[data-nextjs-dialog]'],
  ['Parcel', 'parcel-error-overlay'],
];
const HOSTS = OVERLAYS.map(([, host]) => host).join(', ');

function textIn(host: Element, parts: string = '*'): string {
  const root = host instanceof HTMLIFrameElement ? host.contentDocument?.body : host.shadowRoot;
  const shown = [...(root?.querySelectorAll<HTMLElement>(parts) ?? [])].filter((part) => part.checkVisibility());
  const outermost = shown.filter((part) => !shown.includes(part.parentElement as HTMLElement));
  // biome-ignore lint/performance/useDomNodeTextContent: it must leave out style sheets, and keep blocks apart.
  return outermost.map((part) => part.innerText ?? '').join(' ');
}

export function devError(): DevError | undefined {
  // They stand at the top of the document, or in a script element there, so a large page need not be searched.
  const top = [document.documentElement, document.body].flatMap((parent) => [...(parent?.children ?? [])]);
  const candidates = top.flatMap((element) => (element.localName === 'script' ? [...element.children] : [element]));
  for (const host of candidates.filter((element) => element.matches(HOSTS))) {
    const [tool = '', , parts] = OVERLAYS.find(([, selector]) => host.matches(selector)) ?? [];
    const message = host instanceof HTMLIFrameElement && !host.checkVisibility() ? '' : textIn(host, parts).trim();
    if (message) return { tool, message: message.slice(0, LONGEST_MESSAGE) };
  }
  return undefined;
}
