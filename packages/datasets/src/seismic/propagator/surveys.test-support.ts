import { zeros } from '@siglab/core';

export const at = (xMetres, zMetres) => ({ xMetres, zMetres });

/** `rock(row, column)` gives [vp, vs, density]. */
export function modelOf({ rows, columns }, rock) {
  const [vp, vs, density] = [0, 1, 2].map((property) => {
    const field = zeros([rows, columns]);
    field.values.forEach((_, i, values) => {
      values[i] = rock(Math.floor(i / columns), i % columns)[property];
    });
    return field;
  });
  return { vp, vs, density };
}

export const dot = (a, b) => a.reduce((all, it, i) => all + it * b[i], 0);
export const norm = (a) => Math.sqrt(dot(a, a));
export const distance = (a, b) => norm(Float64Array.from(a, (it, i) => it - b[i]));

export function traceOf({ shape, values }, shot, component, receiver) {
  const start = ((shot * shape[1] + component) * shape[2] + receiver) * shape[3];
  return values.subarray(start, start + shape[3]);
}

/** Six rows of water over rock that changes from node to node. */
export function seaFloor(survey, random) {
  return modelOf(survey, (row) => {
    const [a, b, c] = [0, 1, 2].map(() => 1 + 0.1 * random.uniform());
    return row < 6 ? [1500 * a, 0, 1000 * c] : [2600 * a, 1400 * b, 2100 * c];
  });
}
