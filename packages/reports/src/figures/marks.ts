import { distinct } from '@siglab/core';
import type { Mark } from '@siglab/tracking';
import { byName, palette, shapes } from './chart.ts';

/** Layers for the lines and points that mark a plot. */
export function markLayers(marks: readonly Mark[] = [], colour = palette[1]) {
  const at = (field: 'x' | 'y') => ({ field, type: 'quantitative' }) as const;
  const rules = (['x', 'y'] as const).flatMap((axis) => {
    const values = marks.filter(({ x, y }) => (axis === 'x' ? y : x) === undefined);
    if (values.length === 0) return [];
    const [encoding, edge] =
      axis === 'x' ? [{ x: at('x') }, { y: { value: 2 } }] : [{ y: at('y') }, { x: { value: 2 } }];
    return [
      {
        data: { values },
        mark: { type: 'rule', color: colour, strokeDash: Array.of(4, 3), clip: true },
        encoding,
      },
      {
        data: { values: values.filter(({ label }) => label) },
        mark: {
          type: 'text',
          color: colour,
          align: 'left',
          baseline: 'top',
          dx: 2,
          dy: 1,
          clip: true,
        },
        encoding: { ...encoding, ...edge, text: { field: 'label' } },
      },
    ] as const;
  });
  const points = marks.flatMap(({ x, y, label = '' }) =>
    x === undefined || y === undefined ? [] : { x, y, name: label },
  );
  if (points.length === 0) return rules;
  const names = distinct(points.map(({ name }) => name));
  const legend = names.some(Boolean) ? {} : null;
  const dots = {
    data: { values: points },
    mark: {
      type: 'point',
      fill: palette[4],
      stroke: 'black',
      strokeWidth: 0.8,
      size: 36,
      opacity: 1,
    },
    encoding: { x: at('x'), y: at('y'), shape: { ...byName(names, shapes), legend } },
  } as const;
  return [...rules, dots];
}
