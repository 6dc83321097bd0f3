import { type Scope, tf } from '@siglab/nn';
import { Complex, table } from './complex.ts';

/** Offsets are tried this far either way, in cycles a symbol. Training learns which are likely. */
const offsetRange = 0.002;
const offsets = 32;
const spoiltSymbols = 3;

/** Each source's carrier: [batch, guesses, sources, 1]. */
export interface Carrier {
  /** At the frame's centre. */
  radians: tf.Tensor;
  radiansPerSymbol: tf.Tensor;
}

const timesOf = (symbols: number) => table(1, symbols, (_, at) => at - (symbols - 1) / 2);

export function phasesOf({ radians, radiansPerSymbol }: Carrier, symbols: number): tf.Tensor {
  return radians.add(radiansPerSymbol.mul(timesOf(symbols)));
}

/**
 * With its angle multiplied by its alphabet's symmetry, every symbol adds to one tone, whose weight
 * is a learnt function of its power. Of the phases that the symmetry leaves open, this takes the
 * nearest to the last one. symbols: [batch, guesses, sources, symbols], at about unit power.
 */
export function findCarrier(
  scope: Scope,
  symbols: Complex,
  { symmetries, sharpness, last }: { symmetries: number[]; sharpness: tf.Tensor; last: tf.Tensor },
): Carrier {
  const length = symbols.re.shape.at(-1) ?? 0;
  const order = tf.tensor2d(symmetries, [2, 1]);
  const inner = table(1, length, (_, at) => Number(Math.min(at, length - 1 - at) >= spoiltSymbols));
  const weights = weightOf(scope.child('weight'), symbols.power()).mul(inner);
  const tone = Complex.turn(symbols.angle().sub(last).mul(order)).scale(weights);

  const reach = 2 * Math.PI * offsetRange * Math.max(...symmetries);
  const tried = (at: number) => reach * ((2 * at) / (offsets - 1) - 1);
  const strength = tone
    .matMul(Complex.table(length, offsets, (symbol, at) => -symbol * tried(at)))
    .power()
    .div(weights.square().sum(3, true).add(1e-6));
  const prior = scope.parameter('prior', [2, offsets], () => 0);
  const belief = strength.add(0.1).sqrt().mul(sharpness).add(prior).softmax();
  const step = belief.mul(table(1, offsets, (_, at) => tried(at))).sum(3, true);
  const centre = tone.mul(Complex.turn(step.mul(timesOf(length)).neg())).sum(3, true);
  return { radians: last.add(centre.angle().div(order)), radiansPerSymbol: step.div(order) };
}

/** A hidden layer of ramps, on top of the power itself. Each source has its own. */
function weightOf(scope: Scope, power: tf.Tensor): tf.Tensor {
  const shape = [2, 8, 1];
  const knees = scope.parameter('knees', shape, (random) => random.uniform(0, 2));
  const slopes = scope.parameter('slopes', shape, () => 0);
  return power.add(power.expandDims(3).sub(knees).relu().mul(slopes).sum(3));
}
