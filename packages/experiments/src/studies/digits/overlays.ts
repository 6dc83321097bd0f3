import { type NdArray, type Random, zeros } from '@siglab/core';
import { type DigitImage, digitSide, stacked } from '@siglab/datasets';

/** [images, side, side, 1] */
export type Images = NdArray<Float32Array>;

export function stack(images: readonly DigitImage[]): Images {
  return stacked(images.map((values) => ({ shape: [digitSide, digitSide, 1], values })));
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
