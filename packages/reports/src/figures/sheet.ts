/** A figure as a file of its own. */
import { createRequire } from 'node:module';
import { html, Markup } from '../html.ts';
import { font } from './chart.ts';
import { sharpCells } from './raster.ts';

const [mostWidth, margin, lineHeight, letterWidth] = [1450, 10, 20, 8.6];

/** The text of an SVG file, with the charts in a grid under the title. */
export function sheetOf(title: string, charts: Markup[]): string {
  const sidesOf = (side: RegExp) => charts.map(({ source }) => Number(side.exec(source)?.[1]));
  const [widths, heights] = [sidesOf(/\swidth="(.*?)"/), sidesOf(/\sheight="(.*?)"/)];
  const [cellWidth, cellHeight] = [widths, heights].map((sides) => margin + Math.max(0, ...sides));
  const rows = Math.ceil(charts.length / Math.max(1, Math.floor(mostWidth / cellWidth)));
  const columns = Math.ceil(charts.length / rows) || 1;
  const width = Math.max(360, margin + columns * cellWidth);
  const letters = Math.floor((width - 2 * margin) / letterWidth);
  const lines =
    title
      .replace(/\p{Cc}/gu, ' ')
      .match(new RegExp(`\\S.{0,${letters - 1}}(?!\\S)|\\S{${letters}}`, 'gu')) ?? [];
  const top = margin + lines.length * lineHeight;
  const height = top + rows * cellHeight;
  const placed = charts.map((chart, at) => {
    const [x, y] = [
      margin + (at % columns) * cellWidth,
      top + (Math.floor(at / columns) + 1) * cellHeight - margin - heights[at],
    ];
    return html`<g transform="translate(${x} ${y})">${chart}</g>`;
  });
  return html`<svg
    xmlns="http://www.w3.org/2000/svg"
    width="${width}"
    height="${height}"
    viewBox="0 0 ${width} ${height}"
  >
    ${new Markup(`<style>${sharpCells}</style>`)}
    <rect width="100%" height="100%" fill="white" />
    <g font-family="${font}" font-size="15">
      ${lines.map((line, at) => html`<text x="${margin}" y="${(at + 1) * lineHeight}">${line}</text>`)}
    </g>
    ${placed}
  </svg>`.source;
}

/** The font is our own dependency, since a server may have none. */
export async function asPng(svg: string): Promise<Uint8Array> {
  const { Resvg } = await import('@resvg/resvg-js');
  const file = createRequire(import.meta.url).resolve('dejavu-fonts-ttf/ttf/DejaVuSans.ttf');
  const fonts = { loadSystemFonts: false, fontFiles: [file], defaultFontFamily: 'DejaVu Sans' };
  return new Resvg(svg, { font: fonts, fitTo: { mode: 'zoom', value: 2 } }).render().asPng();
}
