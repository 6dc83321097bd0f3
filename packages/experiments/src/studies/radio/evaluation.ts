import type { NdArray, Random } from '@siglab/core';
import { radioMixtures, type RadioSignal } from '@siglab/datasets';
import { fitToMixture } from '@siglab/losses';
import { scoredFrame } from './config.ts';
import { row, scoreFrame } from './scoring.ts';

/** From mixtures, [frames, samples, 2], to each frame's two estimates. It never sees the truth. */
export type Separator = (mixtures: NdArray<Float32Array>) => Promise<Float32Array[][]>;

/** The baseline: a receiver that takes the other source for noise. */
export const unseparated: Separator = async (mixtures) =>
  framesOf(mixtures).map((mixture) => [mixture, mixture]);

/** A network's outputs have no scale of their own, so they are fitted to the mixture. */
export function fitted(
  predict: (mixtures: NdArray<Float32Array>) => Promise<NdArray<Float32Array>[]>,
): Separator {
  return async (mixtures) => {
    const outputs = (await predict(mixtures)).map(framesOf);
    return framesOf(mixtures).map((mixture, frame) =>
      fitToMixture(
        outputs.map((output) => output[frame]),
        mixture,
      ),
    );
  };
}

function framesOf(array: NdArray<Float32Array>): Float32Array[] {
  return Array.from({ length: array.shape[0] }, (_, frame) =>
    array.values.subarray(...row(array, frame)),
  );
}

export interface FrameSet {
  signal: RadioSignal;
  snrDb: number;
  count: number;
  random: Random;
}

/** Frames are drawn, separated and scored so many at a time, to keep memory flat. */
export const framesAtOnce = 8;
const plottedFrames = 4;

/** Means over the frames and both sources, and each source's received points in a few frames. */
export async function evaluate(
  separate: Separator,
  { signal, snrDb, count, random }: FrameSet,
  progress?: (done: number) => Promise<void>,
) {
  const metrics = { siSnrDb: 0, ber: 0 };
  const points: number[][] = [[], []];
  for (let first = 0; first < count; first += framesAtOnce) {
    const batch = radioMixtures(
      { ...signal, symbols: scoredFrame.symbols, snrDb },
      random,
      first,
      framesAtOnce,
    );
    const estimates = (await separate(batch.mixture)).slice(0, count - first);
    estimates.forEach((pair, frame) => {
      scoreFrame(batch, frame, pair).forEach((score, source) => {
        metrics.siSnrDb += score.siSnrDb / (2 * count);
        metrics.ber += score.ber / (2 * count);
        if (first + frame < plottedFrames) points[source].push(...score.points);
      });
    });
    await progress?.(first + estimates.length);
  }
  const constellations = points.map((values) => ({
    shape: [values.length / 2, 2],
    values: Float32Array.from(values),
  }));
  return { metrics, constellations };
}
