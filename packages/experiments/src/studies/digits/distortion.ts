import type { Random } from '@siglab/core';
import { type DigitImage, digitPixels, digitSide } from '@siglab/datasets';
import type { TrialContext } from '../../study.ts';
import type { DigitsConfig } from './config.ts';

/** The exemplars of each digit, followed by their distorted copies. */
export async function withCopies(
  exemplars: DigitImage[][],
  { copies, distortion }: DigitsConfig['exemplars'],
  context: TrialContext,
): Promise<DigitImage[][]> {
  const pools = exemplars.map((images) => [...images]);
  for (let copy = 1; copy <= copies; copy++) {
    const random = context.random.stream('distortion', copy);
    pools.forEach((pool, digit) =>
      pool.push(...exemplars[digit].map((image) => distort(image, distortion, random))),
    );
    await context.progress('distorting exemplars', copy, copies);
  }
  return pools;
}

/** The same digit in a slightly different hand: stretched, slanted, turned, bent and moved. */
export function distort(image: DigitImage, strength: number, random: Random): DigitImage {
  const draw = (deviation: number) => strength * deviation * random.normal();
  const warp = () => {
    const [shift, stretch, shear, bend] = [0.3, 0.04, 0.06, 0.007].map(draw);
    return (along: number, across: number) =>
      shift + (1 + stretch) * along + shear * across + bend * (across * across - 25);
  };
  const [warpX, warpY] = [warp(), warp()];
  const centre = (digitSide - 1) / 2;
  const distorted = new Float32Array(digitPixels);
  for (let row = 0; row < digitSide; row++) {
    for (let column = 0; column < digitSide; column++) {
      const [x, y] = [column - centre, row - centre];
      const ink = bicubic(image, centre + warpX(x, y), centre + warpY(y, x));
      // Interpolation softens edges, and a little more contrast restores them.
      distorted[row * digitSide + column] = Math.max(0, Math.min(1, 1.08 * ink - 0.04));
    }
  }
  return distorted;
}

function bicubic(image: DigitImage, x: number, y: number): number {
  const [left, top] = [Math.floor(x) - 1, Math.floor(y) - 1];
  let sum = 0;
  for (let row = Math.max(0, top); row < Math.min(digitSide, top + 4); row++) {
    for (let column = Math.max(0, left); column < Math.min(digitSide, left + 4); column++) {
      const ink = image[row * digitSide + column];
      if (ink > 0) sum += ink * cubic(Math.abs(x - column)) * cubic(Math.abs(y - row));
    }
  }
  return sum;
}

/** Keys' kernel with a = −0.75. */
function cubic(distance: number): number {
  if (distance < 1) return (1.25 * distance - 2.25) * distance * distance + 1;
  return -0.75 * (distance - 1) * (distance - 2) * (distance - 2);
}
