/** Full-waveform inversion for Vp and Vs. The density stays as it is given. */
import { meanOf } from '@siglab/dsp';
import { checkModel, type PropagatorOptions } from '../propagator/index.ts';
import type { ElasticModel, Field } from '../propagator/survey.ts';
import { Band, coarseningFor } from './band.ts';
import { Layering, slopesOf } from './layering.ts';
import { checkRecords, cutoffsHz, type Observations } from './observations.ts';
import { adam, lbfgs } from './optimisers.ts';
import { penalty } from './penalty.ts';
import { preconditioner } from './preconditioner.ts';
import type { InversionSettings } from './settings.ts';
import { Unknowns } from './unknowns.ts';

/** Keeps the logarithm finite where a model fits exactly. */
const roundingMisfit = 1e-12;

/** All that an inversion needs to go on, to the same bits as if it had never stopped. */
export interface InversionState {
  readonly band: number;
  /** How many have been taken in this band. */
  readonly steps: number;
  /** The unknowns at the band's start, which fix its preconditioner, layers and wavelets. */
  readonly anchor: Float32Array;
  readonly x: Float32Array;
  readonly memory: readonly Float32Array[];
}

export interface Iteration {
  /** Each band has its own range of these, so one that ends early leaves a gap. */
  readonly number: number;
  readonly total: number;
  readonly cutoffHz: number;
  /** The share of the band's weighted energy that the model leaves unexplained. */
  readonly misfit: number;
  readonly model: ElasticModel;
  readonly wavelets: Field;
  readonly state: InversionState;
}

/**
 * Yields the model at the start of each band, and after each step. From a `state`, the first to be
 * yielded is that one's. The objective is ln misfit + penalty, so the regularisation keeps in
 * proportion to what is left unexplained, be that noise or error.
 */
export function* invertWaveforms(
  observations: Observations,
  start: ElasticModel,
  settings: InversionSettings,
  { state: saved, ...options }: PropagatorOptions & { state?: InversionState } = {},
): Generator<Iteration> {
  const unknowns = new Unknowns(start, settings);
  const { highestVp, first } = unknowns;
  checkModel(start, { ...observations.survey, highestVp, stepSeconds: 0 });
  checkRecords(observations);
  const cutoffs = cutoffsHz(observations, settings, highestVp);
  const optimiser = { adam, lbfgs }[settings.optimiser];
  const { iterations, balance } = settings;

  let state: InversionState = saved ?? { band: 0, steps: 0, anchor: first, x: first, memory: [] };
  while (state.band < cutoffs.length) {
    const cutoffHz = cutoffs[state.band];
    const isLast = state.band === cutoffs.length - 1;
    const coarsening = isLast ? 1 : coarseningFor(observations, start, cutoffHz);
    const band = new Band(observations, { cutoffHz, coarsening, highestVp, balance }, options);
    try {
      const wavelets = settings.estimateSource
        ? band.fitSource(unknowns.modelAt(state.anchor))
        : observations.wavelets;
      const problem = problemOf(band, unknowns, state.anchor, settings);
      let point = problem.evaluate(state.x);
      for (;;) {
        const { misfit, model } = point;
        const number = state.band * (iterations + 1) + state.steps;
        const total = cutoffs.length * (iterations + 1) - 1;
        yield { number, total, cutoffHz, misfit, model, wavelets, state };
        const { steps, memory }: InversionState = state;
        if (steps === iterations) break;
        const next = optimiser(problem, point, memory, steps);
        if (!next) break;
        point = next.point;
        state = { ...state, steps: steps + 1, x: point.x, memory: next.memory };
      }
    } finally {
      band.dispose();
    }
    state = { band: state.band + 1, steps: 0, anchor: state.x, x: state.x, memory: [] };
  }
}

function problemOf(
  band: Band,
  unknowns: Unknowns,
  anchor: Float32Array,
  settings: InversionSettings,
) {
  const model = unknowns.modelAt(anchor);
  const layering = new Layering(slopesOf(unknowns.split(anchor)[0]));
  const wavelengthCells = band.wavelengthCells(meanOf(unknowns.start.vp.values));
  const probe = settings.precondition ? unknowns.gradientAt(model, band.probe(model)) : undefined;
  return {
    lower: unknowns.lower,
    upper: unknowns.upper,
    stepSize: settings.stepSize,
    precondition: preconditioner({ unknowns, model, layering, wavelengthCells, probe }, settings),
    evaluate(x: Float32Array) {
      const model = unknowns.modelAt(x);
      const { misfit, ...byVelocity } = band.evaluate(model);
      const extra = penalty(x, unknowns, layering, settings);
      const unexplained = misfit + roundingMisfit;
      const gradient = unknowns
        .gradientAt(model, byVelocity)
        .map((slope, at) => slope / unexplained + extra.gradient[at]);
      return { x, model, misfit, value: Math.log(unexplained) + extra.value, gradient };
    },
  };
}
