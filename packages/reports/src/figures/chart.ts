import type { Config, TopLevelSpec } from 'vega-lite';
import { Markup } from '../html.ts';

/** Okabe and Ito's colours, which colour-blind readers can tell apart. */
export const palette = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000'];

/** Shapes and dashes go with the colours, for print and for more classes than there are colours. */
export const shapes = ['circle', 'square', 'triangle-up', 'diamond', 'cross', 'triangle-right'];
export const dashes = [
  [1, 0],
  [6, 2],
  [2, 2],
  [8, 2, 2, 2],
];

export const font = 'system-ui, DejaVu Sans, sans-serif';

const config: Config = {
  font,
  axis: {
    labelFontSize: 12,
    titleFontSize: 13,
    titleFontWeight: 'normal',
    gridColor: '#e8e8e8',
    tickCount: 5,
    aria: false,
  },
  legend: {
    labelFontSize: 12,
    titleFontSize: 13,
    titleFontWeight: 'normal',
    titleLimit: 0,
    orient: 'top',
    columns: 3,
    labelLimit: 260,
    symbolOpacity: 1,
    aria: false,
  },
  title: { fontSize: 13, fontWeight: 'normal', limit: 460 },
  mark: { aria: false },
};

/** An SVG element. */
export async function drawChart(spec: TopLevelSpec): Promise<Markup> {
  // Vega is large, and workers and most commands draw nothing.
  const [{ parse, View }, { compile }] = await Promise.all([import('vega'), import('vega-lite')]);
  const view = new View(parse(compile(spec, { config }).spec), { renderer: 'none' });
  const svg = await view.toSVG();
  // XML cannot hold a control character, and hundredths of a pixel are enough.
  const shortened = (_: string, name: string, numbers: string) =>
    ` ${name}="${numbers.replace(/(\.\d\d)\d+(?![\de])/g, '$1')}"`;
  return new Markup(svg.replace(/\p{Cc}/gu, ' ').replace(/ (d|transform)="([^"<>]*)"/g, shortened));
}

/** Of each plot, in pixels, when this many stand together. */
export function plotSize(count: number) {
  return count === 1 ? { width: 440, height: 260 } : { width: 270, height: 210 };
}

/** A position along an axis. */
export function along(field: string, title: string, log = false, scale: object = {}) {
  const own = log ? ({ type: 'log' } as const) : { zero: false };
  const axis = log ? { format: '.3~g', labelOverlap: true, tickCount: 4 } : {};
  return { field, title, type: 'quantitative', scale: { ...own, ...scale }, axis } as const;
}

/** Tells these names apart by the `name` field. A lone one needs no legend. */
export function byName<Look>(names: readonly string[], looks: readonly Look[]) {
  const scale = { domain: [...names], range: names.map((_, at) => looks[at % looks.length]) };
  const columns = names.some(({ length }) => length > 14) ? 2 : 3;
  const legend = names.length > 1 ? { columns } : null;
  return { field: 'name', type: 'nominal', title: null, scale, legend } as const;
}
