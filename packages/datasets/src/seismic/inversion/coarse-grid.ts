import { zeros } from '@siglab/core';
import { clamp } from '../fields.ts';
import type { Field } from '../propagator/survey.ts';

/** Every `factor`th node of a grid, each the average of its neighbours under a tent. */
export function coarseGrid(shape: readonly number[], factor: number) {
  const [rows, columns] = shape.map((nodes) => 1 + Math.ceil((nodes - 1) / factor));
  const forEachLink = (visit: (coarse: number, fine: number, weight: number) => void) => {
    for (let node = 0; node < rows * columns; node++) {
      for (let down = 1 - factor; down < factor; down++) {
        const row = clamp(factor * Math.floor(node / columns) + down, 0, shape[0] - 1);
        for (let right = 1 - factor; right < factor; right++) {
          const column = clamp(factor * (node % columns) + right, 0, shape[1] - 1);
          const weight = ((factor - Math.abs(down)) * (factor - Math.abs(right))) / factor ** 4;
          visit(node, row * shape[1] + column, weight);
        }
      }
    }
  };
  return {
    rows,
    columns,
    restrict({ values }: Field): Field {
      const result = zeros([rows, columns]);
      forEachLink((coarse, fine, weight) => (result.values[coarse] += weight * values[fine]));
      return result;
    },
    /** The adjoint of `restrict`, for gradients. */
    spread({ values }: Field): Field {
      const result = zeros(shape);
      forEachLink((coarse, fine, weight) => (result.values[fine] += weight * values[coarse]));
      return result;
    },
  };
}
