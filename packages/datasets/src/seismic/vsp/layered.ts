/** The exact response of flat layers to a plane wave at normal incidence, with every multiple. */
import { zeros } from '@siglab/core';
import {
  inverseRealFfts,
  multiplyBy,
  phasors,
  powerOf,
  powerOfTwoFrom,
  realFft,
  type Threads,
} from '@siglab/dsp';
import { tracesOf } from '../fields.ts';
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

/** Complex bins, interleaved. */
type Spectrum = Float64Array;

/** What wraps around the transform comes back this much weaker. */
const wrapping = 1e-5;

/** Vertical particle velocity, as [receivers, samples]. */
export function planeWaveFields(
  survey: PlaneWaveSurvey,
  { threads }: Threads = {},
): { up: Field; down: Field } {
  const { layers, wavelet, intervalSeconds, receivers } = survey;
  const length = powerOfTwoFrom(2 * wavelet.length);
  const damping = -Math.log(wrapping) / length;
  const source = realFft(
    Float64Array.from(wavelet, (value, t) => value * Math.exp(-damping * t)),
    length,
  );
  const delayBy = (seconds: number, into: Spectrum = new Float64Array(source.length)) => {
    const samples = seconds / intervalSeconds;
    const comb = { first: 0, step: (2 * Math.PI) / length };
    return phasors(comb, Math.exp(-damping * samples), samples, into);
  };
  const tops = wavesAtTops(survey, source, delayBy);
  const undamping = Float64Array.from(wavelet, (_, t) => Math.exp(damping * t));

  const fieldOf = (wave: 'down' | 'up') => {
    const field = zeros([receivers.length, wavelet.length]);
    const [traces, spectrum] = [tracesOf(field), new Float64Array(source.length)];
    inverseRealFfts(
      { count: receivers.length, length, type: 'float64', threads },
      (i, { re, im }) => {
        const { depthMetres, lateSeconds } = receivers[i];
        const layer = layers.findLastIndex(({ topMetres }) => topMetres <= depthMetres);
        const fromTop = (depthMetres - layers[layer].topMetres) / layers[layer].vp;
        delayBy(lateSeconds + (wave === 'down' ? fromTop : -fromTop), spectrum);
        multiplyBy(spectrum, tops[layer][wave]);
        for (let bin = 0; bin < re.length; bin++) {
          re[bin] = spectrum[2 * bin];
          im[bin] = spectrum[2 * bin + 1];
        }
      },
      (i, samples) => {
        const [trace, { gain }] = [traces[i], receivers[i]];
        for (let t = 0; t < trace.length; t++) trace[t] = gain * undamping[t] * samples[t];
      },
    );
    return field;
  };
  return { up: fieldOf('up'), down: fieldOf('down') };
}

/** From the bottom up: velocity D + U and stress Z·(D − U) are continuous. */
function wavesAtTops(
  { layers, surfaceReflection }: PlaneWaveSurvey,
  source: Spectrum,
  delayBy: (seconds: number) => Spectrum,
) {
  const waves: Record<'down' | 'up', Spectrum>[] = [
    { down: delayBy(0), up: new Float64Array(source.length) },
  ];
  for (let i = layers.length - 2; i >= 0; i--) {
    const [layer, next, { down, up }] = [layers[i], layers[i + 1], waves[0]];
    const ratio = (next.vp * next.density) / (layer.vp * layer.density);
    const [kept, turned] = [(1 + ratio) / 2, (1 - ratio) / 2];
    const seconds = (next.topMetres - layer.topMetres) / layer.vp;
    waves.unshift({
      down: multiplyBy(mixed(kept, down, turned, up), delayBy(-seconds)),
      up: multiplyBy(mixed(kept, up, turned, down), delayBy(seconds)),
    });
  }
  const scale = multiplyBy(
    inverseOf(mixed(1, waves[0].down, -surfaceReflection, waves[0].up)),
    source,
  );
  return waves.map(({ down, up }) => ({
    down: multiplyBy(down, scale),
    up: multiplyBy(up, scale),
  }));
}

function mixed(p: number, a: Spectrum, q: number, b: Spectrum): Spectrum {
  const mix = new Float64Array(a.length);
  for (let at = 0; at < mix.length; at++) mix[at] = p * a[at] + q * b[at];
  return mix;
}

function inverseOf(spectrum: Spectrum): Spectrum {
  const power = powerOf(spectrum);
  return spectrum.map((value, at) => (at % 2 === 0 ? value : -value) / power[at >> 1]);
}
