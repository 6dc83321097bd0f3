import { distinct } from '@siglab/core';
import type { Markup } from '../html.ts';
import { along, byName, drawChart, palette, shapes } from './chart.ts';
import type { PictureOf, Plotted } from './picture.ts';

const mostPointsInAPanel = 1200;

export function drawScatter({ panels, x, y }: PictureOf<'scatter'>): Promise<Markup[]> {
  const points = panels.map(pointsOf);
  const reach = points
    .flat()
    .reduce((most, { x, y }) => Math.max(most, Math.abs(x), Math.abs(y)), 0);
  const charts = panels.map(({ label, array, names }, at) => {
    const chart = { title: label, data: { values: points[at] } };
    if (array.shape[1] === 2) {
      const side = panels.length > 2 ? 150 : 240;
      const scale = { domain: [-reach, reach], nice: true };
      return drawChart({
        ...chart,
        width: side,
        height: side,
        mark: { type: 'square', size: 4, opacity: 0.5, color: palette[0] },
        encoding: { x: along('x', x, false, scale), y: along('y', y, false, scale) },
      });
    }
    const classes = names ?? distinct(points[at].map(({ name }) => name)).sort();
    return drawChart({
      ...chart,
      width: 240,
      height: 240,
      mark: { type: 'point', filled: true, size: 22, opacity: 0.8 },
      encoding: {
        x: along('x', x),
        y: along('y', y),
        color: byName(classes, palette),
        shape: byName(classes, shapes),
      },
    });
  });
  return Promise.all(charts);
}

/** Spread evenly through a long array, which may be in order of class. */
function pointsOf({ array: { shape, values }, names }: Plotted) {
  const [count, fields] = shape;
  const length = Math.min(count, mostPointsInAPanel);
  return Array.from({ length }, (_, at) => {
    const [x, y, kind] = values.subarray(fields * Math.floor((at * count) / length));
    return { x, y, name: fields > 2 ? (names?.[kind] ?? `${kind}`) : '' };
  }).filter(({ x, y }) => Number.isFinite(x + y));
}
