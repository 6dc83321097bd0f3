import { meanOf } from '@siglab/dsp';
import { clamp, mapped, rangeOf } from '../fields.ts';
import type { ElasticModel, Field } from '../propagator/survey.ts';
import type { InversionSettings } from './settings.ts';

/** Vs/Vp where Poisson's ratio is zero, and where it is 0.49. */
const ratios = { highest: Math.SQRT1_2, lowest: 0.14 };

/**
 * What is inverted for: ln Vp of every cell, and then ln (Vs/Vp). In these terms plain bounds keep a
 * model physical. The bounds always admit the start, and they pin water to it.
 */
export class Unknowns {
  readonly first;
  readonly lower;
  readonly upper;
  readonly highestVp;
  private readonly cells;
  private readonly isRock;
  /** dVs/dVp along the straight line that fits the starting model's rock best. */
  private readonly trend;

  constructor(
    readonly start: ElasticModel,
    { lowestVp, highestVp }: Pick<InversionSettings, 'lowestVp' | 'highestVp'>,
  ) {
    const [vp, vs] = [start.vp.values, start.vs.values];
    const range = rangeOf(start.vp);
    this.cells = vp.length;
    this.isRock = (at: number) => vs[at % this.cells] > 0;
    this.highestVp = Math.max(highestVp ?? 1.3 * range.highest, range.highest);
    this.first = joined(
      vp.map(Math.log),
      vs.map((speed, at) => (speed > 0 ? Math.log(speed / vp[at]) : 0)),
    );
    const bound = (speed: number, ratio: number, wider: typeof Math.min) =>
      this.first.map((value, at) =>
        this.isRock(at) ? wider(value, Math.log(at < this.cells ? speed : ratio)) : value,
      );
    this.lower = bound(lowestVp ?? 0.6 * range.lowest, ratios.lowest, Math.min);
    this.upper = bound(this.highestVp, ratios.highest, Math.max);
    const rock = (values: Float32Array) => values.filter((_, at) => this.isRock(at));
    this.trend = slopeOf(rock(vs), rock(vp));
  }

  /** Views of the two halves of a vector, each as a field. */
  split(x: Float32Array): [vp: Field, ratio: Field] {
    const { shape } = this.start.vp;
    return [
      { shape, values: x.subarray(0, this.cells) },
      { shape, values: x.subarray(this.cells) },
    ];
  }

  modelAt(x: Float32Array): ElasticModel {
    const { start, cells, isRock } = this;
    const vp = mapped(start.vp, (water, at) => (isRock(at) ? Math.exp(x[at]) : water));
    const vs = mapped(vp, (speed, at) => (isRock(at) ? speed * Math.exp(x[cells + at]) : 0));
    return { vp, vs, density: start.density };
  }

  /** The chain rule, from a gradient with respect to the velocities. */
  gradientAt({ vp, vs }: ElasticModel, of: Pick<ElasticModel, 'vp' | 'vs'>): Float32Array {
    const byRatio = vs.values.map((speed, at) => speed * of.vs.values[at]);
    const byVp = vp.values.map((speed, at) => speed * of.vp.values[at] + byRatio[at]);
    return joined(byVp, byRatio);
  }

  /** d ln Vs / d ln Vp in each cell, for rock that follows the trend. */
  trendAt({ vp, vs }: ElasticModel): Float32Array {
    return vs.values.map((speed, at) =>
      speed > 0 ? clamp((this.trend * vp.values[at]) / speed, 1, 3) : 1,
    );
  }
}

export function joined(first: Float32Array, second: Float32Array): Float32Array {
  const both = new Float32Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

function slopeOf(y: Float32Array, x: Float32Array): number {
  const centre = meanOf(x);
  const covariance = meanOf(x.map((value, at) => (value - centre) * (y[at] - y[0])));
  return covariance / (meanOf(x.map((value) => (value - centre) ** 2)) || Infinity);
}
