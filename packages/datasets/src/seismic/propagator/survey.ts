/** What the propagator is given. Depth z grows downward, and the first node is at x = z = 0. */
import type { NdArray } from '@siglab/core';

export type Field = NdArray<Float32Array>;

/** Each is [rows, columns], shallowest row first, in m/s and kg/m³. Water has Vs = 0. */
export interface ElasticModel {
  readonly vp: Field;
  readonly vs: Field;
  readonly density: Field;
}

export interface Point {
  readonly xMetres: number;
  readonly zMetres: number;
}

export interface Shot {
  /** They fire together, each with its own wavelet. Every shot has as many. */
  readonly sources: readonly Point[];
  /** Every shot has as many. */
  readonly receivers: readonly Point[];
}

/** A force's wavelet is in N/m. An explosion's is the rate at which it adds volume, in m²/s. */
export const sourceKinds = ['explosion', 'force-x', 'force-z'] as const;
export type SourceKind = (typeof sourceKinds)[number];

/** Particle velocity in m/s, and pressure in Pa. */
export const components = ['vx', 'vz', 'pressure'] as const;
export type Component = (typeof components)[number];

export const orders = [2, 4, 6, 8] as const;
export type Order = (typeof orders)[number];

export interface ElasticSurvey {
  readonly rows: number;
  readonly columns: number;
  readonly spacingMetres: number;
  readonly stepSeconds: number;
  /** Wavelets and records have a sample for each step, the first at time 0. */
  readonly steps: number;
  readonly sourceKind: SourceKind;
  readonly shots: readonly Shot[];
  readonly components: readonly Component[];
  /** The wavelet's peak frequency and the highest speed expected, for which the boundaries are tuned. */
  readonly frequencyHz: number;
  readonly highestVp: number;
  /** Of the derivatives in space; 4 by default. */
  readonly order?: Order;
  /** The width of the absorbing layer, which lies outside the model; 20 by default. */
  readonly boundaryCells?: number;
  /**
   * Keeps the absorbing layer stable where it cuts a soft layer, at the price of more reflection. By
   * default, it is on where there is a free surface and the model has such a layer.
   */
  readonly dampedBoundaries?: boolean;
  /** Makes z = 0 free of traction. By default the top absorbs. */
  readonly freeSurface?: boolean;
}
