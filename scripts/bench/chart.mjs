import { amount } from './figures.mjs';
import { contestRows, FLOOR, PRODUCT } from './rows.mjs';

const PANEL_WIDTH = 440;
const NAME_WIDTH = 140;
const LONGEST_BAR = 220;
const LINE = 18;
const MARGIN = 16;
const COLOURS = { [PRODUCT]: '#0b6bcb', [FLOOR]: '#d0d5db' };
const PEER_COLOUR = '#7d8793';

/** One piece of work. Each has a scale of its own, since the rows differ a hundredfold. */
function panel({ work, by }) {
  const slowest = Math.max(...Object.values(by).map(({ median }) => median));
  const bars = Object.entries(by).map(([name, { median }], index) => {
    const y = (index + 1) * LINE + 2;
    const width = Math.max(1, Math.round((median / slowest) * LONGEST_BAR));
    return `<text y="${y}">${name}</text>
<rect x="${NAME_WIDTH}" y="${y - 11}" width="${width}" height="13" fill="${COLOURS[name] ?? PEER_COLOUR}"/>
<text x="${NAME_WIDTH + width + 6}" y="${y}">${amount(median)} ms</text>`;
  });
  return [`<text font-weight="bold" font-size="13">${work}</text>`, ...bars].join('\n');
}

/** The timed rows as an SVG, in two columns. */
export function chartOf(runs) {
  const rows = contestRows(runs).filter(({ unit }) => unit === 'ms');
  const panelHeight = (Math.max(0, ...rows.map(({ by }) => Object.keys(by).length)) + 2) * LINE;
  const panels = rows.map((row, index) => {
    const [x, y] = [MARGIN + (index % 2) * PANEL_WIDTH, 2 * MARGIN + Math.floor(index / 2) * panelHeight];
    return `<g transform="translate(${x} ${y})">\n${panel(row)}\n</g>`;
  });
  const [width, height] = [2 * PANEL_WIDTH + MARGIN, Math.ceil(rows.length / 2) * panelHeight + MARGIN];
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" font-family="system-ui, sans-serif" font-size="12" fill="#1c2025">
<title>Median tool time for each piece of work. Shorter is better.</title>
<rect width="100%" height="100%" fill="white"/>
${panels.join('\n')}
</svg>
`;
}
