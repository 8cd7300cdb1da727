// Which controls a person can see and reach right now.
import type { Box, FrameRow } from '../../page-protocol.js';
import { closest, contains, elementAt } from '../dom/dom.js';
import type { Control, Item, Scan } from '../dom/items.js';
import { boxesOf, centreOf, facesOf, hitTest, intersect, layerName, layerOf, viewport } from './geometry.js';

const SPOTS_PER_ROW = 3;

/** The dialog on top, if one shows. */
function topDialog(scan: Scan): Element | undefined {
  return scan.dialogs.findLast(({ element }) => {
    const shown = intersect(element.getBoundingClientRect(), viewport());
    const centre = shown && centreOf(shown);
    const hit = centre && elementAt(centre.x, centre.y);
    return hit !== undefined && contains(element, hit);
  })?.element;
}

/**
 * Whether the element is disabled by `pointer-events: none`, as links often are. A hit on the root does not count,
 * because behind some dialogs the whole body has that style.
 */
function ignoresPointer(element: Element, hit: Element): boolean {
  return (
    hit !== document.documentElement && contains(hit, element) && getComputedStyle(element).pointerEvents === 'none'
  );
}

/** Whether the element is a wide, empty sheet over the page, as the one behind a drawer is. */
function isBackdrop(cover: Element): boolean {
  const { width, height } = cover.getBoundingClientRect();
  const share = (width * height) / (innerWidth * innerHeight);
  return /absolute|fixed/.test(getComputedStyle(cover).position) && share > (cover.textContent?.trim() ? 0.9 : 0.25);
}

/** The fixed layer in the middle of the viewport, which is often a dialog even when its markup does not say so. */
function middleLayer(): Element | undefined {
  return closest(elementAt(innerWidth / 2, innerHeight / 2), (at) => getComputedStyle(at).position === 'fixed');
}

export class Visibility {
  readonly dialog: Element | undefined;
  readonly #front: Element | undefined;
  readonly #view: Box | undefined;
  readonly #isModal: boolean;
  readonly #coveredBy = new Map<Element, number>();
  #clear = 0;

  /** `view` is the part of this frame that shows, or null if no part of it shows. */
  constructor(scan: Scan, view?: Box | null) {
    this.#view = view === null ? undefined : intersect(view ?? viewport(), viewport());
    this.dialog = topDialog(scan);
    this.#front = this.dialog ?? middleLayer();
    this.#isModal = this.dialog?.matches(':modal, [aria-modal=true]') ?? false;
  }

  isInDialog(item: Item): boolean {
    return this.dialog !== undefined && !item.isFar && contains(this.dialog, item.element);
  }

  isInFront(item: Item): boolean {
    return this.#front !== undefined && !item.isFar && contains(this.#front, item.element);
  }

  isInView(item: Item): boolean {
    const view = this.#view;
    if (item.isFar || !view) return false;
    const box = item.element.getBoundingClientRect();
    if (box.width >= 5 && box.height >= 5 && box.right > 0) return intersect(box, view) !== undefined;
    return facesOf(item.element).some((face) => boxesOf(face).some((part) => intersect(part, view)));
  }

  /** Hit-tests the control, and sets `point`, `offscreen` or `covered` on its row. */
  place(row: FrameRow, control: Control): FrameRow {
    const isBehindModal = this.#isModal && !this.isInDialog(control);
    const found =
      this.#view && this.isInView(control)
        ? hitTest(control.element, this.#view, isBehindModal ? 1 : SPOTS_PER_ROW)
        : undefined;
    if (found?.kind === 'clear') {
      this.#clear++;
      row.point = found.point;
    } else if (found?.kind === 'covered') {
      // A box under its own content, and a disabled control that lets the pointer through, are not covered.
      row.disabled ||= ignoresPointer(control.element, found.cover) || undefined;
      const isOwn = contains(control.element, found.cover) || (row.disabled && contains(found.cover, control.element));
      if (isOwn && !isBehindModal) return row;
      row.covered = true;
      row.shaded = isBackdrop(found.cover) || undefined;
      const layer = layerOf(found.cover);
      this.#coveredBy.set(layer, (this.#coveredBy.get(layer) ?? 0) + 1);
    } else {
      row.offscreen = true;
      row.covered = isBehindModal || undefined;
    }
    return row;
  }

  /** The name of the open dialog, or else of a fixed layer that covers a good share of the rows placed so far. */
  overlay(): string | undefined {
    if (this.dialog) return layerName(this.dialog);
    const [layer, count = 0] = [...this.#coveredBy].sort((a, b) => b[1] - a[1])[0] ?? [];
    return layer && count * 3 >= this.#clear && getComputedStyle(layer).position === 'fixed'
      ? layerName(layer)
      : undefined;
  }
}
