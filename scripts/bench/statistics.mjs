/** The value below which `share` of the samples lie, between the two nearest where none is exact. */
function quantile(samples, share) {
  const sorted = samples.toSorted((a, b) => a - b);
  const position = (sorted.length - 1) * share;
  const [below, above] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return below + (above - below) * (position % 1);
}

export const median = (samples) => quantile(samples, 0.5);

/** The median, with the lower and upper quartiles as its spread. */
export const summarise = (samples) => ({
  median: median(samples),
  low: quantile(samples, 0.25),
  high: quantile(samples, 0.75),
});
