import { Random, sha256 } from '@siglab/core';
import { isAbsent } from '../../data-set.ts';
import type { ElasticModel } from '../propagator/survey.ts';
import { faultedModel } from './faulted.ts';
import { marmousi, readMarmousi, type Window } from './marmousi.ts';

/** `auto` is Marmousi-II where any of it is present, and otherwise a generated model. */
export const earthSources = ['auto', 'marmousi2', 'generated'] as const;

export interface EarthData {
  name: string;
  digest: string;
  note?: string;
  truth: ElasticModel;
}

/** A window of Marmousi-II, or a generated model of its size that the window's place fixes. */
export function loadEarth(source: (typeof earthSources)[number], window: Window): EarthData {
  const { firstRow, firstColumn, rows, columns } = window;
  if (source === 'marmousi2' || (source === 'auto' && !isAbsent(marmousi))) {
    const span = (first: number, count: number) => `${first} to ${first + count - 1}`;
    const place = `columns ${span(firstColumn, columns)}, rows ${span(firstRow, rows)}`;
    return described(`Marmousi-II, ${place}`, readMarmousi(window));
  }
  const random = Random.fromSeed(0).stream('faulted model', firstRow, firstColumn);
  const generated = described('a generated faulted model', faultedModel(rows, columns, random));
  const note = 'This model is not Marmousi-II. Run `siglab data fetch marmousi2` to get it.';
  return source === 'auto' ? { ...generated, note } : generated;
}

function described(name: string, truth: ElasticModel): EarthData {
  return { name, digest: sha256(truth.vp.values, truth.vs.values, truth.density.values), truth };
}
