import { tf, withoutGradient } from '@siglab/nn';
import type { Complex } from './complex.ts';

// In time, the two sources' symbols alternate, and so form one chain. The last axis counts symbols.

/** Moves a cyclic sequence a symbol later, or earlier. */
function shift(x: tf.Tensor, way: 'later' | 'earlier'): tf.Tensor {
  const rest = x.shape[x.rank - 1] - 1;
  const [head, tail] = tf.split(x, way === 'later' ? [rest, 1] : [1, rest], x.rank - 1);
  return tf.concat([tail, head], -1);
}

/** For each symbol, the one before it in the chain, or after. x: [batch, guesses, sources, symbols]. */
export function neighbour(x: tf.Tensor, side: 'before' | 'after'): tf.Tensor {
  const [first, second] = tf.split(x, 2, 2);
  const pair =
    side === 'before' ? [shift(second, 'later'), first] : [second, shift(first, 'earlier')];
  return tf.concat(pair, 2);
}

/** Each source's, over its alphabet: [batch, guesses, points, symbols]. */
export interface Messages {
  forward: tf.Tensor[];
  backward: tf.Tensor[];
}

/** The candidates for one source's symbols: [batch, guesses, points, symbols]. */
export interface Candidates {
  /** How far each lies from the linear estimate, in standard deviations. */
  deviation: Complex;
  /** Its score for any other reason. */
  evidence: tf.Tensor;
  /** The share of the deviation before it that each is expected to repeat: [batch, guesses, 1, 1]. */
  correlation: tf.Tensor;
  /** What a departure from that costs: [batch, guesses, 1, 1]. */
  precision: tf.Tensor;
}

/** No transition is less likely than this, beside the likeliest, so that no sum underflows. */
const leastWeight = 1e-7;

/** The weights of going from each point before to each point here: […, before, here, symbols]. */
function transitions(before: Complex, here: Candidates): tf.Tensor {
  const expected = before.scale(here.correlation).expand(3);
  const surprise = here.deviation.expand(2).sub(expected).power();
  const scores = here.evidence.expandDims(2).sub(surprise.mul(here.precision.expandDims(2)));
  return scores
    .sub(withoutGradient(scores.max([2, 3], true)))
    .exp()
    .add(leastWeight);
}

export const normalised = (weights: tf.Tensor) => weights.div(weights.sum(2, true));

/**
 * The forward and backward recursions of a hidden Markov model, at all symbols at once. Each sweep
 * carries the messages one symbol of each source further.
 */
export function passMessages(
  [first, second]: Candidates[],
  start: Messages,
  sweeps: number,
): Messages {
  const intoFirst = transitions(
    second.deviation.map((part) => shift(part, 'later')),
    first,
  );
  const intoSecond = transitions(first.deviation, second);
  const onward = (message: tf.Tensor, weights: tf.Tensor) =>
    normalised(weights.mul(message.expandDims(3)).sum(2));
  const back = (message: tf.Tensor, weights: tf.Tensor) =>
    normalised(weights.mul(message.expandDims(2)).sum(3));

  const [forward, backward] = [[...start.forward], [...start.backward]];
  for (let sweep = 0; sweep < sweeps; sweep++) {
    forward[0] = onward(shift(forward[1], 'later'), intoFirst);
    forward[1] = onward(forward[0], intoSecond);
    backward[0] = back(backward[1], intoSecond);
    backward[1] = shift(back(backward[0], intoFirst), 'earlier');
  }
  return { forward, backward };
}
