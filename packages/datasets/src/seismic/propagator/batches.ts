/** Compiles a survey's kernels, and loads its shots into them, a batch at a time. */
import { availableParallelism } from 'node:os';
import { Buffer, buildCached, type Device, type Passes, type Program } from '@siglab/compute';
import { BadInputError, digestOf } from '@siglab/core';
import { peakOf } from '@siglab/dsp';
import { absorptionProfile, hasSoftSide } from './absorption.ts';
import { checkModel, checkWavelets } from './checks.ts';
import type { Forward } from './forward.ts';
import type { Geometry } from './geometry.ts';
import { derivativeScale, forEachMean, longitudinalOf, type Medium, mediumOf } from './medium.ts';
import { quantities } from './probes.ts';
import type { ElasticModel, Field } from './survey.ts';

export interface EngineOptions {
  /** `native` by default, or `portable` where there is no C compiler. */
  readonly backend?: Device;
  /** All cores by default. The result does not depend on it. */
  readonly threads?: number;
  /** What the shots that run at once may take, with their tapes and checkpoints. 2 GB by default. */
  readonly memoryBytes?: number;
}

export const defaultMemoryBytes = 2e9;

export const bytesOf = (buffers: readonly Buffer[]) =>
  buffers.reduce((all, it) => all + 4 * it.storage.size, 0);

/** A core is fastest with one shot in its cache, and a GPU with all of them at once. */
export function shotsAtOnce(shots: number, bytesEach: number, options: EngineOptions): number {
  const { threads = availableParallelism(), memoryBytes = defaultMemoryBytes } = options;
  const wanted = options.backend === 'cuda' ? shots : Math.min(threads, 16);
  const most = Math.max(1, Math.min(wanted, Math.floor(memoryBytes / bytesEach)));
  return Math.ceil(shots / Math.ceil(shots / most));
}

export interface Batch {
  /** The shots that were asked for. */
  readonly shots: readonly number[];
  /** What the program holds: these, with the last repeated to fill it. */
  readonly loaded: readonly number[];
  readonly medium: Medium;
  /** The fields in the program times this are the true ones. */
  readonly gain: number;
  /** In the program, no stable run has a particle velocity near this. */
  readonly runawaySpeed: number;
}

export class Batches {
  readonly program: Program;

  /** `identity` tells these passes from others on the same survey. */
  constructor(
    private readonly geometry: Geometry,
    private readonly forward: Forward,
    recipe: { identity: unknown; buffers: readonly Buffer[]; describe: () => Passes },
    { backend, threads = availableParallelism() }: EngineOptions,
  ) {
    const { grid } = geometry;
    const { medium, profiles } = forward.surroundings;
    const shared = [forward.gain, ...Object.values(medium), ...Object.values(profiles)];
    this.program = buildCached(
      {
        key: digestOf(['elastic', grid, forward.layout, recipe.identity]),
        buffers: [...recipe.buffers, ...shared],
        describe: recipe.describe,
      },
      // With few shots for the threads, they share the rows of every shot.
      { device: backend, threads, batch: 2 * forward.layout.shots > threads ? recipe.buffers : [] },
    );
  }

  /** Gives each batch ready to run, at rest and with its clock at 0. */
  *load(model: ElasticModel, wavelets: Field, shots: readonly number[]): Generator<Batch> {
    const { program, forward } = this;
    const { survey, grid, sources, receivers } = this.geometry;
    checkModel(model, survey);
    checkWavelets(wavelets, survey);
    const medium = mediumOf(model, survey, grid);
    const { medium: coefficients, profiles } = forward.surroundings;
    const { dampedBoundaries = hasSoftSide(model) } = survey;
    for (const axis of ['z', 'x'] as const) {
      program.write(profiles[axis], absorptionProfile({ ...survey, dampedBoundaries }, grid, axis));
    }
    forEachMean((name) => program.write(coefficients[name], medium[name]));
    if (forward.waves.names.includes('sP')) {
      program.write(coefficients.longitudinal, longitudinalOf(medium, grid));
    }
    // Whatever the units, the fields stay far from float32's limits.
    const peak = peakOf(wavelets.values) || 1;
    const gain = peak / (derivativeScale(survey, grid) * survey.spacingMetres ** 2);
    program.write(forward.gain, [gain]);

    // The waves hold only the energy that the sources gave, and one node might take all of it.
    const { source, sources: count } = forward.layout;
    const pushes = (count * wavelets.values.reduce((all, it) => all + Math.abs(it), 0)) / peak;
    const speedEach = Math.sqrt(
      peakOf(medium.buoyancyZ) * peakOf(medium[quantities[source].medium]),
    );
    const runawaySpeed = 30 * pushes * speedEach;

    const width = forward.layout.shots;
    for (let first = 0; first < shots.length; first += width) {
      const asked = shots.slice(first, first + width);
      const loaded = Array.from({ length: width }, (_, i) => asked[Math.min(i, asked.length - 1)]);
      const of = <Item>(all: readonly Item[]) => loaded.map((shot) => all[shot]);
      program.write(forward.wavelets, this.waveletsOf(wavelets, loaded, peak));
      forward.driver.place(program, of(sources.lanes().byShot), medium);
      forward.listeners.forEach((it, i) => it.place(program, of(receivers[i].patches)));
      program.run(1, 'rest');
      this.set(forward.clock, 0);
      yield { shots: asked, loaded, medium, gain, runawaySpeed };
    }
  }

  /** Sets a counter of every shot. */
  set(counter: Buffer, value: number): void {
    this.program.write(counter, new Int32Array(counter.shape[0]).fill(value));
  }

  /** With any gaps between its shots. */
  read({ storage }: Buffer): Float32Array {
    return this.program.readInto(
      new Buffer(storage, [storage.size]),
      new Float32Array(storage.size),
    );
  }

  /** Ends the forward run, and gives the batch's records: the whole field, and perhaps its P part. */
  finish({ runawaySpeed }: Batch): Float32Array[] {
    if (!(peakOf(this.read(this.forward.waves.field('vz'))) <= runawaySpeed)) {
      throw new BadInputError(
        'The waves grew without bound. If a soft layer reaches the edge of the model, set ' +
          'dampedBoundaries. Otherwise lower dt from ' +
          `${1000 * this.geometry.survey.stepSeconds} ms, as sharp contrasts of density can need.`,
      );
    }
    this.program.run(1, 'finish');
    return this.forward.records.map((it) => this.read(it));
  }

  private waveletsOf({ shape, values }: Field, shots: readonly number[], peak: number) {
    const { sources, samples, steps } = this.forward.layout;
    const result = new Float32Array(shots.length * sources * steps);
    for (let row = 0; row < shots.length * sources; row++) {
      const shot = shots[Math.floor(row / sources)];
      const start = shape.length === 1 ? 0 : (shot * sources + (row % sources)) * samples;
      for (let i = 0; i < samples; i++) result[row * steps + i] = values[start + i] / peak;
    }
    return result;
  }
}
