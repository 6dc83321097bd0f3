/** The exact response of flat layers to a plane wave at normal incidence, with every multiple. */
import { zeros } from '@siglab/core';
import { inverseRealFft, powerOfTwoFrom, realFft } from '@siglab/dsp';
import type { Field } from '../propagator/survey.ts';

export interface Layer {
  /** The first is 0, and the last layer has no bottom. */
  readonly topMetres: number;
  readonly vp: number;
  readonly density: number;
}

export interface PlaneWaveSurvey {
  readonly layers: readonly Layer[];
  /** The share of an up-going wave that the surface sends back: 1 if it is free, 0 if it absorbs. */
  readonly surfaceReflection: number;
  /** The particle velocity that leaves the surface. Traces have its length. */
  readonly wavelet: Float32Array;
  readonly intervalSeconds: number;
  readonly receivers: readonly { depthMetres: number; gain: number; lateSeconds: number }[];
}

type Complex = readonly [re: number, im: number];
const times = (a: Complex, b: Complex): Complex => [
  a[0] * b[0] - a[1] * b[1],
  a[0] * b[1] + a[1] * b[0],
];
const mixed = (p: number, a: Complex, q: number, b: Complex): Complex => [
  p * a[0] + q * b[0],
  p * a[1] + q * b[1],
];
const over = (a: Complex, [re, im]: Complex) =>
  times(a, [re / (re * re + im * im), -im / (re * re + im * im)]);

/** What wraps around the transform comes back this much weaker. */
const wrapping = 1e-5;

/** Vertical particle velocity, as [receivers, samples]. */
export function planeWaveFields(survey: PlaneWaveSurvey): { up: Field; down: Field } {
  const { layers, wavelet, intervalSeconds, receivers } = survey;
  const length = powerOfTwoFrom(2 * wavelet.length);
  const damping = -Math.log(wrapping) / length;
  const source = realFft(
    Float64Array.from(wavelet, (value, t) => value * Math.exp(-damping * t)),
    length,
  );
  const delayBy = (seconds: number, bin: number): Complex => {
    const samples = seconds / intervalSeconds;
    const [size, phase] = [Math.exp(-damping * samples), (2 * Math.PI * bin * samples) / length];
    return [size * Math.cos(phase), -size * Math.sin(phase)];
  };
  const tops = Array.from({ length: length / 2 + 1 }, (_, bin) =>
    wavesAtTops(survey, [source[2 * bin], source[2 * bin + 1]], (seconds) => delayBy(seconds, bin)),
  );
  const undamping = Float64Array.from(wavelet, (_, t) => Math.exp(damping * t));

  const fieldOf = (wave: 'down' | 'up') => {
    const field = zeros([receivers.length, wavelet.length]);
    const spectrum = new Float64Array(length + 2);
    receivers.forEach(({ depthMetres, gain, lateSeconds }, i) => {
      const layer = layers.findLastIndex(({ topMetres }) => topMetres <= depthMetres);
      const fromTop = (depthMetres - layers[layer].topMetres) / layers[layer].vp;
      const seconds = lateSeconds + (wave === 'down' ? fromTop : -fromTop);
      const turn = over(delayBy(seconds, 1), delayBy(seconds, 0));
      let delay = delayBy(seconds, 0);
      for (let bin = 0; bin < tops.length; bin++, delay = times(delay, turn)) {
        [spectrum[2 * bin], spectrum[2 * bin + 1]] = times(tops[bin][layer][wave], delay);
      }
      const trace = inverseRealFft(spectrum, length);
      for (let t = 0; t < wavelet.length; t++) {
        field.values[i * wavelet.length + t] = gain * undamping[t] * trace[t];
      }
    });
    return field;
  };
  return { up: fieldOf('up'), down: fieldOf('down') };
}

/** At one frequency, from the bottom up: velocity D + U and stress Z·(D − U) are continuous. */
function wavesAtTops(
  { layers, surfaceReflection }: PlaneWaveSurvey,
  source: Complex,
  delayBy: (seconds: number) => Complex,
) {
  const waves: { down: Complex; up: Complex }[] = [{ down: [1, 0], up: [0, 0] }];
  for (let i = layers.length - 2; i >= 0; i--) {
    const [layer, next, { down, up }] = [layers[i], layers[i + 1], waves[0]];
    const ratio = (next.vp * next.density) / (layer.vp * layer.density);
    const [kept, turned] = [(1 + ratio) / 2, (1 - ratio) / 2];
    const crossing = delayBy((next.topMetres - layer.topMetres) / layer.vp);
    waves.unshift({
      down: over(mixed(kept, down, turned, up), crossing),
      up: times(mixed(kept, up, turned, down), crossing),
    });
  }
  const scale = over(source, mixed(1, waves[0].down, -surfaceReflection, waves[0].up));
  return waves.map(({ down, up }) => ({ down: times(down, scale), up: times(up, scale) }));
}
