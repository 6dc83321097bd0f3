import type { NdArray } from '@siglab/core';
import type { RadioPath } from '@siglab/datasets';
import { fitToMixture } from '@siglab/losses';

/** One separated source of one frame. */
export interface Estimate {
  /** As it arrives in the mixture: [samples, 2]. */
  waveform: Float32Array;
  /** From a receiver that finds the symbols itself, at unit power: [symbols, 2]. */
  points?: Float32Array;
}

/** The truth about a frame's channel. Only a bound is given it. */
export interface KnownChannel {
  links: RadioPath[];
  noisePower: number;
}

type Pairs = Estimate[][] | Promise<Estimate[][]>;

/** From mixtures, [frames, samples, 2], to each frame's two estimates, in either order. */
export type Separator = { dispose?(): void } & (
  | { separate(mixtures: NdArray<Float32Array>): Pairs }
  | { separateKnowing(mixtures: NdArray<Float32Array>, channels: KnownChannel[]): Pairs }
);

/** The baseline: a receiver that takes the other source for noise. */
export const unseparated: Separator = {
  separate: (mixtures) => rowsOf(mixtures).map((waveform) => [{ waveform }, { waveform }]),
};

/** A network's outputs have no scale of their own, so they are fitted to the mixture. */
export function fitted(
  predict: (mixtures: NdArray<Float32Array>) => Promise<NdArray<Float32Array>[]>,
) {
  return {
    async separate(mixtures: NdArray<Float32Array>): Promise<Estimate[][]> {
      const outputs = (await predict(mixtures)).map((output) => rowsOf(output));
      return rowsOf(mixtures).map((mixture, frame) => {
        const pair = outputs.map((output) => output[frame]);
        return fitToMixture(pair, mixture).map((waveform) => ({ waveform }));
      });
    },
  };
}

/** A view of each frame of an array. */
export function rowsOf({ shape: [count], values }: NdArray<Float32Array>): Float32Array[] {
  const size = values.length / count;
  return Array.from({ length: count }, (_, row) => values.subarray(row * size, (row + 1) * size));
}
