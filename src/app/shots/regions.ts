import type { Region } from '../../ops/pictures/shots.js';

/** Changes in touching squares of this many pixels are one region, so a line of text is not a region per letter. */
const CELL = 16;

interface Cluster {
  left: number;
  top: number;
  right: number;
  bottom: number;
  count: number;
}

function grow(cluster: Cluster, { left, top, right, bottom, count }: Cluster): void {
  cluster.left = Math.min(cluster.left, left);
  cluster.top = Math.min(cluster.top, top);
  cluster.right = Math.max(cluster.right, right);
  cluster.bottom = Math.max(cluster.bottom, bottom);
  cluster.count += count;
}

/** A box around each cluster of changed pixels, the fullest first. */
export function regionsOf(width: number, height: number, isChanged: (x: number, y: number) => boolean): Region[] {
  // A spare column keeps the end of one row of cells from touching the start of the next.
  const columns = Math.ceil(width / CELL) + 1;
  const cells = new Map<number, Cluster>();
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (!isChanged(x, y)) continue;
      const index = Math.floor(y / CELL) * columns + Math.floor(x / CELL);
      const [cell, pixel] = [cells.get(index), { left: x, top: y, right: x + 1, bottom: y + 1, count: 1 }];
      if (cell) grow(cell, pixel);
      else cells.set(index, pixel);
    }
  }
  const offsets = [-columns, 0, columns].flatMap((row) => [row - 1, row, row + 1]);
  const clusters: Cluster[] = [];
  for (const [start, cluster] of cells) {
    cells.delete(start);
    const reached = [start];
    for (const index of reached) {
      for (const offset of offsets) {
        const neighbour = cells.get(index + offset);
        if (!neighbour) continue;
        cells.delete(index + offset);
        grow(cluster, neighbour);
        reached.push(index + offset);
      }
    }
    clusters.push(cluster);
  }
  return clusters
    .sort((a, b) => b.count - a.count)
    .map(({ left, top, right, bottom }) => ({ x: left, y: top, width: right - left, height: bottom - top }));
}
