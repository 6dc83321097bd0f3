import { BadInputError } from '@siglab/core';
import { medianOf } from '@siglab/dsp';
import { clamp, tracesOf } from '../fields.ts';
import type { Component, Field } from '../propagator/survey.ts';
import { distancesIn, type Observations } from './observations.ts';

/** The share of a record over which its weight falls to zero at the end. */
const taper = 0.03;

/** Least squares with a weight for each trace and each time, scaled so that silence scores 1. */
export class Misfit {
  /** Each shot's traces, a component after another, and their weights. */
  private readonly shots;
  private readonly timeWeights;

  constructor(observations: Observations, balance: boolean) {
    const { steps, shots, components } = observations.survey;
    this.timeWeights = Float32Array.from({ length: steps }, (_, step) =>
      balance ? (step / steps) * Math.min(1, (1 - step / steps) / taper) : 1,
    );
    const traces = tracesOf(observations.records);
    const each = traces.length / shots.length;
    const gathers = shots.map((_, shot) => {
      const observed = traces.slice(shot * each, (shot + 1) * each);
      const energies = observed.map((trace) => energyOf(trace, this.timeWeights));
      const trust = trustIn(observations.survey, shot);
      const gains = balance ? balancing(energies, components) : energies.map(() => 1);
      // A trace of zeros is a dead receiver, and no evidence of silence.
      const weights = gains.map((gain, at) => energies[at] && gain * trust[at % trust.length]);
      return { observed, energies, weights };
    });
    const total = gathers
      .flatMap(({ energies, weights }) => energies.map((energy, at) => energy * weights[at] ** 2))
      .reduce((sum, energy) => sum + energy);
    if (!(total > 0 && total < Infinity)) {
      throw new BadInputError(
        'The records hold nothing to fit. Give finite values, not all zero, from receivers more than two cells from their source.',
      );
    }
    this.shots = gathers.map(({ observed, weights }) => ({
      observed,
      weights: weights.map((weight) => weight / Math.sqrt(total)),
    }));
  }

  /** One shot's part of the misfit, and its gradient with respect to the modelled records. */
  of(modelled: Field, shot: number): { value: number; gradient: Float32Array } {
    const { timeWeights } = this;
    const { observed, weights } = this.shots[shot];
    const gradient = new Float32Array(modelled.values.length);
    let value = 0;
    tracesOf(modelled).forEach((trace, index) => {
      const [wanted, traceWeight, first] = [observed[index], weights[index], index * trace.length];
      let sum = 0;
      for (let step = 0; step < trace.length; step++) {
        const weight = traceWeight * timeWeights[step];
        const residual = weight * (trace[step] - wanted[step]);
        sum += residual * residual;
        gradient[first + step] = 2 * weight * residual;
      }
      value += sum;
    });
    return { value, gradient };
  }

  /** Multiplies a shot's traces by their weights, in place. */
  weigh(gather: Field, shot: number): Field {
    tracesOf(gather).forEach((trace, index) => {
      const weight = this.shots[shot].weights[index];
      for (let step = 0; step < trace.length; step++)
        trace[step] *= weight * this.timeWeights[step];
    });
    return gather;
  }
}

function energyOf(trace: Float32Array, weights: Float32Array): number {
  let sum = 0;
  for (let step = 0; step < trace.length; step++) sum += (trace[step] * weights[step]) ** 2;
  return sum;
}

/** Gives each receiver the same say. Its two velocities share a weight, which keeps their direction. */
function balancing(energies: number[], components: readonly Component[]): number[] {
  const receivers = energies.length / components.length;
  return components.flatMap((component) => {
    const alike = [...components.keys()].filter(
      (other) => (components[other] === 'pressure') === (component === 'pressure'),
    );
    const levels = Array.from({ length: receivers }, (_, receiver) =>
      alike.reduce((sum, other) => sum + energies[other * receivers + receiver], 0),
    );
    const floor = 0.01 * medianOf(levels.filter(Boolean));
    return levels.map((level) => 1 / Math.sqrt(level + floor));
  });
}

/** For each receiver. A grid cannot model the field within a few cells of a source. */
export function trustIn({ shots, spacingMetres }: Observations['survey'], shot: number): number[] {
  return distancesIn(shots[shot]).map((metres) => clamp(metres / (2 * spacingMetres) - 1, 0, 1));
}
