/** Filters along the last axis, which is time. */
import { type Random, zeros } from '@siglab/core';
import { medianOf, windowedSinc } from '@siglab/dsp';
import { mapped, meanSquareOf, tracesOf } from './fields.ts';
import type { Field } from './propagator/survey.ts';

/**
 * A Butterworth low-pass of even order. It is causal, so filtering a record that was cut short
 * gives exactly what a filtered wavelet would have recorded. No zero-phase filter does that.
 */
export function lowPassed(traces: Field, cyclesPerSample: number, order: number): Field {
  const filtered = { shape: traces.shape, values: traces.values.slice() };
  if (cyclesPerSample >= 0.5) return filtered;
  const k = Math.tan(Math.PI * cyclesPerSample);
  for (let pair = 0; pair < order / 2; pair++) {
    const damping = 2 * Math.sin((Math.PI * (2 * pair + 1)) / (2 * order));
    const scale = 1 / (1 + damping * k + k * k);
    const gain = k * k * scale;
    const [a1, a2] = [2 * (k * k - 1) * scale, (1 - damping * k + k * k) * scale];
    for (const trace of tracesOf(filtered)) {
      let next = 0;
      let afterNext = 0;
      for (let at = 0; at < trace.length; at++) {
        const input = gain * trace[at];
        const output = input + next;
        next = 2 * input - a1 * output + afterNext;
        afterNext = input - a2 * output;
        trace[at] = output;
      }
    }
  }
  return filtered;
}

/** The first sample is at time 0. */
export interface Sampling {
  readonly stepSeconds: number;
  readonly steps: number;
}

/** The sampling at another step that covers the most of the same time. */
export function samplingAt(stepSeconds: number, of: Sampling): Sampling {
  return {
    stepSeconds,
    steps: 1 + Math.floor(((of.steps - 1) * of.stepSeconds) / stepSeconds + 1e-6),
  };
}

/**
 * Band-limited interpolation, with one set of taps for all traces. Before time 0 a trace is
 * silent, and past its end it goes on as its own reflection through the last sample.
 */
export function resampled(traces: Field, fromSeconds: number, to: Sampling): Field {
  const samples = traces.shape[traces.shape.length - 1];
  if (fromSeconds === to.stepSeconds && samples === to.steps) return traces;
  const ratio = to.stepSeconds / fromSeconds;
  const cutoff = 0.5 / Math.max(ratio, 1);
  const { reach, at } = windowedSinc({ cutoff, transition: 0.7 * cutoff });
  const taps = Array.from({ length: to.steps }, (_, step) =>
    Float64Array.from({ length: 2 * reach }, (_, tap) =>
      at(tap + 1 - reach - ((step * ratio) % 1)),
    ),
  );
  const result = zeros([...traces.shape.slice(0, -1), to.steps]);
  const outputs = tracesOf(result);
  const padded = new Float32Array(2 * reach + Math.max(samples, Math.ceil(to.steps * ratio)) + 1);
  tracesOf(traces).forEach((trace, index) => {
    padded.set(trace, reach);
    for (let past = 1; past <= reach; past++) {
      const last = reach + samples - 1;
      padded[last + past] = 2 * padded[last] - padded[last - past];
    }
    for (let step = 0; step < to.steps; step++) {
      const [weights, first] = [taps[step], Math.floor(step * ratio) + 1];
      let sum = 0;
      for (let tap = 0; tap < weights.length; tap++) sum += weights[tap] * padded[first + tap];
      outputs[index][step] = sum;
    }
  });
  return result;
}

export function whiteNoise(shape: readonly number[], random: Random): Field {
  const noise = zeros(shape);
  for (let at = 0; at < noise.values.length; at++) noise.values[at] = random.normal();
  return noise;
}

/** Adds noise of one level everywhere, flat up to a frequency, and `snrDb` below the median trace. */
export function withNoise(
  records: Field,
  { snrDb, cyclesPerSample }: { snrDb: number; cyclesPerSample: number },
  random: Random,
): Field {
  const { values: noise } = lowPassed(whiteNoise(records.shape, random), cyclesPerSample, 4);
  const signal = medianOf(tracesOf(records).map(meanSquareOf));
  const gain = Math.sqrt(signal / meanSquareOf(noise)) * 10 ** (-snrDb / 20);
  return mapped(records, (value, at) => value + gain * noise[at]);
}
