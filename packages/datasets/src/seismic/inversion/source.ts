/** Source estimation. Records are linear in the wavelet, so a filter that mends them mends it too. */
import { zeros } from '@siglab/core';
import { Matrix, solve } from 'ml-matrix';
import { dot, entriesOf, tracesOf } from '../fields.ts';
import type { Field } from '../propagator/survey.ts';
import { trustIn } from './misfit.ts';
import type { Observations } from './observations.ts';

/** The filter's taps, in sixths of the peak frequency's period. */
const lags = Array.from({ length: 14 }, (_, tap) => tap - 4);
const damping = 1e-4;

/** Gives each shot its own wavelets, from any at the step for which the filters were found. */
export type SourceFilter = (wavelets: Field) => Field;

/** For each shot, the short filter that takes its modelled records nearest to the observed ones. */
export function sourceFilter(observed: Observations, modelled: Field): SourceFilter {
  const { survey } = observed;
  const stride = Math.max(1, Math.round(1 / (6 * survey.frequencyHz * survey.stepSeconds)));
  const length = Math.max(Math.floor(survey.steps / stride) + lags[0], 0);
  const filters = entriesOf(observed.records).map((gather, shot) => {
    const trust = trustIn(survey, shot);
    const isLive = tracesOf(gather).map((trace) => trace.some(Boolean));
    const delayed = (of: Field, lag: number) => {
      const samples = new Float32Array(isLive.length * length);
      tracesOf(of).forEach((trace, index) => {
        const weight = isLive[index] ? trust[index % trust.length] : 0;
        for (let at = Math.max(lag, 0); at < length; at++) {
          samples[index * length + at] = weight * trace[(at - lag) * stride];
        }
      });
      return samples;
    };
    const columns = lags.map((lag) => delayed(entriesOf(modelled)[shot], lag));
    return leastSquares(columns, delayed(gather, 0));
  });

  return (wavelets) => {
    const sources = survey.shots[0].sources.length;
    const given = tracesOf(wavelets);
    const result = zeros([filters.length, sources, given[0].length]);
    tracesOf(result).forEach((wavelet, index) => {
      const [from, taps] = [given[index % given.length], filters[Math.floor(index / sources)]];
      wavelet.forEach((_, step) => {
        lags.forEach((lag, tap) => (wavelet[step] += taps[tap] * (from[step - lag * stride] ?? 0)));
      });
    });
    return result;
  };
}

function leastSquares(columns: Float32Array[], target: Float32Array): number[] {
  const normal = new Matrix(columns.map((row) => columns.map((column) => dot(row, column))));
  const scale = normal.max() || 1;
  const damped = normal.div(scale).add(Matrix.eye(columns.length).mul(damping));
  return solve(
    damped,
    Matrix.columnVector(columns.map((it) => dot(it, target) / scale)),
  ).to1DArray();
}
