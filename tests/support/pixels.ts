import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';

/** The PNG in a reply, or in a file. */
export function pictureOf(source: string | { content: { type: string; data?: string }[] }) {
  const image = typeof source === 'string' ? undefined : source.content.find(({ type }) => type === 'image');
  const { width, height, data } = PNG.sync.read(
    typeof source === 'string' ? readFileSync(source) : Buffer.from(image?.data ?? '', 'base64'),
  );
  return {
    size: [width, height],
    /** The box around the pixels of about this colour, if there are any. */
    boxOf(colour: number[]) {
      let [left, top, right, bottom] = [width, height, 0, 0];
      for (let at = 0; at < width * height; at++) {
        if (colour.some((part, channel) => Math.abs(data[at * 4 + channel] - part) > 20)) continue;
        const [x, y] = [at % width, Math.floor(at / width)];
        [left, top, right, bottom] = [
          Math.min(left, x),
          Math.min(top, y),
          Math.max(right, x + 1),
          Math.max(bottom, y + 1),
        ];
      }
      return right ? { left, top, right, bottom, x: (left + right) / 2, y: (top + bottom) / 2 } : undefined;
    },
  };
}
