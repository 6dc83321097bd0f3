import { type DigitImage, digitPixels, dot } from '@siglab/datasets';

export interface Match {
  exemplars: DigitImage[];
  /** L_cos between their sum and the mixture. Infinite if no pair is allowed. */
  unlikeness: number;
}

/**
 * Finds, exactly, the exemplars a and b of the two digits whose sum is closest to a mixture x.
 * Eq. 11 compares exemplars with the true sources, which no user has; this stands in for it. As
 * there, L_cos(a, b) must reach `delta`.
 *
 * With ā the mean of a, ‖x − a − b‖² − ‖x‖² is a cost of a, a cost of b and a cross term:
 * (‖a‖² − 2x·a) + (‖b‖² − 2x·b + 2ā·b) + 2(a − ā)·b. The last is small and known beforehand, so
 * few pairs with high costs need to be looked at.
 */
export function closestPairSearch([as, bs]: DigitImage[][], delta = 0) {
  const [dotsWithAs, dotsWithBs] = [dotsWith(as), dotsWith(bs)];
  const [aEnergies, bEnergies] = [as.map(energy), bs.map(energy)];
  const meanDots = dotsWithBs(meanOf(as));
  const crossTerms = as.map((a, i) =>
    dotsWithBs(a).map((overlap, j) =>
      cosineLoss(overlap, aEnergies[i], bEnergies[j]) >= delta
        ? 2 * (overlap - meanDots[j])
        : Infinity,
    ),
  );
  const leastCrossTerms = crossTerms.map((terms) => Math.min(...terms));

  return (mixture: DigitImage): Match => {
    const [aDots, bDots] = [dotsWithAs(mixture), dotsWithBs(mixture)];
    const bCosts = bDots.map((overlap, j) => bEnergies[j] - 2 * overlap + 2 * meanDots[j]);
    const cheapestFirst = [...bs.keys()].sort((j, k) => bCosts[j] - bCosts[k]);
    let [least, bestA, bestB] = [Infinity, 0, 0];
    for (let i = 0; i < as.length; i++) {
      const aCost = aEnergies[i] - 2 * aDots[i];
      for (const j of cheapestFirst) {
        if (aCost + bCosts[j] + leastCrossTerms[i] >= least) break;
        const cost = aCost + bCosts[j] + crossTerms[i][j];
        if (cost < least) [least, bestA, bestB] = [cost, i, j];
      }
    }
    const overlap = aDots[bestA] + bDots[bestB];
    return {
      exemplars: [as[bestA], bs[bestB]],
      unlikeness:
        least < Infinity ? cosineLoss(overlap, least + 2 * overlap, energy(mixture)) : Infinity,
    };
  };
}

/** Eq. 10, for images, whose dot product is never negative. */
function cosineLoss(overlap: number, energy: number, otherEnergy: number): number {
  return Math.max(0, 1 - overlap / Math.sqrt(energy * otherEnergy));
}

function energy(image: DigitImage): number {
  return dot(image, image);
}

function meanOf(images: DigitImage[]): DigitImage {
  return images[0].map(
    (_, at) => images.reduce((sum, image) => sum + image[at], 0) / images.length,
  );
}

/** Dot products with many images at once. Stored pixel by pixel, they let blanks be skipped. */
function dotsWith(images: DigitImage[]): (image: DigitImage) => Float64Array {
  const byPixel = Array.from(
    { length: digitPixels },
    (_, pixel) => new Float32Array(images.map((image) => image[pixel])),
  );
  return (image) => {
    const dots = new Float64Array(images.length);
    for (let pixel = 0; pixel < digitPixels; pixel++) {
      const ink = image[pixel];
      if (ink === 0) continue;
      const others = byPixel[pixel];
      for (let at = 0; at < dots.length; at++) dots[at] += ink * others[at];
    }
    return dots;
  };
}
