import type { Config, TopLevelSpec } from 'vega-lite';
import { Markup } from '../html.ts';

/** Okabe and Ito's colours, which colour-blind readers can tell apart. */
export const palette = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000'];

const config: Config = {
  font: 'system-ui, sans-serif',
  axis: { labelFontSize: 12, titleFontSize: 13, titleFontWeight: 'normal', gridColor: '#e8e8e8' },
  legend: { labelFontSize: 13, orient: 'top', columns: 3 },
  mark: { aria: false },
};

export async function drawChart(spec: TopLevelSpec): Promise<Markup> {
  // Vega is large, and workers and most commands draw nothing.
  const [{ parse, View }, { compile }] = await Promise.all([import('vega'), import('vega-lite')]);
  const view = new View(parse(compile(spec, { config }).spec), { renderer: 'none' });
  return new Markup(await view.toSVG());
}
