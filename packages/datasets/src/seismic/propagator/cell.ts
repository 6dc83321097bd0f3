/** The recurrent cell: half a time step of the stresses, and half a step of the velocities. */
import type { Expr } from '@siglab/compute';
import type { Axis, FieldName } from './grid.ts';
import type { Coefficient } from './medium.ts';

/** One point of the grid. */
export interface Cell {
  dx(field: FieldName): Expr;
  dz(field: FieldName): Expr;
  /** Each includes the time step and the spacing. */
  medium(coefficient: Coefficient): Expr;
  /** Adds to a field. The P wave's fields are skipped where nobody asked for them. */
  update(field: FieldName, increment: () => Expr): void;
}

export interface HalfStep {
  readonly name: string;
  readonly fields: readonly FieldName[];
  equations(cell: Cell): void;
}

/** Hooke's law (eq. 5), with `bulk` = λ + μ, and the P wave's stress (eq. 6). */
export const stresses: HalfStep = {
  name: 'stresses',
  fields: ['sxx', 'szz', 'sxz', 'sP'],
  equations({ dx, dz, medium, update }) {
    const [exx, ezz] = [dx('vx'), dz('vz')];
    const dilation = exx.add(ezz);
    const [mean, deviation] = [medium('bulk').mul(dilation), medium('shear').mul(exx.sub(ezz))];
    update('sxx', () => mean.add(deviation));
    update('szz', () => mean.sub(deviation));
    update('sxz', () => medium('shearXz').mul(dz('vx').add(dx('vz'))));
    update('sP', () => medium('longitudinal').mul(dilation));
  },
};

/**
 * Newton's law (eq. 5), and the P wave's velocity (eq. 6). The paper's own equations for the S wave
 * are 0/0 in water, so that is taken as v − vP.
 */
export const velocities: HalfStep = {
  name: 'velocities',
  fields: ['vx', 'vz', 'vxP', 'vzP'],
  equations({ dx, dz, medium, update }) {
    update('vx', () => medium('buoyancyX').mul(dx('sxx').add(dz('sxz'))));
    update('vz', () => medium('buoyancyZ').mul(dx('sxz').add(dz('szz'))));
    update('vxP', () => medium('buoyancyX').mul(dx('sP')));
    update('vzP', () => medium('buoyancyZ').mul(dz('sP')));
  },
};

/** The axes along which the equations differentiate each field. */
export const differentiated: Record<FieldName, readonly Axis[]> = {
  vx: ['z', 'x'],
  vz: ['z', 'x'],
  sxx: ['x'],
  szz: ['z'],
  sxz: ['z', 'x'],
  vxP: [],
  vzP: [],
  sP: ['z', 'x'],
};
