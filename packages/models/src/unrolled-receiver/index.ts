import { type Scope, tf } from '@siglab/nn';
import { z } from 'zod';
import { count } from '../count.ts';
import { Bands } from './bands.ts';
import { Complex } from './complex.ts';
import { alphabet, type AlphabetKind } from './detector.ts';
import { type Frame, stage, type State } from './stage.ts';
import { firstGuesses } from './timing.ts';

export const unrolledReceiverSchema = z.object({
  stages: count(16).default(4).describe('each equalises, finds the carriers, detects and refits'),
  sweeps: count(8).default(2).describe('of message passing in each stage'),
  hidden: count(256).default(16).describe("the width of each stage's controller"),
});

/** All that the network is told of its signals. */
interface Transmission {
  samplesPerSymbol: number;
  rollOff: number;
  alphabets: AlphabetKind[];
}

/**
 * A separator for channels that it has never met, in the shape of an iterative receiver. Two guesses
 * at the delays go through all the stages, and the one that explains the mixture better is kept.
 * Each signal is [batch, samples, 2], over a whole number of symbols.
 */
export function unrolledReceiver(
  scope: Scope,
  mixture: tf.Tensor3D,
  settings: z.infer<typeof unrolledReceiverSchema> & Transmission,
): tf.Tensor3D[] {
  const { samplesPerSymbol, rollOff, alphabets } = settings;
  const bands = new Bands(mixture.shape[1] / samplesPerSymbol, samplesPerSymbol, rollOff);
  const { received, noise } = bands.analyse(mixture);
  const frame = {
    bands,
    received: received.expand(1).expand(1),
    noise: noise.expandDims(1),
    alphabets: alphabets.map((kind, source) => alphabet(scope.child('alphabet', source), kind)),
    symmetries: alphabets.map(({ symmetry }) => symmetry),
  };
  const first = start(firstGuesses(scope, bands, received, noise), alphabets, bands.symbols);
  let state = stage(scope.child('stage', 0), frame, first, settings);
  for (let at = 1; at < settings.stages; at++) {
    state = stage(scope.child('stage', at), frame, state, settings);
  }
  return betterGuess(frame, state)
    .unstack(1)
    .map((source) => bands.synthesise(source));
}

function start(
  { delays, powers }: Pick<State, 'delays' | 'powers'>,
  alphabets: AlphabetKind[],
  symbols: number,
): State {
  const [batch, guesses] = delays.shape;
  const zeros = tf.zeros([batch, guesses, 2, symbols]);
  const nothing = new Complex(zeros, zeros);
  const even = alphabets.map(({ size }) => tf.ones([batch, guesses, size, symbols]));
  return {
    delays,
    powers,
    phases: tf.zeros(delays.shape),
    messages: { forward: even, backward: even },
    prior: { mean: nothing, spectrum: nothing, variance: powers },
  };
}

/** The sources of the guess that leaves less of the mixture unexplained: [batch, sources, 2, bins]. */
function betterGuess({ bands, received }: Frame, { delays, output }: Required<State>): Complex {
  const arriving = bands.response(delays).mul(output.expand(3));
  const misfit = received.sub(arriving.sum(2, true)).power().sum([2, 3, 4], true);
  const [one, another] = tf.split(misfit, 2, 1);
  const isFirst = one.lessEqual(another).cast('float32');
  return arriving.scale(tf.concat([isFirst, tf.sub(1, isFirst)], 1)).sum(1);
}
