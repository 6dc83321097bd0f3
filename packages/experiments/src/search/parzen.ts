import type { Random } from '@siglab/core';
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import type { Axis, Position } from './axis.ts';

interface Kernel {
  centre: Position;
  /** Its part of the whole probability. */
  share: number;
  /** Its share over its volume inside the unit cube. */
  height: number;
}

/** The uniform part of a density weighs as much as this many average kernels. */
const priorWeight = 0.5;

/**
 * A kernel on each centre, over a uniform floor. Along an ordered axis a kernel is a truncated
 * normal, and its width is the standard deviation. Among choices it keeps the centre's, and its
 * width is the chance of drawing afresh.
 */
export class ParzenDensity {
  private readonly floor: number;
  private readonly kernels: Kernel[];

  constructor(
    private readonly axes: Axis[],
    centres: Position[],
    private readonly widths: number[],
    weightOf: (rank: number) => number,
  ) {
    this.floor = priorWeight / (priorWeight + centres.length);
    const totalWeight = centres.reduce((total, _, rank) => total + weightOf(rank), 0);
    this.kernels = centres.map((centre, rank) => {
      const share = ((1 - this.floor) * weightOf(rank)) / totalWeight;
      return { centre, share, height: share / this.volumeAround(centre) };
    });
  }

  at(position: Position): number {
    const { axes, widths } = this;
    let density = this.floor;
    for (const { centre, height } of this.kernels) {
      let [scale, squares] = [height, 0];
      for (let at = 0; at < axes.length; at++) {
        const distance = position[at] - centre[at];
        if (axes[at].isOrdered) squares += (distance / widths[at]) ** 2;
        else scale *= widths[at] + (distance === 0 ? (1 - widths[at]) * axes[at].size : 0);
      }
      density += scale * Math.exp(-squares / 2);
    }
    return density;
  }

  draw(random: Random): Position {
    let lot = random.uniform();
    const kernel = this.kernels.find(({ share }) => (lot -= share) < 0);
    return this.axes.map(({ isOrdered, snap }, at) => {
      const width = this.widths[at];
      if (!kernel || (!isOrdered && random.uniform() < width)) return snap(random.uniform());
      return isOrdered
        ? snap(truncatedNormal(kernel.centre[at], width, random))
        : kernel.centre[at];
    });
  }

  private volumeAround(centre: Position): number {
    return this.widths.reduce((volume, width, at) => {
      if (!this.axes[at].isOrdered) return volume;
      const inside = normalCdf(1, centre[at], width) - normalCdf(0, centre[at], width);
      return volume * Math.sqrt(2 * Math.PI) * width * inside;
    }, 1);
  }
}

function truncatedNormal(mean: number, std: number, random: Random): number {
  for (;;) {
    const value = mean + std * random.normal();
    if (value > 0 && value < 1) return value;
  }
}
