import type { Figure, RunStore } from '@siglab/tracking';
import { html, type Markup } from '../html.ts';
import type { ResultTable } from '../results.ts';
import { drawChart, palette } from './chart.ts';
import { readPanels } from './panels.ts';

const mostPointsInAPanel = 1500;

export async function drawScatter(
  store: RunStore,
  table: ResultTable,
  figure: Extract<Figure, { kind: 'scatter' }>,
): Promise<Markup[]> {
  const panels = readPanels(store, table, figure.panels).map(({ label, array }) => {
    const length = Math.min(array.shape[0], mostPointsInAPanel);
    const point = (at: number) => ({ x: array.values[2 * at], y: array.values[2 * at + 1] });
    return { label, points: Array.from({ length }, (_, at) => point(at)) };
  });
  const reach = panels
    .flatMap(({ points }) => points.flatMap(({ x, y }) => [x, y]))
    .filter(Number.isFinite)
    .reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const scale = { domain: [-reach, reach], nice: true };
  const axis = { type: 'quantitative', scale, axis: { tickCount: 4 } } as const;

  const drawings = panels.map(async ({ label, points }) => {
    const chart = await drawChart({
      data: { values: points },
      width: 150,
      height: 150,
      mark: { type: 'square', size: 4, opacity: 0.5, color: palette[0] },
      encoding: {
        x: { field: 'x', title: figure.x, ...axis },
        y: { field: 'y', title: figure.y, ...axis },
      },
    });
    return html`<div class="panel">${label}${chart}</div>`;
  });
  return Promise.all(drawings);
}
