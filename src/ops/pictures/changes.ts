// Says how a picture differs from an earlier one.
import type { Screenshot } from '../../browser/query/screenshot.js';
import type { Session } from '../../browser/session.js';
import type { Deadline } from '../../core/deadline.js';
import { Failure } from '../../core/failure.js';
import { plural, quote } from '../../core/text.js';
import type { Box } from '../../observer/page-protocol.js';
import { controlsIn, overlapOf, type PicturedControl } from './controls.js';
import type { Comparison, Region, SavedShot, ShotSubject, Shots } from './shots.js';

const REGIONS_SHOWN = 4;

/** The earlier shot, and what to take now: the same part of the page, unless `asked` names another. */
export async function readEarlier(
  shots: Shots,
  name: string,
  asked: ShotSubject,
  folder?: string,
): Promise<{ earlier: SavedShot; subject: ShotSubject }> {
  const earlier = await shots.read(name.trim(), folder);
  if (earlier.subject.annotate)
    throw new Failure('invalid_request', `${quote(name)} has refs drawn on it`, 'Save a shot without annotate');
  return { earlier, subject: asked.target || asked.full !== undefined ? asked : earlier.subject };
}

export function isResized({ sizes: [before, after] }: Comparison): boolean {
  return before.width !== after.width || before.height !== after.height;
}

/** A share that is not nothing never reads as 0%. */
export function percent(share: number): string {
  return `${Number((share * 100).toPrecision(share < 0.01 ? 2 : 3))}%`;
}

function describeRegion(region: Region, { area, zoom }: Screenshot, controls: readonly PicturedControl[]): string {
  const inCss = (pixels: number): number => Math.round(pixels / zoom);
  const [x, y, width, height] = [inCss(region.x), inCss(region.y), inCss(region.width), inCss(region.height)];
  const box: Box = {
    left: area.left + x,
    top: area.top + y,
    right: area.left + x + width,
    bottom: area.top + y + height,
  };
  const sizeOf = (control: PicturedControl): number => overlapOf(control.box, control.box);
  const [holder] = controls
    .filter((control) => control.element.name && overlapOf(control.box, box) > (width * height) / 2)
    .sort((a, b) => sizeOf(a) - sizeOf(b));
  return `${width || 1}x${height || 1} at ${x},${y}${holder ? ` (${quote(holder.element.name, 40)})` : ''}`;
}

/** How much has changed and where, in CSS pixels from the picture's top left corner. */
export async function describeChanges(
  session: Session,
  comparison: Comparison,
  shot: Screenshot,
  deadline: Deadline,
): Promise<string> {
  const { changed, total, regions, sizes } = comparison;
  if (!changed) return 'no pixel changed';
  const controls = await controlsIn(session, shot.area, deadline);
  const places = regions.slice(0, REGIONS_SHOWN).map((region) => describeRegion(region, shot, controls));
  if (regions.length > REGIONS_SHOWN) places.push(`and ${plural(regions.length - REGIONS_SHOWN, 'more place')}`);
  const [before, after] = sizes.map(({ width, height }) => `${width}x${height}`);
  const resized = isResized(comparison) ? `the picture was ${before} and is now ${after}; ` : '';
  return `${resized}${percent(changed / total)} of the pixels changed${places.length ? `: ${places.join(', ')}` : ''}`;
}
