/** A batch of wavefields in memory, and the kernels that take them through half a time step. */
import { type Buffer, buffer, type Expr, type Kernel, kernel, when } from '@siglab/compute';
import { cellOf, type GridPoint, profileLength, stripsAcross } from './absorption.ts';
import { differentiated, type HalfStep } from './cell.ts';
import {
  type Axis,
  block,
  differenceWeights,
  type FieldName,
  type Grid,
  staggers,
} from './grid.ts';
import type { Coefficient } from './medium.ts';

/** What all shots share. */
export interface Surroundings {
  readonly grid: Grid;
  readonly medium: Record<Coefficient, Buffer>;
  readonly profiles: Record<Axis, Buffer>;
}

export function surroundingsOf(grid: Grid): Surroundings {
  const coefficient = () => buffer([grid.size]);
  const profile = (axis: Axis) => buffer([2, 3, profileLength(grid, axis)]);
  return {
    grid,
    medium: {
      bulk: coefficient(),
      shear: coefficient(),
      shearXz: coefficient(),
      buoyancyX: coefficient(),
      buoyancyZ: coefficient(),
      longitudinal: coefficient(),
    },
    profiles: { z: profile('z'), x: profile('x') },
  };
}

/** A core reads far ahead of its own shot, and would keep taking memory from the next shot's core. */
const cellsBetweenShots = 8208;

export const forEachShot = (shots: number, size: number): Buffer =>
  buffer([shots, size + (shots > 1 ? cellsBetweenShots : 0)]).window([0, 0], [shots, size]);

/** Told of each increment of a field: first the one from the equations, and then any source's. */
export type Observer = (
  field: FieldName,
  shot: Expr,
  place: Expr,
  increment: Expr,
  isSource: boolean,
) => void;

export class Wavefield {
  /** Each is [shots, places]: the fields by name, and the layers' memories as "field axis". */
  private readonly arrays = new Map<string, Buffer>();

  /**
   * The adjoint obeys the same equations, once it is multiplied by the medium's coefficients. Only
   * the absorbing layers differ: their memory acts before each derivative, and not after it.
   */
  constructor(
    private readonly surroundings: Surroundings,
    readonly shots: number,
    readonly names: readonly FieldName[],
    private readonly isAdjoint = false,
  ) {
    const { grid } = surroundings;
    for (const name of names) {
      this.arrays.set(name, forEachShot(shots, grid.size));
      for (const axis of differentiated[name]) {
        this.arrays.set(`${name} ${axis}`, forEachShot(shots, stripsAcross(grid, axis).size));
      }
    }
  }

  /** All that one step hands to the next. */
  get state(): Buffer[] {
    return [...this.arrays.values()];
  }

  field(name: FieldName | `${FieldName} ${Axis}`): Buffer {
    const found = this.arrays.get(name);
    if (!found) throw new Error(`This wavefield has no ${name}.`);
    return found;
  }

  /** `drives` add the sources that act on this half's fields. */
  advance(half: HalfStep, drives: readonly Kernel[], observe?: Observer): Kernel[] {
    const { grid } = this.surroundings;
    const blocks = [grid.rows / block.rows, grid.pitch / block.columns];
    const shape = [this.shots, ...blocks, block.rows, block.columns];
    const update = kernel(half.name, shape, (shot, down, across, z, x) => {
      const point = { block: { z: down, x: across }, within: { z, x } };
      const [inZ, inX] = (['z', 'x'] as const).map((it) => stripsAcross(grid, it).contain(point));
      const zone = (condition: Expr, layers: Axis[]) =>
        when(condition, () => this.solve(half, shot, point, layers, observe));
      zone(inZ.not().and(inX.not()), []);
      zone(inZ.not().and(inX), ['x']);
      zone(inZ.and(inX.not()), ['z']);
      zone(inZ.and(inX), ['z', 'x']);
    });
    // The adjoint's memories are updated from its fields, so they must already hold the sources.
    const kernels = this.isAdjoint ? [...drives, update] : [update, ...drives];
    return grid.freeSurface ? [...kernels, this.mirror(half)] : kernels;
  }

  /** The equations at one point, which lies within reach of the layers across the given axes. */
  private solve(
    half: HalfStep,
    shot: Expr,
    point: GridPoint,
    layers: Axis[],
    observe?: Observer,
  ): void {
    const { grid, medium, profiles } = this.surroundings;
    const cell = cellOf(point);
    const place = cell.z.mul(grid.pitch).add(cell.x).add(grid.origin);
    const inStrip = (axis: Axis) => stripsAcross(grid, axis).placeOf(point);

    const difference = (name: FieldName, axis: Axis, of: Buffer, at: Expr) => {
      const [step, back] = [axis === 'x' ? 1 : grid.pitch, staggers[name][axis]];
      const value = (cells: number) => of.at(shot, at.add((cells - back) * step));
      const weights = differenceWeights[grid.order];
      return weights
        .map((weight, k) =>
          value(k + 1)
            .sub(value(-k))
            .mul(weight / weights[0]),
        )
        .reduce((all, term) => all.add(term));
    };
    const remember = (name: FieldName, axis: Axis, stagger: number, value: Expr) => {
      const [memory, at] = [this.field(`${name} ${axis}`), inStrip(axis)];
      const [decay, gain] = [0, 1].map((it) => profiles[axis].at(stagger, it, cell[axis]));
      const next = decay.mul(memory.at(shot, at)).add(gain.mul(value));
      memory.set([shot, at], next);
      return next;
    };
    const derivative = (axis: Axis) => (name: FieldName) => {
      const plain = difference(name, axis, this.field(name), place);
      if (!layers.includes(axis)) return plain;
      return plain.add(
        this.isAdjoint
          ? difference(name, axis, this.field(`${name} ${axis}`), inStrip(axis))
          : remember(name, axis, 1 - staggers[name][axis], plain),
      );
    };

    half.equations({
      dx: derivative('x'),
      dz: derivative('z'),
      medium: (name) => medium[name].at(place),
      update: (name, describe) => {
        if (!this.names.includes(name)) return;
        const increment = describe();
        const sum = this.field(name).at(shot, place).add(increment);
        // Layers lie flat, so their guided waves meet the sides. The top is left for grazing waves.
        const fades = grid.isDamped && layers.includes('x');
        const next = fades ? sum.mul(profiles.x.at(staggers[name].x, 2, cell.x)) : sum;
        this.field(name).set([shot, place], next);
        observe?.(name, shot, place, increment, false);
        for (const axis of this.isAdjoint ? differentiated[name] : []) {
          if (layers.includes(axis)) remember(name, axis, staggers[name][axis], next);
        }
      },
    });
  }

  /**
   * Fills the margin above a free surface: velocities are even about it, and stresses odd about
   * their value there. That keeps the scheme reciprocal.
   */
  private mirror(half: HalfStep): Kernel {
    const { origin, pitch, reach } = this.surroundings.grid;
    return kernel(`mirror ${half.name}`, [this.shots, pitch], (shot, column) => {
      for (const name of half.fields) {
        if (!this.names.includes(name) || !differentiated[name].includes('z')) continue;
        const field = this.field(name);
        const place = (row: number) => column.add(origin + row * pitch);
        const { z } = staggers[name];
        for (let above = 1; above < reach + z; above++) {
          const below = field.at(shot, place(above - z));
          const odd = name === 'sP' ? field.at(shot, place(0)).mul(2).sub(below) : below.neg();
          field.set([shot, place(-above)], half.name === 'velocities' ? below : odd);
        }
      }
    });
  }
}
