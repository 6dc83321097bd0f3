import { BadInputError } from '@siglab/core';
import { medianOf } from '@siglab/dsp';
import type { Picture } from '@siglab/formats';

/** How much ink each pixel of a picture holds, where one stroke is 1 and two strokes are 2. */
export interface Ink {
  width: number;
  height: number;
  values: Float32Array;
  /** A rescaled overlay is stronger where strokes cross. A flattened one has lost that. */
  overlay: 'rescaled' | 'flattened';
  darkOnLight: boolean;
}

/** Ink is whatever differs from the picture's border, in colour or in opacity. */
export function inkOf(picture: Picture, name: string): Ink {
  const { width, height } = picture;
  const border = borderPixels(width, height);
  const paper = [0, 1, 2, 3].map((channel) =>
    medianOf(border.map((pixel) => premultiplied(picture, pixel, channel))),
  );

  const values = new Float32Array(width * height);
  let [strongest, lightening] = [0, 0];
  for (let pixel = 0; pixel < values.length; pixel++) {
    for (let channel = 0; channel < 4; channel++) {
      const difference = premultiplied(picture, pixel, channel) - paper[channel];
      values[pixel] = Math.max(values[pixel], Math.abs(difference));
      // As if laid on mid-grey, so that ink on a transparent ground is light or dark too.
      lightening += channel < 3 ? difference : -1.5 * difference;
    }
    strongest = Math.max(strongest, values[pixel]);
  }

  const grain = 5 * medianOf(border.map((pixel) => values[pixel]));
  if (strongest <= 1.5 * grain) {
    throw new BadInputError(
      `${name} is blank, or unevenly lit: nothing stands out from its border. ` +
        'Give a picture of two overlaid digits on a plain ground.',
    );
  }
  const { level, overlay } = strokeLevel(values, strongest);
  const most = overlay === 'rescaled' ? 2 : 1;
  for (let pixel = 0; pixel < values.length; pixel++) {
    values[pixel] = values[pixel] > grain ? Math.min(most, values[pixel] / level) : 0;
  }
  return { width, height, values, overlay, darkOnLight: lightening < 0 };
}

function premultiplied({ rgba, peak }: Picture, pixel: number, channel: number): number {
  const opacity = rgba[4 * pixel + 3] / peak;
  return channel === 3 ? opacity : (opacity * rgba[4 * pixel + channel]) / peak;
}

/** Up to a thousand pixels of each edge. */
function borderPixels(width: number, height: number): number[] {
  const along = (extent: number) => {
    const length = Math.min(extent, 1000);
    return Array.from({ length }, (_, at) => Math.floor((at * extent) / length));
  };
  return [
    ...along(width).flatMap((x) => [x, (height - 1) * width + x]),
    ...along(height).flatMap((y) => [y * width, (y + 1) * width - 1]),
  ];
}

/** The inside of an MNIST stroke is a little short of white. */
const strokeInk = 0.99;

/**
 * Most of a stroke has one level of ink. If such a plateau lies well below the strongest ink, it is
 * one stroke and the stronger pixels are crossings. Levels are counted in percent of the strongest.
 */
function strokeLevel(values: Float32Array, strongest: number) {
  const counts = new Array<number>(101).fill(0);
  const totals = new Array<number>(101).fill(0);
  for (const value of values) {
    const percent = Math.round((100 * value) / strongest);
    counts[percent]++;
    totals[percent] += value;
  }
  const sum = (bins: number[], from: number, to: number) =>
    bins.slice(from, to + 1).reduce((total, bin) => total + bin);
  const plateau = (from: number, to: number) => {
    const bands = Array.from({ length: to - from + 1 }, (_, at) => {
      const [low, high] = [from + at - 1, from + at + 1];
      return { count: sum(counts, low, high), total: sum(totals, low, high) };
    });
    const { count, total } = bands.reduce((best, band) => (band.count > best.count ? band : best));
    const level = Math.min(strongest, total / count / strokeInk);
    return { count, level };
  };
  const [lower, upper] = [plateau(46, 78), plateau(79, 100)];
  return lower.count > upper.count / 2
    ? { level: lower.level, overlay: 'rescaled' as const }
    : { level: upper.level, overlay: 'flattened' as const };
}
