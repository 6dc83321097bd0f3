import { BadInputError, type NdArray, zeros } from '@siglab/core';
import { type DigitImage, digitPixels, digitSide } from '@siglab/datasets';
import type { Ink } from './ink.ts';

/** The square of a picture that the network is shown, in the picture's pixels. */
export interface Frame {
  left: number;
  top: number;
  side: number;
}

/** Where two overlaid MNIST digits have their centre of mass, and how far their ink spans. */
const [usualCentre, usualSpan] = [14.5 / digitSide, 21.5 / digitSide];

const leastSpan = 7;

/** Frames the ink as MNIST does. A picture that is already framed so is left as it is. */
export function frameOf({ width, height, values }: Ink, name: string): Frame {
  const [columns, rows] = [new Float64Array(width), new Float64Array(height)];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      columns[x] += values[y * width + x];
      rows[y] += values[y * width + x];
    }
  }
  const [across, down] = [spreadOf(columns), spreadOf(rows)];
  const span = Math.max(across.span, down.span);
  if (span < leastSpan) {
    throw new BadInputError(
      `The ink in ${name} spans ${across.span} × ${down.span} pixels, too few for digits ` +
        `(at least ${leastSpan} one way). Give a larger picture of them.`,
    );
  }
  const isFilled = across.leastEdge > 0.9 * down.span && down.leastEdge > 0.9 * across.span;
  // One straight stroke fills its outline too.
  if (isFilled && Math.min(across.span, down.span) > span / 3) {
    throw new BadInputError(
      `${name} shows a box inside a margin, as a saved plot does. Crop it to the inside of the box.`,
    );
  }
  const wanted = span / usualSpan;
  const isNear = (side: number) => Math.abs(Math.log(side / wanted)) < 0.15;
  // Resampling blurs, so prefer a side that needs none, or that undoes an enlargement.
  const side = [digitSide, Math.min(width, height)].find(isNear) ?? Math.round(wanted);
  const startOf = (centre: number, extent: number) => {
    const start = Math.round(centre - usualCentre * side);
    return side === extent && Math.abs(start) < 0.08 * side ? 0 : start;
  };
  return { left: startOf(across.centre, width), top: startOf(down.centre, height), side };
}

/** A profile's centre of mass, the span of all but stray specks, and the ink at its fainter end. */
function spreadOf(profile: Float64Array) {
  const total = profile.reduce((sum, ink) => sum + ink);
  const centre = profile.reduce((sum, ink, at) => sum + ink * (at + 0.5), 0) / total;
  let running = 0;
  const shares = profile.map((ink) => (running += ink) / total);
  const [first, last] = [0.003, 0.997].map((share) => shares.findIndex((sum) => sum >= share));
  return { centre, span: last - first + 1, leastEdge: Math.min(profile[first], profile[last]) };
}

/** The framed ink at the network's size. Each pixel is the mean of the area that it covers. */
export function shrink({ width, height, values }: Ink, { left, top, side }: Frame): DigitImage {
  const step = side / digitSide;
  const cover = (start: number, extent: number, cell: number) => {
    const [centre, size] = [start + (cell + 0.5) * step, Math.max(1, step)];
    const [from, to] = [centre - size / 2, centre + size / 2];
    const covered = [];
    for (let at = Math.max(0, Math.floor(from)); at < Math.min(extent, to); at++) {
      covered.push({ at, weight: (Math.min(to, at + 1) - Math.max(from, at)) / size });
    }
    return covered;
  };
  return new Float32Array(digitPixels).map((_, pixel) => {
    const columns = cover(left, width, pixel % digitSide);
    let sum = 0;
    for (const row of cover(top, height, Math.floor(pixel / digitSide))) {
      for (const { at, weight } of columns)
        sum += row.weight * weight * values[row.at * width + at];
    }
    return sum;
  });
}

/** One digit at the picture's own size: each pixel's ink times the digit's share of it there. */
export function enlarge(
  digit: DigitImage,
  mixture: DigitImage,
  { width, height, values, darkOnLight }: Ink,
  { left, top, side }: Frame,
): NdArray<Float32Array> {
  const image = zeros([height, width]);
  for (let pixel = 0; pixel < values.length; pixel++) {
    let ink = values[pixel];
    if (ink > 0) {
      const x = (((pixel % width) + 0.5 - left) * digitSide) / side - 0.5;
      const y = ((Math.floor(pixel / width) + 0.5 - top) * digitSide) / side - 0.5;
      ink = Math.min(1, (ink * bilinear(digit, x, y)) / (bilinear(mixture, x, y) + 1e-6));
    }
    image.values[pixel] = darkOnLight ? 1 - ink : ink;
  }
  return image;
}

function bilinear(image: DigitImage, x: number, y: number): number {
  let sum = 0;
  for (let row = Math.max(0, Math.floor(y)); row < Math.min(digitSide, y + 1); row++) {
    for (let column = Math.max(0, Math.floor(x)); column < Math.min(digitSide, x + 1); column++) {
      sum += image[row * digitSide + column] * (1 - Math.abs(x - column)) * (1 - Math.abs(y - row));
    }
  }
  return sum;
}
