import { Failure, messageOf } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import type { Comparison, SavedShot, Size } from '../../ops/pictures/shots.js';
import { regionsOf } from './regions.js';

type Libraries = typeof import('./image-libraries.js');

interface Bitmap extends Size {
  data: Uint8Array;
}

/**
 * The distance between two colours that still counts as none, where black to white is 1. It allows for rounding in the
 * browser's drawing. The library's own 0.1 would pass one shade of blue for the next.
 */
const SAME_COLOUR = 0.01;
const RED: [number, number, number] = [255, 0, 0];
const JPEG_MEMORY_MB = 2_048;

function decode({ PNG, decodeJpeg }: Libraries, base64: string, format: SavedShot['format']): Bitmap {
  const bytes = Buffer.from(base64, 'base64');
  return format === 'png' ? PNG.sync.read(bytes) : decodeJpeg(bytes, { maxMemoryUsageInMB: JPEG_MEMORY_MB });
}

/** The picture's top left corner. */
function cropped(bitmap: Bitmap, { width, height }: Size): Uint8Array {
  const data = new Uint8Array(width * height * 4);
  for (let y = 0; y < height; y++)
    data.set(bitmap.data.subarray(y * bitmap.width * 4, (y * bitmap.width + width) * 4), y * width * 4);
  return data;
}

/** `after` is in the format of `before`. Pictures of two sizes are laid corner on corner. */
export async function compareShots(before: SavedShot, after: string): Promise<Comparison> {
  const libraries = await import('./image-libraries.js');
  let earlier: Bitmap;
  try {
    earlier = decode(libraries, before.base64, before.format);
  } catch (error) {
    const cause = `${quote(before.path, 300)} cannot be read as a picture: ${messageOf(error)}`;
    throw new Failure('invalid_request', cause, 'Save the shot again');
  }
  const later = after === before.base64 ? earlier : decode(libraries, after, before.format);
  const sizes = [earlier, later].map(({ width, height }) => ({ width, height })) as Comparison['sizes'];
  const { width, height } = later;
  if (later === earlier) return { sizes, changed: 0, total: width * height, regions: [] };

  const shared = { width: Math.min(earlier.width, width), height: Math.min(earlier.height, height) };
  const sharedCount = shared.width * shared.height;
  const total = earlier.width * earlier.height + width * height - sharedCount;
  const marked = new Uint8Array(sharedCount * 4);
  // What looks like smoothing of an edge counts too, or a thin border could change its colour unseen.
  const options = { threshold: SAME_COLOUR, includeAA: true, alpha: 0.3, diffColor: RED };
  const [one, other] = [cropped(earlier, shared), cropped(later, shared)];
  const changed = libraries.pixelmatch(one, other, marked, shared.width, shared.height, options) + total - sharedCount;
  if (!changed) return { sizes, changed, total, regions: [] };

  const diff = new libraries.PNG({ width, height });
  diff.data.fill(Buffer.from([...RED, 255]));
  for (let y = 0; y < shared.height; y++)
    diff.data.set(marked.subarray(y * shared.width * 4, (y + 1) * shared.width * 4), y * width * 4);
  // Every other pixel is grey.
  const isRed = (x: number, y: number): boolean =>
    diff.data[(y * width + x) * 4] !== diff.data[(y * width + x) * 4 + 1];
  const regions = regionsOf(width, height, isRed);
  return { sizes, changed, total, regions, diff: libraries.PNG.sync.write(diff, { filterType: 2 }).toString('base64') };
}
