/** Where in a spectrum the carriers are. Frequencies are in cycles a sample. */

export interface Band {
  readonly centre: number;
  /** About the symbol rate, for carriers that lie together. */
  readonly width: number;
  /** The power densities in the band and of the noise. */
  readonly height: number;
  readonly floor: number;
}

export interface BandLimits {
  readonly widths: readonly [least: number, most: number];
  readonly centres: readonly [least: number, most: number];
}

/** Lines are at most this many bins wide, and a running median removes them. */
const lineBins = 4;

export function withoutLines(spectrum: Float64Array): Float64Array {
  const near = new Float64Array(2 * lineBins + 1);
  return spectrum.map((_, bin) => {
    for (let at = 0; at < near.length; at++)
      near[at] = spectrum[(bin + at - lineBins + spectrum.length) % spectrum.length];
    return near.sort()[lineBins];
  });
}

/**
 * The box that best matches a power spectrum, which is in the transform's order and wraps round.
 */
export function strongestBand(spectrum: Float64Array, { widths, centres }: BandLimits): Band {
  const bins = spectrum.length;
  const sums = new Float64Array(3 * bins + 1);
  for (let at = 0; at < 3 * bins; at++) sums[at + 1] = sums[at] + spectrum[at % bins];
  const meanAround = (centre: number, count: number) => {
    const first = bins + Math.round(centre - (count - 1) / 2);
    return (sums[first + count] - sums[first]) / count;
  };
  const eighths = Float64Array.from({ length: 32 }, (_, at) =>
    meanAround((at * bins) / 32, Math.ceil(bins / 16)),
  );
  const floor = eighths.sort()[4];

  const boxes: (Band & { match: number })[] = [];
  const widest = Math.min(Math.max(widths[1] * bins, lineBins), bins);
  for (
    let size = Math.min(Math.max(widths[0] * bins, lineBins), widest);
    size <= widest;
    size *= 1.03
  ) {
    const count = Math.round(size);
    let [centre, height] = [0, -1];
    for (let at = centres[0] * bins; at <= centres[1] * bins; at += Math.max(count >> 5, 1)) {
      const mean = meanAround(at, count);
      if (mean > height) [centre, height] = [at, mean];
    }
    boxes.push({
      centre: centre / bins,
      width: count / bins,
      height,
      floor,
      match: (height - floor) * Math.sqrt(count),
    });
  }
  return boxes.reduce((best, box) => (box.match > best.match ? box : best));
}

/** The point near a band's centre about which its edges are most nearly symmetric. */
export function centreOfSymmetry(
  spectrum: Float64Array,
  { centre, width, height, floor }: Band,
): number {
  const bins = spectrum.length;
  const levels = spectrum.map((power) => Math.log(power + floor + height / 100));
  const at = (bin: number) => levels[(bin + 2 * bins) % bins];
  let best = { twice: 0, cost: Infinity };
  const reach = Math.ceil(0.5 * width * bins);
  for (let step = -reach; step <= reach; step++) {
    const twice = Math.round(2 * centre * bins) + step;
    let cost = 0;
    for (let out = 1; out < Math.min(width * bins, bins / 2); out++) {
      cost += (at((twice >> 1) + out) - at(twice - (twice >> 1) - out)) ** 2;
    }
    if (cost < best.cost) best = { twice, cost };
  }
  return best.twice / 2 / bins;
}
