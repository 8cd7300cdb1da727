import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const SECRET = 'canary-7f3a91-secret';
const { site, open, act, attempt } = await useProduct({
  env: { JEVMCP_SECRET_KEY: SECRET, JEVMCP_SECRET_KEY_DOMAINS: '127.0.0.1,localhost' },
});

const sizeOf = (png: Buffer) => [png.readUInt32BE(16), png.readUInt32BE(20)];

async function shoot(fields = {}) {
  const reply = await act({ op: 'screenshot', format: 'png', ...fields });
  const path = reply.text.match(/(\S+\.(?:png|jpg|pdf))/)[1];
  const image = reply.content.find(({ type }) => type === 'image');
  return { saved: readFileSync(path), shown: image && Buffer.from(image.data, 'base64'), image };
}

/** How many pixels of the picture are the pure red that these pages write private text in. */
async function redPixels(png: Buffer) {
  await open(`<img id="shot" src="data:image/png;base64,${png.toString('base64')}"><script>onload = () => {
    const canvas = new OffscreenCanvas(shot.width, shot.height).getContext('2d');
    canvas.drawImage(shot, 0, 0);
    const { data } = canvas.getImageData(0, 0, shot.width, shot.height);
    let red = 0;
    for (let at = 0; at < data.length; at += 4) red += data[at] > 200 && data[at + 1] < 60 && data[at + 2] < 60;
    document.title = 'red ' + red;
  }</script>`);
  return Number((await act({ op: 'wait_for_load' })).text.match(/"red (\d+)"/)[1]);
}

test('the viewport comes back as a JPEG and is saved', async () => {
  await open('<h1>Hello</h1>');
  const { saved, shown, image } = await shoot({ format: undefined });
  expect(image.mimeType).toBe('image/jpeg');
  expect(saved.equals(shown)).toBe(true);
  expect(saved.subarray(0, 2).toString('hex')).toBe('ffd8');
});

test('a long page is shown within 2,000 pixels and saved whole', async () => {
  await open('<body style="margin:0"><div style="height:5000px">Long</div>');
  const { saved, shown } = await shoot({ full: true });
  expect(sizeOf(saved)[1]).toBe(5000);
  expect(Math.max(...sizeOf(shown))).toBeLessThanOrEqual(2000);
});

test('one element is taken at its own size, also far down the page', async () => {
  await open(
    '<div style="height:3000px"></div><button style="width:200px;height:80px;border:0;background:red">Badge</button>',
  );
  const { saved } = await shoot({ target: 'Badge' });
  expect(sizeOf(saved)).toEqual([200, 80]);
  expect(await redPixels(saved)).toBeGreaterThan(200 * 80 * 0.9);
});

test('a PDF is saved', async () => {
  await open('<h1>Receipt</h1>');
  const { saved, image } = await shoot({ format: undefined, path: 'receipt.pdf' });
  expect(saved.subarray(0, 5).toString()).toBe('%PDF-');
  expect(image).toBeUndefined();
});

const RED = '<style>input, p { color: red; font: bold 28px sans-serif; caret-color: transparent }</style>';

test('an ordinary field is shown', async () => {
  await open(`${RED}<label>City <input value="Zurich"></label>`);
  expect(await redPixels((await shoot()).saved)).toBeGreaterThan(100);
});

test('sensitive fields, secrets and their echoes are painted over, in frames too', async () => {
  const inner = site.page(
    `${RED}<label>Card number <input autocomplete="cc-number" value="4111111111111111"></label>`,
    {
      origin: site.other,
    },
  );
  await open(`${RED}<label>Key <input oninput="echo.textContent = this.value"></label><p id="echo"></p>
    <iframe src="${inner}" style="margin:40px;width:600px"></iframe>`);
  await act({ op: 'type', target: 'Key', text: '{{secret:KEY}}' });
  expect((await attempt({ op: 'screenshot', format: 'pdf' })).codes).toEqual(['blocked_by_policy']);
  expect(await redPixels((await shoot()).saved)).toBe(0);
});

test('a name cannot leave the shots folder', async () => {
  await open('<h1>Hello</h1>');
  expect((await attempt({ op: 'screenshot', path: '../outside.png' })).isError).toBe(true);
});

test('a phone’s picture ends at its screen, and the reply says when the page is wider', async () => {
  const page = (left: number) => `<meta name="viewport" content="width=device-width,initial-scale=1">
    <div style="margin-left: ${left}px; width: 80px; height: 80px; background: red"></div>`;
  const pictures = [];
  for (const left of [100, 520]) {
    await act({ op: 'emulate', device: 'iPhone SE' });
    await open(page(left));
    const reply = await act({ op: 'screenshot', format: 'png' });
    expect(reply.text.includes('overflows sideways: it is 608 px wide, and the screen shows 375')).toBe(left > 375);
    pictures.push(Buffer.from(reply.content.find(({ type }) => type === 'image').data, 'base64'));
  }
  await act({ op: 'emulate', reset: true });
  expect(pictures.map(sizeOf)).toEqual([
    [750, 1334],
    [750, 1334],
  ]);
  expect(await redPixels(pictures[0])).toBe(160 * 160);
  expect(await redPixels(pictures[1])).toBe(0);
});
