import { groupsOf, ratioOf, type Result } from './table.ts';

const COLOURS: Record<string, string> = { cluster: '#2f6f8f', embedded: '#d9952b' };
const [LEFT, WIDTH, BAR, GAP] = [80, 520, 16, 12];

/** An SVG with a bar for each ratio to n8n. */
export function chartOf(results: Result[]): string {
  const bars = groupsOf(results)
    .filter(([first]) => first!.server !== 'n8n')
    .map((rounds) => ({ ...rounds[0]!, ratio: ratioOf(rounds, results)! }));
  const scale = WIDTH / Math.max(...bars.map(({ ratio }) => ratio));
  const parts = ['<text x="8" y="20" font-weight="600">Times the speed of tuned n8n</text>'];
  let y = 24;
  for (const [workload, same] of Map.groupBy(bars, (bar) => bar.workload)) {
    parts.push(`<text x="8" y="${(y += GAP) + BAR + 4}">${workload}</text>`);
    for (const { server, ratio } of same) {
      const width = Math.round(ratio * scale);
      parts.push(`<rect x="${LEFT}" y="${y}" width="${width}" height="${BAR - 2}" fill="${COLOURS[server]}"/>`);
      parts.push(`<text x="${LEFT + width + 6}" y="${y + 11}">${ratio.toFixed(0)} ${server}</text>`);
      y += BAR;
    }
  }
  const size = `width="${LEFT + WIDTH + 110}" height="${y + GAP}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="12">\n<rect ${size} fill="#fff"/>\n${parts.join('\n')}\n</svg>\n`;
}
