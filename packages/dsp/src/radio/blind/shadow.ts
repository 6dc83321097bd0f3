import { constellations } from '../constellation.ts';
import { lagProduct } from '../model/baseband.ts';
import { amplitudeOf, bitsOf, indexAt, periodOf, type Source } from '../model/source.ts';

/** A pattern must come up about this often for its mean to say anything. */
const timesEach = 6;
/** The share of its power that makes a source a shadow, if the other one explains it. */
const explainedShare = 0.45;

/**
 * Whether the weaker of two sources is only the stronger one's shadow: a copy, an echo, or what
 * phase noise or an amplifier makes of it. Its symbols then follow from the stronger one's. So do
 * those of two halves into which one carrier has been split.
 */
export function isShadowed(sources: readonly Source[]): boolean {
  if (sources.length < 2) return false;
  const [strong, weak] = sources.toSorted((a, b) => amplitudeOf(b) - amplitudeOf(a));
  const nearest = indexAt(strong, weak.time.values[0] - periodOf(strong) / 2);
  const [own, other] = [turnedSymbols(weak), turnedSymbols(strong)];
  return [-2, -1, 0, 1].some((lag) => {
    const ratios = new Float64Array(own.length);
    for (let at = 0, from = 2 * (nearest + lag); at < own.length; at += 2, from += 2) {
      if (from < 0 || from >= other.length) continue;
      const size = Math.hypot(other[from], other[from + 1]);
      ratios[at] = (own[at] * other[from] + own[at + 1] * other[from + 1]) / size;
      ratios[at + 1] = (own[at + 1] * other[from] - own[at] * other[from + 1]) / size;
    }
    const [persistence] = lagProduct(ratios, ratios, 1);
    const explained = Math.max(persistence, explainedByPatterns(ratios, strong, nearest + lag));
    return (
      explained > explainedShare * weak.symbols.length ||
      sharedNats(weak, strong, nearest + lag) > 0.2
    );
  });
}

function turnedSymbols({ symbols, modulation, phase }: Source): Float64Array {
  const { points } = constellations[modulation];
  const values = new Float64Array(2 * symbols.length);
  symbols.forEach((symbol, k) => {
    const [cos, sin] = [Math.cos(phase.values[k]), Math.sin(phase.values[k])];
    values[2 * k] = points[2 * symbol] * cos - points[2 * symbol + 1] * sin;
    values[2 * k + 1] = points[2 * symbol] * sin + points[2 * symbol + 1] * cos;
  });
  return values;
}

/** The power in some values, beyond chance, that the source's nearest few symbols predict. */
function explainedByPatterns(values: Float64Array, source: Source, offset: number): number {
  const bits = bitsOf([source]);
  const length = Math.max(Math.floor(Math.log2(values.length / 2 / timesEach) / bits), 1);
  const sums = new Map<number, number[]>();
  for (let k = 0, first = offset - ((length - 1) >> 1); 2 * k < values.length; k++, first++) {
    if (first < 0) continue;
    const pattern = source.symbols
      .subarray(first, first + length)
      .reduce((sum, it) => (sum << bits) | it, 0);
    const [re, im, count] = sums.get(pattern) ?? [0, 0, 0];
    sums.set(pattern, [re + values[2 * k], im + values[2 * k + 1], count + 1]);
  }
  return [...sums.values()].reduce(
    (total, [re, im, count]) => total + (re * re + im * im) / count - 1,
    0,
  );
}

/** The mutual information of two sources' symbols, or zero if there are too few to tell. */
function sharedNats(one: Source, other: Source, offset: number): number {
  const [own, others] = [one.symbols, other.symbols];
  const pairs = [...own].flatMap((it, k) =>
    k + offset in others ? 64 * it + others[k + offset] : [],
  );
  const cells = 2 ** bitsOf([one, other]);
  if (pairs.length < 3 * cells) return 0;
  return entropyOf(own) + entropyOf(others) - entropyOf(pairs) - cells / (2 * pairs.length);
}

/** In nats. */
export function entropyOf(symbols: Int32Array | number[]): number {
  const counts = new Map<number, number>();
  for (const symbol of symbols) counts.set(symbol, (counts.get(symbol) ?? 0) + 1);
  const shares = [...counts.values()].map((count) => count / symbols.length);
  return shares.reduce((sum, share) => sum - share * Math.log(share), 0);
}
