import { Random } from '@siglab/core';
import { clamp, rangeOf } from '../fields.ts';
import { defaults } from '../propagator/grid.ts';
import {
  elasticPropagator,
  type PropagatorOptions,
  type Residual,
  stableStepSeconds,
} from '../propagator/index.ts';
import type { ElasticModel, Field } from '../propagator/survey.ts';
import { lowPassed, resampled, whiteNoise } from '../traces.ts';
import { coarseGrid } from './coarse-grid.ts';
import { Misfit } from './misfit.ts';
import { inBand, type Observations } from './observations.ts';
import { sourceFilter } from './source.ts';

export interface BandPlan {
  readonly cutoffHz: number;
  /** Its grid keeps one node in this many, along each axis. */
  readonly coarsening: number;
  readonly highestVp: number;
  readonly balance: boolean;
}

/** The most that a band's grid may be thinned. A sea floor would not survive it. */
export function coarseningFor({ survey }: Observations, { vs }: ElasticModel, cutoffHz: number) {
  if (vs.values.includes(0)) return 1;
  // The filter's slope lets some of the wavelet's peak through, which must still travel.
  const cellsPerSecond = Math.max(8 * cutoffHz, 2 * survey.frequencyHz);
  const widestMetres = rangeOf(vs).lowest / cellsPerSecond / (survey.order === 2 ? 2 : 1);
  const most = Math.min(widestMetres / survey.spacingMetres, survey.rows / 40, survey.columns / 40);
  return 2 ** Math.floor(Math.log2(Math.max(most, 1)));
}

/** The records below one cutoff, and the means to model them at the least cost. */
export class Band {
  private readonly peakHz;
  private readonly grid;
  private readonly observed;
  private readonly propagator;
  private readonly misfit;
  private wavelets;

  constructor(
    private readonly observations: Observations,
    { cutoffHz, coarsening, highestVp, balance }: BandPlan,
    options: PropagatorOptions,
  ) {
    const { survey } = observations;
    this.peakHz = Math.min(cutoffHz, survey.frequencyHz);
    this.grid = coarseGrid([survey.rows, survey.columns], coarsening);
    const { rows, columns } = this.grid;
    const spacingMetres = coarsening * survey.spacingMetres;
    const boundary = survey.boundaryCells ?? defaults.boundaryCells;
    const boundaryCells = Math.max(Math.ceil(boundary / coarsening), Math.min(boundary, 10));
    const onGrid = { ...survey, rows, columns, spacingMetres, boundaryCells };

    // The step depends on the grid alone, so that all its bands share one compiled program.
    const shortestPeriod = coarsening / (2.5 * survey.frequencyHz);
    const stable = 0.98 * stableStepSeconds(highestVp, spacingMetres, survey.order);
    const stepSeconds = Math.min(stable, shortestPeriod / 16);
    const imagingStride = clamp(Math.floor(shortestPeriod / 3.3 / stepSeconds), 1, 64);

    this.observed = inBand({ ...observations, survey: onGrid }, cutoffHz, stepSeconds);
    this.wavelets = this.observed.wavelets;
    this.misfit = new Misfit(this.observed, balance);
    this.propagator = elasticPropagator(
      { ...this.observed.survey, highestVp, frequencyHz: this.peakHz },
      { ...options, imagingStride, fixedDensity: true },
    );
  }

  /** On the model's own grid. */
  wavelengthCells(speed: number): number {
    return speed / this.peakHz / this.observations.survey.spacingMetres;
  }

  /** Fits the band's wavelets to its records. Gives them unfiltered, at the observations' step. */
  fitSource(model: ElasticModel): Field {
    const { survey, wavelets } = this.observations;
    const modelled = this.propagator.record(this.onGrid(model), this.observed.wavelets);
    const filter = sourceFilter(this.observed, modelled);
    this.wavelets = filter(this.observed.wavelets);
    const unfiltered = filter(resampled(wavelets, survey.stepSeconds, this.observed.survey));
    return resampled(unfiltered, this.observed.survey.stepSeconds, survey);
  }

  /** The misfit, and its gradient for each velocity. */
  evaluate(model: ElasticModel) {
    let misfit = 0;
    const gradient = this.backPropagate(model, (records, shot) => {
      const { value, gradient } = this.misfit.of(records, shot);
      misfit += value;
      return gradient;
    });
    return { ...gradient, misfit };
  }

  /** The gradient for a residual of noise. Its mean square is the Gauss-Newton Hessian's diagonal. */
  probe(model: ElasticModel) {
    const cyclesPerSample = 2 * this.peakHz * this.observed.survey.stepSeconds;
    return this.backPropagate(model, ({ shape }, shot) => {
      const noise = whiteNoise(shape, Random.fromSeed(0).stream('probe', shot));
      return this.misfit.weigh(lowPassed(noise, cyclesPerSample, 2), shot).values;
    });
  }

  dispose(): void {
    this.propagator.dispose();
  }

  private backPropagate(model: ElasticModel, residualOf: Residual) {
    const { vp, vs } = this.propagator.gradient(this.onGrid(model), this.wavelets, residualOf);
    return { vp: this.grid.spread(vp), vs: this.grid.spread(vs) };
  }

  private onGrid({ vp, vs, density }: ElasticModel): ElasticModel {
    const { restrict } = this.grid;
    return { vp: restrict(vp), vs: restrict(vs), density: restrict(density) };
  }
}
