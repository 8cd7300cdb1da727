// Draws on a picture, away from the page: nothing is added to its DOM.
import type { Box } from '../../page-protocol.js';
import type { Drawing } from '../../picture-protocol.js';
import { bitmapOf, encoded } from '../snapshot/bitmaps.js';

const COLOUR = '#c000c0';

function overlaps(a: Box, b: Box): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

export async function draw({ base64, type, marks, letterSize, longestSide }: Drawing): Promise<{ base64: string }> {
  const image = await bitmapOf(base64);
  const scale = Math.min(1, (longestSide ?? Number.POSITIVE_INFINITY) / Math.max(image.width, image.height));
  const [width, height] = [Math.ceil(image.width * scale - 1e-6), Math.ceil(image.height * scale - 1e-6)];
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  context.imageSmoothingQuality = 'high';
  context.drawImage(image, 0, 0, width, height);
  const size = Math.max(10, Math.round(letterSize * width));
  Object.assign(context, { font: `bold ${size}px sans-serif`, textBaseline: 'middle', strokeStyle: COLOUR });
  context.lineWidth = Math.round(size / 8);
  const placed = marks.map(({ ref, box }) => ({
    ref,
    box: { left: box.left * width, top: box.top * height, right: box.right * width, bottom: box.bottom * height },
  }));
  for (const { box } of placed) context.strokeRect(box.left, box.top, box.right - box.left, box.bottom - box.top);
  const tags: Box[] = [];
  for (const { ref, box } of placed) {
    const [across, down] = [context.measureText(ref).width + 4, size + 2];
    const tagAt = (x: number, y: number): Box => {
      const [left, top] = [Math.max(0, Math.min(x, width - across)), Math.max(0, Math.min(y, height - down))];
      return { left, top, right: left + across, bottom: top + down };
    };
    const inside = tagAt(box.left, box.top);
    // A tag hides the least above its box, unless another control is there, whose tag it would be taken for.
    const outside = [tagAt(box.left, box.top - down), tagAt(box.right, box.top)].filter(
      (tag) => !placed.some((other) => overlaps(tag, other.box)),
    );
    const places = [...outside, inside, tagAt(box.right - across, box.top), tagAt(box.left, box.bottom - down)];
    const tag = places.find((place) => !tags.some((other) => overlaps(place, other))) ?? inside;
    tags.push(tag);
    context.fillStyle = COLOUR;
    context.fillRect(tag.left, tag.top, across, down);
    context.fillStyle = '#fff';
    context.fillText(ref, tag.left + 2, tag.top + down / 2 + 1);
  }
  return encoded(canvas, type);
}
