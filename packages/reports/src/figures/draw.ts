import type { Figure, RunStore } from '@siglab/tracking';
import type { Markup } from '../html.ts';
import type { ResultTable } from '../results.ts';
import { drawConfusion } from './confusion.ts';
import { drawCurves } from './curves.ts';
import { drawHeat } from './heat.ts';
import { drawImages } from './images.ts';
import { drawLines } from './lines.ts';
import { readPanels } from './panels.ts';
import type { Picture } from './picture.ts';
import { drawScatter } from './scatter.ts';
import { asPng, sheetOf } from './sheet.ts';
import { drawTrend } from './trend.ts';

/** A study's figure from its stored runs: an SVG for each chart, or none if they hold nothing for it. */
export function drawFigure(store: RunStore, table: ResultTable, figure: Figure): Promise<Markup[]> {
  if (figure.kind === 'curves') return drawCurves(store, table, figure);
  if (figure.kind === 'trend') return drawTrend(table, figure);
  const summed = figure.kind === 'confusion';
  return drawCharts({ ...figure, panels: readPanels(store, table, figure.panels, { summed }) });
}

/** The bytes of a PNG file, under the first picture's title. */
export async function drawPng(picture: Picture, ...more: Picture[]): Promise<Uint8Array> {
  const charts = await Promise.all([picture, ...more].map(drawCharts));
  return asPng(sheetOf(picture.title, charts.flat()));
}

async function drawCharts(picture: Picture): Promise<Markup[]> {
  switch (picture.kind) {
    case 'lines':
      return drawLines(picture);
    case 'heat':
      return drawHeat(picture);
    case 'confusion':
      return drawConfusion(picture);
    case 'scatter':
      return drawScatter(picture);
    case 'images':
      return drawImages(picture);
  }
}
