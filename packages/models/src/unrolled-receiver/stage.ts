import { type Scope, tf, withoutGradient } from '@siglab/nn';
import type { Bands } from './bands.ts';
import { findCarrier, phasesOf } from './carrier.ts';
import { type Messages, passMessages } from './chain.ts';
import { Complex } from './complex.ts';
import { controller } from './controller.ts';
import { candidates, softSymbols } from './detector.ts';
import { cleaned, equalise, type Gaussian } from './equaliser.ts';
import { corrections } from './timing.ts';

/** What every stage sees. */
export interface Frame {
  bands: Bands;
  /** [batch, 1, 1, 2, bins] */
  received: Complex;
  noise: tf.Tensor;
  alphabets: Complex[];
  symmetries: number[];
}

/** What one stage hands to the next. Tensors are [batch, guesses, sources, symbols or 1]. */
export interface State {
  delays: tf.Tensor;
  powers: tf.Tensor;
  /** Of the carriers, at the frame's centre. */
  phases: tf.Tensor;
  messages: Messages;
  /** The equaliser's prior, which follows the detected symbols slowly. */
  prior: Gaussian & { spectrum: Complex };
  /** The soft symbols as they arrive, from the first stage on. */
  detected?: Complex;
  /** The spectra of the stages' soft symbols, blended. */
  output?: Complex;
}

/**
 * Equalises, finds the carriers, detects, and fits the delays and gains to what was detected. Around
 * those loops the gradient is chaotic until a frame locks, so each estimator's input carries none.
 */
export function stage(
  scope: Scope,
  frame: Frame,
  state: State,
  { hidden, sweeps }: { hidden: number; sweeps: number },
): Required<State> {
  const { bands, received, alphabets, symmetries } = frame;
  const { prior, powers } = state;
  const response = bands.response(state.delays);
  const noise = frame.noise.add(
    scope
      .parameter('noiseFloor', [1], () => 0)
      .exp()
      .mul(1e-3),
  );
  const equalised = equalise(bands, { received, response, noise }, prior);
  // Each level is scaled to be about 1.
  const levels = [
    equalised.variance.div(powers),
    prior.variance.div(powers),
    powers.mul(2),
    noise.div(powers).mul(300),
  ];
  const control = controller(
    scope.child('controller'),
    [...levels.map((level) => level.log()), equalised.correlation],
    hidden,
  );

  const symbols = cleaned(equalised, prior, state.detected).scale(powers.rsqrt());
  const carrier = findCarrier(scope.child('carrier'), symbols.map(withoutGradient), {
    symmetries,
    sharpness: control.sharpness.mul(3),
    last: state.phases,
  });
  const gains = Complex.turn(phasesOf(carrier, bands.symbols)).scale(powers.sqrt());
  const points = gains.unstack(2).map((gain, source) => gain.expand(2).mul(alphabets[source]));
  const messages = passMessages(
    candidates(points, equalised, prior, control),
    state.messages,
    sweeps,
  );
  const detected = softSymbols(points, messages);

  const spectrum = bands.spectrumOf(detected);
  const arriving = response.mul(spectrum.expand(3)).map(withoutGradient);
  const { delay, logGain } = corrections(bands, arriving, received.sub(arriving.sum(2, true)));
  const trust = control.trust.div(control.trust.add(4));
  const toward = (old: Complex, next: Complex) => old.add(next.sub(old).scale(trust));
  return {
    delays: state.delays.add(delay.mul(control.delayStep)),
    powers: powers.mul(logGain.mul(control.gainStep).mul(2).exp()),
    phases: withoutGradient(carrier.radians),
    messages: {
      forward: messages.forward.map(withoutGradient),
      backward: messages.backward.map(withoutGradient),
    },
    prior: {
      mean: toward(prior.mean, detected),
      spectrum: toward(prior.spectrum, spectrum),
      variance: prior.variance.mul(tf.sub(1, trust)).mul(control.doubt),
    },
    detected,
    output: state.output ? blend(scope, state.output, spectrum) : spectrum,
  };
}

/**
 * At first the output is mostly the first stage's. Learnt through the last stage alone, an alphabet
 * often settles at a wrong angle.
 */
function blend(scope: Scope, earlier: Complex, own: Complex): Complex {
  const share = scope
    .parameter('share', [1], () => 0)
    .mul(20)
    .sub(2)
    .sigmoid();
  return earlier.add(own.sub(earlier).scale(share));
}
