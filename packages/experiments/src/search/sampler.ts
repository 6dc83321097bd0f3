import type { Random } from '@siglab/core';
import { type Axis, axesOf, pointAt, type Position } from './axis.ts';
import { quasiRandom } from './quasi-random.ts';
import type { Point, SearchSpace } from './space.ts';
import { propose } from './tpe.ts';

export class Sampler {
  readonly size: number;
  private readonly axes: Axis[];
  private readonly sequence;
  private readonly taken: Position[] = [];
  private readonly seen = new Set<string>();
  constructor(
    space: SearchSpace,
    private readonly random: Random,
  ) {
    this.axes = axesOf(space);
    this.size = this.axes.reduce((product, { size }) => product * size, 1);
    this.sequence = quasiRandom(this.axes.length, random.stream('sequence'));
  }
  spread(count: number): Point[] {
    return Array.from({ length: count }, () => this.take([]));
  }
  adapt(count: number, ranked: { index: number; loss: number }[]): Point[] {
    const known = ranked.map(({ index }) => this.taken[index]);
    return Array.from({ length: count }, () =>
      this.take(propose(this.axes, known, this.taken.slice(ranked.length), this.random)),
    );
  }
  private take(wishes: Position[]): Point {
    for (let at = 0; ; at++) {
      const position = (wishes[at] ?? this.sequence.next().value).map((p, axis) =>
        this.axes[axis].snap(p),
      );
      if (this.seen.has(position.join())) continue;
      this.seen.add(position.join());
      this.taken.push(position);
      return pointAt(this.axes, position);
    }
  }
}
