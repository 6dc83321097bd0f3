import { distinct } from '@siglab/core';
import type { Markup } from '../html.ts';
import { drawChart } from './chart.ts';
import type { PictureOf, Plotted } from './picture.ts';

/** Each cell holds its count, and is as dark as its share of the true class. */
export function drawConfusion({ panels }: PictureOf<'confusion'>): Promise<Markup[]> {
  return Promise.all(panels.map(drawMatrix));
}

function drawMatrix({ label, array: { shape, values }, names }: Plotted): Promise<Markup> {
  const [classes] = shape;
  const order = Array.from({ length: classes }, (_, at) => names?.[at] ?? `${at}`);
  const cells = order.flatMap((name, row) => {
    const counts = [...values.subarray(row * classes, (row + 1) * classes)];
    const total = counts.reduce((sum, count) => sum + count) || 1;
    const truth = `${name} (${Math.round((100 * counts[row]) / total)}%)`;
    return counts.map((count, at) => {
      const share = count / total;
      return { truth, predicted: order[at], count, share, ink: share > 0.55 ? 'white' : 'black' };
    });
  });
  const side = Math.max(170, 26 * classes);
  const axis = { type: 'nominal', scale: { domain: order } } as const;
  return drawChart({
    title: label,
    data: { values: cells },
    width: side,
    height: side,
    encoding: {
      x: { field: 'predicted', title: 'predicted class', ...axis, axis: { labelAngle: -40 } },
      y: {
        field: 'truth',
        title: 'true class (recall)',
        ...axis,
        scale: { domain: distinct(cells.map(({ truth }) => truth)) },
      },
    },
    layer: [
      {
        mark: 'rect',
        encoding: {
          fill: {
            field: 'share',
            type: 'quantitative',
            title: 'share of the true class',
            scale: { domain: [0, 1], range: ['#ffffff', '#004a80'], interpolate: 'rgb' },
            legend: {
              orient: 'right',
              titleOrient: 'right',
              gradientLength: side,
              gradientThickness: 10,
              format: '.0%',
            },
          },
        },
      },
      {
        mark: 'text',
        encoding: {
          text: { field: 'count', format: '.6~g' },
          color: { field: 'ink', scale: null },
        },
      },
    ],
  });
}
