import type { Scope } from '../scope.ts';
import { tf } from '../tensorflow.ts';

/** One step of a recurrence. The first of its states is also its output. */
interface Cell {
  gates: number;
  states: number;
  step(fromInput: tf.Tensor, fromState: tf.Tensor, state: tf.Tensor[]): tf.Tensor[];
}

/** The gates of both cells are in PyTorch's order. */
const cells = {
  gru: {
    gates: 3,
    states: 1,
    step(fromInput, fromState, [hidden]) {
      const [x, h] = [fromInput, fromState].map((gates) => tf.split(gates, 3, 2));
      const [reset, update] = [0, 1].map((gate) => x[gate].add(h[gate]).sigmoid());
      const candidate = x[2].add(reset.mul(h[2])).tanh();
      return [candidate.add(update.mul(hidden.sub(candidate)))];
    },
  },
  lstm: {
    gates: 4,
    states: 2,
    step(fromInput, fromState, [, memory]) {
      const [input, forget, candidate, output] = tf.split(fromInput.add(fromState), 4, 2);
      const kept = forget.sigmoid().mul(memory).add(input.sigmoid().mul(candidate.tanh()));
      return [output.sigmoid().mul(kept.tanh()), kept];
    },
  },
} satisfies Record<string, Cell>;

/**
 * A recurrent layer each way along the sequence: [batch, steps, inputs] to [batch, steps, 2 × units],
 * the forward one's units first. The steps are unrolled, so compiling takes longer for more of them.
 */
export function bidirectional(
  scope: Scope,
  x: tf.Tensor3D,
  { cell, units }: { cell: keyof typeof cells; units: number },
): tf.Tensor3D {
  const { gates, states, step }: Cell = cells[cell];
  const [batch, steps, inputs] = x.shape;
  // The two directions share every operation, along a first axis of their own.
  const weights = (name: string, rows: number) =>
    scope.parameter(
      name,
      [2, rows, gates * units],
      (random) => random.uniform(-1, 1) / units ** 0.5,
    );
  const recurrent = weights('recurrent', units);
  const fromInputs = tf
    .stack([x, x.reverse(1)])
    .reshape([2, batch * steps, inputs])
    .matMul(weights('matrix', inputs))
    .add(weights('bias', 1))
    .reshape([2, batch, steps, gates * units]);

  let state = Array.from({ length: states }, () => tf.zeros([2, batch, units]));
  // The first state is zero, so its product is left out, unless no other step would use the weights.
  const outputs = tf.unstack(fromInputs, 2).map((fromInput, at) => {
    const fromState = at === 0 && steps > 1 ? tf.zerosLike(fromInput) : state[0].matMul(recurrent);
    state = step(fromInput, fromState, state);
    return state[0];
  });
  const [forward, backward] = tf.unstack(tf.stack(outputs, 2));
  return tf.concat([forward, backward.reverse(1)], 2).reshape([batch, steps, 2 * units]);
}
