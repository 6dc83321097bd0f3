import { type NdArray, type Random, zeros } from '@siglab/core';
import { type DigitImage, digitPixels, digitSide } from '@siglab/datasets';

/** [images, side, side, 1] */
export type Images = NdArray<Float32Array>;

export function stack(images: readonly DigitImage[]): Images {
  const stacked = zeros([images.length, digitSide, digitSide, 1]);
  images.forEach((image, at) => stacked.values.set(image, at * digitPixels));
  return stacked;
}

export function unstack({ shape: [length], values }: Images): DigitImage[] {
  return Array.from({ length }, (_, at) =>
    values.subarray(at * digitPixels, (at + 1) * digitPixels),
  );
}

/** Pictures of two digits each, and the digits that were added to make them (eq. 9). */
export interface Overlays {
  mixtures: Images;
  sources: Images[];
}

/** Each overlay takes one image at random from each of the two pools. */
export function drawOverlays(pools: DigitImage[][], count: number, random: Random): Overlays {
  const pairs = Array.from({ length: count }, () =>
    pools.map((pool) => pool[random.integer(pool.length)]),
  );
  const sources = pools.map((_, digit) => stack(pairs.map((pair) => pair[digit])));
  const [first, second] = sources.map(({ values }) => values);
  const mixtures = zeros(sources[0].shape);
  for (let at = 0; at < first.length; at++) mixtures.values[at] = first[at] + second[at];
  return { mixtures, sources };
}
