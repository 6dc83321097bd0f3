/** Reading a wavefield at points, and driving it there. Each is the other's transpose. */
import { type Buffer, buffer, type Expr, kernel, type Kernel } from '@siglab/compute';
import { loop, type Program, sum } from '@siglab/compute';
import { groupsOf } from '@siglab/core';
import { type FieldName, type Grid, shareOfCell } from './grid.ts';
import { type Patch, patchSide } from './interpolation.ts';
import type { Mean, Medium } from './medium.ts';
import type { Component } from './survey.ts';
import type { Observer, Wavefield } from './wavefield.ts';

/** A component is `sign` times the mean of its fields, and a source of it acts through `medium`. */
export const quantities = {
  vx: { fields: ['vx'], sign: 1, medium: 'buoyancyX' },
  vz: { fields: ['vz'], sign: 1, medium: 'buoyancyZ' },
  pressure: { fields: ['sxx', 'szz'], sign: -1, medium: 'bulk' },
} as const satisfies Record<Component, { fields: FieldName[]; sign: number; medium: Mean }>;

/** A row of a patch is read as one vector. */
const rowCells = 8;

/** Samples one component at some points of each shot. */
export class Listener {
  private readonly corners: Buffer;
  private readonly weights: Buffer;

  constructor(
    private readonly grid: Grid,
    private readonly component: Component,
    shots: number,
    points: number,
  ) {
    this.corners = buffer([shots, points], 'int32');
    this.weights = buffer([shots, points, 2, rowCells]);
  }

  get buffers(): Buffer[] {
    return [this.corners, this.weights];
  }

  /** `fields` are the component's own, or their P parts. */
  kernel(fields: Buffer[], store: (shot: Expr, point: Expr, value: Expr) => void): Kernel {
    const { pitch, size } = this.grid;
    return kernel(`sample ${this.component}`, this.corners.shape, (shot, point) => {
      const corner = this.corners.at(shot, point).clamp(size - (patchSide - 1) * pitch - rowCells);
      const value = sum([rowCells], (x) =>
        [...Array(patchSide).keys()]
          .map((z) =>
            fields
              .map((field) => field.at(shot, corner.add(z * pitch).add(x)))
              .reduce((a, b) => a.add(b))
              .mul(this.weights.at(shot, point, 0, z)),
          )
          .reduce((a, b) => a.add(b))
          .mul(this.weights.at(shot, point, 1, x)),
      );
      store(shot, point, value.mul(quantities[this.component].sign / fields.length));
    });
  }

  place(program: Program, shots: readonly (readonly Patch[])[]): void {
    const patches = shots.flat();
    const weights = new Float32Array(patches.length * 2 * rowCells);
    patches.forEach(({ z, x }, i) => {
      weights.set(z, 2 * i * rowCells);
      weights.set(x, (2 * i + 1) * rowCells);
    });
    program.write(this.weights, weights);
    program.write(
      this.corners,
      patches.map((it) => it.corner),
    );
  }
}

export interface Tap {
  readonly place: number;
  readonly point: number;
  readonly weight: number;
}

/** Deals a shot's taps into lanes that can work at once, since no two of them touch the same node. */
export function lanesOf(patches: readonly Patch[], { pitch }: Grid): Tap[][] {
  const taps = patches.flatMap(({ corner, z, x }, point) =>
    z.flatMap((down, row) =>
      x.map((across, i) => ({ place: corner + row * pitch + i, point, weight: down * across })),
    ),
  );
  const nodes = groupsOf(
    taps.filter((tap) => tap.weight !== 0),
    (tap) => tap.place,
  );
  const depth = nodes.reduce((most, { length }) => Math.max(most, length), patchSide);
  const lanes: Tap[][] = [[]];
  for (const node of nodes.toSorted((a, b) => b.length - a.length)) {
    if (lanes[lanes.length - 1].length + node.length > depth) lanes.push([]);
    lanes[lanes.length - 1].push(...node);
  }
  return lanes;
}

/** Adds signals to one component at some points of each shot. */
export class Driver {
  private readonly places: Buffer;
  private readonly points: Buffer;
  private readonly weights: Buffer;

  /** `shape` is [shots, lanes, taps in a lane]. */
  constructor(
    private readonly grid: Grid,
    readonly component: Component,
    private readonly shape: readonly number[],
  ) {
    [this.places, this.points] = [buffer(shape, 'int32'), buffer(shape, 'int32')];
    this.weights = buffer(shape);
  }

  get buffers(): Buffer[] {
    return [this.places, this.points, this.weights];
  }

  kernel(waves: Wavefield, signal: (shot: Expr, point: Expr) => Expr, observe?: Observer): Kernel {
    const { grid, component } = this;
    const names: FieldName[] = [...quantities[component].fields];
    if (component === 'pressure' && waves.names.includes('sP')) names.push('sP');
    const [shots, lanes, depth] = this.shape;
    return kernel(`drive ${component}`, [shots, lanes], (shot, lane) =>
      loop(depth, (tap) => {
        const node = this.places.at(shot, lane, tap);
        const place = node.clamp(grid.size);
        const push = this.weights
          .at(shot, lane, tap)
          .mul(signal(shot, this.points.at(shot, lane, tap)));
        for (const name of names) {
          // A free surface holds its own normal stress at zero.
          const isHeld = grid.freeSurface && (name === 'szz' || name === 'sP');
          const increment = isHeld
            ? push.mul(node.greaterEqual(grid.origin + grid.pitch).as('float32'))
            : push;
          const field = waves.field(name);
          field.set([shot, place], field.at(shot, place).add(increment));
          observe?.(name, shot, place, increment, true);
        }
      }),
    );
  }

  /** Spare taps add zero to a place in the margin. */
  place(program: Program, shots: readonly (readonly Tap[][])[], medium: Medium): void {
    const [count, lanes, depth] = this.shape;
    const [places, points] = [0, 1].map(() => new Int32Array(count * lanes * depth));
    const weights = new Float32Array(places.length);
    const { fields, sign, medium: name } = quantities[this.component];
    shots.forEach((shot, i) =>
      shot.forEach((lane, j) =>
        lane.forEach(({ place, point, weight }, k) => {
          const at = (i * lanes + j) * depth + k;
          [places[at], points[at]] = [place, point];
          weights[at] =
            (sign * weight * medium[name][place]) / shareOfCell(this.grid, fields[0], place);
        }),
      ),
    );
    program.write(this.places, places);
    program.write(this.points, points);
    program.write(this.weights, weights);
  }
}
