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

/** Takes wavelets or records, [steps] or [shots, …, steps], at the observations' step. */
export type SourceFilter = (traces: Field) => Field;

/** For each shot, the short filter that takes its modelled records nearest to the observed ones. */
export function sourceFilter(
  observed: Omit<Observations, 'wavelets'>,
  modelled: Field,
): SourceFilter {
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

  return (traces) => {
    const isShared = traces.shape.length === 1;
    const sources = survey.shots[0].sources.length;
    const result = zeros(isShared ? [filters.length, sources, ...traces.shape] : traces.shape);
    const given = tracesOf(traces);
    tracesOf(result).forEach((trace, index, { length: count }) => {
      const from = given[isShared ? 0 : index];
      filters[Math.floor((index * filters.length) / count)].forEach((weight, tap) => {
        const delay = lags[tap] * stride;
        const end = Math.min(trace.length, trace.length + delay);
        for (let step = Math.max(delay, 0); step < end; step++)
          trace[step] += weight * from[step - delay];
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
