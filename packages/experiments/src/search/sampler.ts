import type { Random } from '@siglab/core';
import { type Axis, pointAt, type Position } from './axis.ts';
import { quasiRandom } from './quasi-random.ts';
import type { Point } from './space.ts';
import { promisingPositions } from './tpe.ts';

/** Proposes points, never the same one twice. Ask for no more than the space holds. */
export class Sampler {
  private readonly sequence: Generator<Position, never>;
  private readonly proposed: Position[] = [];
  private readonly seen = new Set<string>();

  constructor(
    private readonly axes: Axis[],
    private readonly random: Random,
  ) {
    this.sequence = quasiRandom(axes.length, random.stream('sequence'));
  }

  /** Points that cover the space evenly. */
  spread(count: number): Point[] {
    return Array.from({ length: count }, () => this.firstNew([]));
  }

  /** Points that TPE favours, given all earlier ones by their order of proposal, best first. */
  adapt(count: number, succeeded: number[], failed: number[]): Point[] {
    const { axes, proposed, random } = this;
    const positions = (indices: number[]) => indices.map((index) => proposed[index]);
    const known = { succeeded: positions(succeeded), failed: positions(failed) };
    const roundStart = proposed.length;
    return Array.from({ length: count }, () => {
      const history = { ...known, pending: proposed.slice(roundStart) };
      return this.firstNew(promisingPositions(axes, history, random));
    });
  }

  /** Falls back on the quasi-random sequence. */
  private firstNew(wishes: Position[]): Point {
    for (let tried = 0; ; tried++) {
      const position =
        wishes.at(tried) ??
        this.sequence.next().value.map((place, at) => this.axes[at].snap(place));
      const key = position.join();
      if (this.seen.has(key)) continue;
      this.seen.add(key);
      this.proposed.push(position);
      return pointAt(this.axes, position);
    }
  }
}
