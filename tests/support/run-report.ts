// biome-ignore-all lint/performance/useDomNodeTextContent: these tests are about the text that is drawn
import { pathToFileURL } from 'node:url';

/** What a product needs to show a report and be asked about it. */
export const READS_REPORTS = { JEVMCP_ALLOW_JS: '1', JEVMCP_ALLOW_FILE_URLS: '1' };

/** Runs in the report. Colours are read from the pictures themselves, as `r,g,b` to the nearest 51. */
async function survey() {
  const colourAt = (image, x, y) => {
    const context = new OffscreenCanvas(1, 1).getContext('2d');
    context.drawImage(image, x * image.naturalWidth, y * image.naturalHeight, 1, 1, 0, 0, 1, 1);
    return [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)].map((level) => 51 * Math.round(level / 51)).join();
  };
  const steps = [...document.querySelectorAll('.scene')].map(async (card) => {
    const image = card.querySelector('img');
    await image?.decode();
    const [frame, box] = [image, card.querySelector('.outline')].map((part) => part?.getBoundingClientRect());
    const [x, y] = box ? [box.x + box.width / 2 - frame.x, box.y + box.height / 2 - frame.y] : [];
    return {
      text: card.innerText.replace(/\s+/g, ' '),
      width: image?.naturalWidth,
      target: box && colourAt(image, x / frame.width, y / frame.height),
      corner: image && colourAt(image, 0.02, 0.02),
    };
  });
  const { color, backgroundColor } = getComputedStyle(document.body);
  return {
    title: document.querySelector('h1').innerText,
    summary: document.querySelector('.summary').innerText.replace(/\s+/g, ' '),
    pauses: [...document.querySelectorAll('.timeline > :not(.scene)')].map((line) => line.innerText),
    steps: await Promise.all(steps),
    tags: [...new Set([...document.querySelectorAll('body *')].map(({ localName }) => localName))].join(' '),
    loaded: performance.getEntriesByType('resource').length,
    overflows: document.documentElement.scrollWidth > document.documentElement.clientWidth,
    colours: [color, backgroundColor].map((colour) => Number(/\d+/.exec(colour))),
  };
}

/** Opens a report in the product's browser, in a session of its own, and tells what it shows. */
export async function readReport(call, path: string, emulation = {}) {
  const session = 'reader';
  await call('browser_open', { url: pathToFileURL(path).href, session });
  const ops = [
    { op: 'emulate', viewport: '1100x800', color_scheme: 'light', ...emulation },
    { op: 'eval', js: `(${survey})()` },
  ];
  const { text } = await call('browser_act', { ops, session, observe_after: false });
  const [json] = /^ {2}\{.*/m.exec(text) ?? [];
  if (!json) throw new Error(text);
  return JSON.parse(json);
}
