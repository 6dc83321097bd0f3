import { Random } from '@siglab/core';
import { expect, test } from 'vitest';
import { apply, bidirectional, initialise, mapNamed, tf } from '../index.ts';

const sigmoid = (x) => 1 / (1 + Math.exp(-x));
const units = 2;

/** The textbook equations, for one unit. x and h are what the input and the state give each gate. */
const textbook = {
  gru([xr, xz, xn], [hr, hz, hn], { hidden }) {
    const update = sigmoid(xz + hz);
    return { hidden: (1 - update) * Math.tanh(xn + sigmoid(xr + hr) * hn) + update * hidden };
  },
  lstm(x, h, { memory }) {
    const [input, forget, candidate, output] = x.map((value, gate) => value + h[gate]);
    const next = sigmoid(forget) * memory + sigmoid(input) * Math.tanh(candidate);
    return { hidden: sigmoid(output) * Math.tanh(next), memory: next };
  },
};

function run(cell, sequence, { matrix, recurrent, bias }) {
  let states = Array(units).fill({ hidden: 0, memory: 0 });
  const gatesOf = (values, rows, unit) =>
    rows[0].flatMap((_, column) =>
      column % units === unit ? values.reduce((sum, x, row) => sum + x * rows[row][column], 0) : [],
    );
  return sequence.map((x) => {
    const hidden = states.map((state) => state.hidden);
    states = states.map((state, unit) =>
      textbook[cell](
        gatesOf([...x, 1], [...matrix, ...bias], unit),
        gatesOf(hidden, recurrent, unit),
        state,
      ),
    );
    return states.map((state) => state.hidden);
  });
}

test.each(['gru', 'lstm'])('a bidirectional %s follows its equations each way', (cell) => {
  const x = tf.randomNormal([2, 5, 3], 0, 1, 'float32', 1);
  const layer = (scope, input) => bidirectional(scope, input, { cell, units });
  const drawn = initialise(layer, { shape: x.shape, values: x.dataSync() }, Random.fromSeed(1));
  const parameters = mapNamed(drawn.parameters, ({ shape, values }) => tf.tensor(values, shape));
  const way = (at) => mapNamed(parameters, (tensor) => tensor.arraySync()[at]);
  const expected = x.arraySync().map((sequence) => {
    const backward = run(cell, sequence.toReversed(), way(1)).toReversed();
    return run(cell, sequence, way(0)).map((forward, step) => [...forward, ...backward[step]]);
  });
  const { output } = apply(layer, { parameters, statistics: {} }, x);
  expect(output.sub(expected).abs().max().arraySync()).toBeLessThan(1e-6);
});
