// A pager's buttons may have no words and no telling class, and only draw "‹" and "›".

const POINTS = 16;
/** How far from its edge a point still counts as on it, as a share of the shape's size. */
const NEAR = 0.2;

/** Where the one chevron or triangle in a control points: 1 to the right, -1 to the left, and else 0. */
function directionOf(control: Element | null): number {
  const [shape, other] = control?.querySelectorAll<SVGGeometryElement>('path, polyline, polygon') ?? [];
  const matrix = shape?.getScreenCTM();
  // A second stroke makes a double chevron or an arrow.
  if (!shape || !matrix || other || /.m/i.test(shape.getAttribute('d')?.trim() ?? '')) return 0;
  const points = Array.from({ length: POINTS + 1 }, (_, at) =>
    shape.getPointAtLength((shape.getTotalLength() * at) / POINTS).matrixTransform(matrix),
  );
  const shareOf = (values: number[]): number[] =>
    values.map((value) => (value - Math.min(...values)) / (Math.max(...values) - Math.min(...values)));
  const [across, down] = [shareOf(points.map(({ x }) => x)), shareOf(points.map(({ y }) => y))];
  const xAt = (y: number): number => across[down.indexOf(y)] ?? Number.NaN;
  const hasTipAt = (x: number): boolean =>
    Math.abs((down[across.indexOf(x)] ?? 0) - 0.5) < NEAR && [0, 1].every((end) => Math.abs(xAt(end) - x) > 0.5);
  return Number(hasTipAt(1)) - Number(hasTipAt(0));
}

/** One alone may be a "play" button or open a row, so only a pair that point away from each other counts. */
export function wayByChevron(control: Element): 'forward' | 'previous' | undefined {
  const direction = directionOf(control);
  if (!direction) return undefined;
  const siblings = [...(control.parentElement?.children ?? [])];
  const at = siblings.indexOf(control);
  const behind = direction > 0 ? siblings.slice(0, at) : siblings.slice(at + 1);
  if (!behind.some((sibling) => directionOf(sibling) === -direction)) return undefined;
  return direction > 0 ? 'forward' : 'previous';
}
