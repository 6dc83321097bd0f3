import { dense, type Scope, tf } from '@siglab/nn';
import { z } from 'zod';
import { count } from '../filter-bank.ts';
import { Bands } from './bands.ts';
import { type Carrier, findCarrier, phasesOf } from './carrier.ts';
import { type Candidates, constant, type Messages, neighbour, normalised, passMessages } from './chain.ts';
import { Complex } from './complex.ts';
import { equalise, type Equalised, type Gaussian, other } from './equaliser.ts';
import { corrections, firstGuesses } from './timing.ts';

export const unrolledReceiverSchema = z.object({
  stages: count(16).default(4).describe('each equalises, finds the carriers, detects and refits'),
  sweeps: count(8).default(2).describe('of message passing in each stage'),
  hidden: count(256).default(16).describe("the width of each stage's controller"),
});

/** All that the network is told of its signals. */
export interface Transmission {
  samplesPerSymbol: number;
  rollOff: number;
  /** For each source, how many points it sends, and how many turns leave them as they were. */
  alphabets: { size: number; symmetry: number }[];
}

type Settings = z.infer<typeof unrolledReceiverSchema> & Transmission;

interface Frame {
  bands: Bands;
  /** [batch, 1, 1, 2, bins] */
  received: Complex;
  noise: tf.Tensor;
  /** Each source's points, at unit power: [points, 1]. */
  alphabets: Complex[];
}

/** What one stage hands to the next. Tensors are [batch, guesses, sources, symbols or 1]. */
interface State {
  delays: tf.Tensor;
  powers: tf.Tensor;
  carrier: Carrier;
  messages: Messages;
  /** The equaliser's prior, which follows the detected symbols slowly. */
  prior: Gaussian & { spectrum: Complex };
  detected?: Complex;
}

/**
 * A separator for channels that it has never met, in the shape of an iterative receiver. Two guesses
 * at the delays go through all the stages, and the one that explains the mixture better is kept.
 * Each signal is [batch, samples, 2], over a whole number of symbols.
 */
export function unrolledReceiver(scope: Scope, mixture: tf.Tensor3D, settings: Settings): tf.Tensor3D[] {
  const { samplesPerSymbol, rollOff } = settings;
  const bands = new Bands(mixture.shape[1] / samplesPerSymbol, samplesPerSymbol, rollOff);
  const { received, noise } = bands.analyse(mixture);
  const frame = {
    bands,
    received: received.expand(1).expand(1),
    noise: noise.expandDims(1),
    alphabets: settings.alphabets.map((kind, at) => alphabet(scope.child('alphabet', at), kind)),
  };
  let last = stage(scope.child('stage', 0), frame, start(firstGuesses(scope, bands, received, noise), settings, bands.symbols), settings);
  for (let at = 1; at < settings.stages; at++) {
    last = stage(scope.child('stage', at), frame, last, settings);
  }

  const arriving = bands.response(last.delays).mul(last.spectrum.expand(3));
  const misfit = frame.received.sub(arriving.sum(2, true)).power().sum([2, 3, 4], true);
  const [one, another] = tf.split(misfit, 2, 1);
  const isBetter = tf.concat([one.lessEqual(another), one.greater(another)].map((x) => x.cast('float32')), 1);
  return bySource(arriving.scale(isBetter).sum(1, true)).map((source) =>
    bands.synthesise(source.map((part) => part.squeeze([1]))),
  );
}

/** The points of one sector are learnt, from a random start, and turned into the other sectors. */
function alphabet(scope: Scope, { size, symmetry }: Transmission['alphabets'][number]): Complex {
  const [re, im] = ['re', 'im'].map((part) =>
    scope.parameter(part, [size / symmetry], (random) => 0.02 * random.normal()),
  );
  const sector = new Complex(re, im);
  return Complex.table(symmetry, 1, (turn) => (2 * Math.PI * turn) / symmetry)
    .mul(sector.scale(sector.power().mean().rsqrt()))
    .map((part) => part.reshape([size, 1]));
}

function start({ delays, powers }: Pick<State, 'delays' | 'powers'>, { alphabets }: Settings, symbols: number): State {
  const [batch, guesses] = delays.shape;
  const none = tf.zeros([batch, guesses, 2, symbols]);
  const nothing = new Complex(none, none);
  const even = alphabets.map(({ size }) => tf.ones([batch, guesses, size, symbols]));
  return {
    delays,
    powers,
    carrier: { radians: tf.zeros(delays.shape), radiansPerSymbol: tf.zeros(delays.shape) },
    messages: { forward: even, backward: even },
    prior: { mean: nothing, spectrum: nothing, variance: powers },
  };
}

function stage(scope: Scope, frame: Frame, state: State, settings: Settings) {
  const { bands, received } = frame;
  const { prior, powers } = state;
  const response = bands.response(state.delays);
  const noise = frame.noise.add(scope.parameter('noiseFloor', [1], () => 0).exp().mul(1e-3));
  const equalised = equalise(bands, { received, response, noise }, prior);
  const control = controller(scope.child('controller'), equalised, noise, state, settings.hidden);

  const carrier = findCarrier(scope.child('carrier'), cleaned(equalised, state).scale(powers.rsqrt()).map(constant), {
    symmetries: settings.alphabets.map(({ symmetry }) => symmetry),
    sharpness: control.toneSharpness.mul(3),
    last: state.carrier,
  });
  const gains = Complex.turn(phasesOf(carrier, bands.symbols)).scale(powers.sqrt());
  const points = bySource(gains).map((gain, at) => gain.expand(2).mul(frame.alphabets[at]));
  const messages = passMessages(candidates(points, equalised, prior, control), state.messages, settings.sweeps);
  const detected = softSymbols(points, messages);

  const spectrum = bands.spectrumOf(detected);
  const arriving = response.mul(spectrum.expand(3)).map(constant);
  const { delay, logGain } = corrections(bands, arriving, received.sub(arriving.sum(2, true)));
  const trust = control.trust.div(control.trust.add(4));
  const toward = (old: Complex, next: Complex) => old.add(next.sub(old).scale(trust));
  return {
    delays: state.delays.add(delay.mul(control.delayStep)),
    powers: powers.mul(logGain.mul(control.gainStep).mul(2).exp()),
    carrier: { radians: constant(carrier.radians), radiansPerSymbol: carrier.radiansPerSymbol },
    messages: { forward: messages.forward.map(constant), backward: messages.backward.map(constant) },
    prior: {
      mean: toward(prior.mean, detected),
      spectrum: toward(prior.spectrum, spectrum),
      variance: prior.variance.mul(tf.sub(1, trust)).mul(control.doubt),
    },
    detected,
    spectrum,
  };
}

const controls = ['toneSharpness', 'precision', 'priorWeight', 'correlation', 'trust', 'doubt', 'delayStep', 'gainStep'] as const;
type Control = Record<(typeof controls)[number], tf.Tensor>;

/** A small network sets each of the stage's factors, for each source of each frame. They start near 1. */
function controller(scope: Scope, { variance, correlation }: Equalised, noise: tf.Tensor, { prior, powers }: State, width: number): Control {
  const logs = [variance.div(powers), prior.variance.div(powers), powers.mul(2), noise.div(powers).mul(300)].map((x) => x.log());
  const own = tf.concat([...logs, correlation], 3);
  const hidden = dense(scope.child('hidden'), tf.concat([own, other(own)], 3), width).tanh();
  const [toneSharpness, precision, priorWeight, shrink, trust, doubt, delayStep, gainStep] = tf.split(
    dense(scope.child('output'), hidden, controls.length).mul(0.5).tanh().exp(), controls.length, 3);
  return { toneSharpness, precision, priorWeight, correlation: shrink, trust, doubt, delayStep, gainStep };
}

/** Each symbol without the prior's pull, and without the error that its detected neighbours betray. */
function cleaned({ mean, variance, correlation }: Equalised, { prior, detected }: State): Complex {
  let precision = variance.reciprocal();
  let evidence = mean.scale(precision).sub(prior.mean.scale(prior.variance.reciprocal()));
  if (detected) {
    const error = detected.sub(mean).scale(variance.rsqrt());
    for (const [side, shared] of [['before', correlation], ['after', other(correlation)]] as const) {
      const weight = shared.div(tf.sub(1, shared.square())).mul(variance.rsqrt());
      const gained = weight.mul(shared).mul(variance.rsqrt());
      evidence = evidence.add(mean.scale(gained)).add(error.map((part) => neighbour(part, side)).scale(weight));
      precision = precision.add(gained);
    }
  }
  return evidence.scale(precision.sub(prior.variance.reciprocal()).reciprocal());
}

function candidates(points: Complex[], equalised: Equalised, prior: Gaussian, control: Control): Candidates[] {
  const correlation = equalised.correlation.clipByValue(-0.999, 0.999).atanh().mul(control.correlation).tanh().mul(0.9999);
  const [scales, priorScales, correlations, precisions] = [
    equalised.variance.rsqrt(),
    control.priorWeight.div(prior.variance),
    correlation,
    control.precision.div(tf.sub(1, correlation.square())),
  ].map((x) => tf.split(x, 2, 2));
  const [means, priorMeans] = [equalised.mean, prior.mean].map(bySource);
  return points.map((point, at) => ({
    deviation: point.sub(means[at].expand(2)).scale(scales[at]),
    // The linear estimate has used the prior already, so it is divided out.
    evidence: point.sub(priorMeans[at].expand(2)).power().mul(priorScales[at]),
    correlation: correlations[at],
    precision: precisions[at],
  }));
}

/** The mean of each symbol's candidates. */
function softSymbols(points: Complex[], { forward, backward }: Messages): Complex {
  const [first, second] = points.map((point, at) => point.scale(normalised(forward[at].mul(backward[at]))).sum(2, true));
  return new Complex(tf.concat([first.re, second.re], 2), tf.concat([first.im, second.im], 2));
}

function bySource({ re, im }: Complex): Complex[] {
  const parts = tf.unstack(im, 2);
  return tf.unstack(re, 2).map((part, at) => new Complex(part, parts[at]));
}
