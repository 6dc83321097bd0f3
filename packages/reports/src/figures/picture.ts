import type { NdArray } from '@siglab/core';
import type { Annotations, Figure } from '@siglab/tracking';

/** An array, with what it takes to draw it. */
export interface Plotted extends Annotations {
  label: string;
  array: NdArray;
}

type WithArrays<Kind> = Kind extends { panels: unknown }
  ? Omit<Kind, 'panels'> & { panels: Plotted[] }
  : never;

/** A figure that holds its arrays, where a study's figure only names them. */
export type Picture = WithArrays<Figure>;

export type PictureOf<Kind extends Picture['kind']> = Extract<Picture, { kind: Kind }>;
