import { createHash } from 'node:crypto';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';

/** A stream of random numbers, fixed by a seed and a path of names. */
export class Random {
  private readonly generator;
  private spareNormal = NaN;

  private constructor(private readonly path: readonly (string | number)[]) {
    const hash = createHash('sha256').update(JSON.stringify(path)).digest();
    this.generator = xoroshiro128plusFromState([0, 4, 8, 12].map((at) => hash.readInt32LE(at)));
  }

  static fromSeed(seed: number): Random {
    return new Random([seed]);
  }

  /** An independent stream. It does not depend on how much has been drawn from this one. */
  stream(...names: (string | number)[]): Random {
    return new Random([...this.path, ...names]);
  }

  /** Uniform between `low` and `high`, reaching neither. */
  uniform(low = 0, high = 1): number {
    return low + (high - low) * (this.generator.next() + 2 ** 31 + 0.5) * 2 ** -32;
  }

  /** A whole number from 0 to `count` − 1. */
  integer(count: number): number {
    return uniformInt(this.generator, 0, count - 1);
  }

  /** Standard normal, by Marsaglia's polar method. */
  normal(): number {
    const spare = this.spareNormal;
    this.spareNormal = NaN;
    if (!Number.isNaN(spare)) return spare;
    for (;;) {
      const x = this.uniform(-1, 1);
      const y = this.uniform(-1, 1);
      const radiusSquared = x * x + y * y;
      if (radiusSquared >= 1) continue;
      const scale = Math.sqrt((-2 * Math.log(radiusSquared)) / radiusSquared);
      this.spareNormal = y * scale;
      return x * scale;
    }
  }

  /** A copy of the items in random order. */
  shuffled<Item>(items: readonly Item[]): Item[] {
    const result = [...items];
    for (let last = result.length - 1; last > 0; last--) {
      const other = this.integer(last + 1);
      [result[last], result[other]] = [result[other], result[last]];
    }
    return result;
  }
}
