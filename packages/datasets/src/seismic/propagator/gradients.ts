/** Gradients by the adjoint: each batch of shots goes forward, is scored, and comes back. */
import { BadInputError, zeros } from '@siglab/core';
import { peakOf } from '@siglab/dsp';
import { Backward, type Image, tapedFields } from './backward.ts';
import { type Batch, Batches, bytesOf, defaultMemoryBytes } from './batches.ts';
import { type EngineOptions, shotsAtOnce } from './batches.ts';
import { type Move, movesFor, planTape } from './checkpointing.ts';
import { Forward } from './forward.ts';
import type { Geometry } from './geometry.ts';
import { shareOfCell } from './grid.ts';
import { derivativeScale, modelGradient } from './medium.ts';
import { quantities } from './probes.ts';
import type { ElasticModel, Field } from './survey.ts';
import { surroundingsOf } from './wavefield.ts';

export interface GradientOptions extends EngineOptions {
  /**
   * Sums the model's gradient over one step in this many. 1, the default, is exact. More is faster,
   * and close while the waves keep four of those samples to their shortest period.
   */
  readonly imagingStride?: number;
  /** Leaves the density's gradient zero, which saves time and memory. */
  readonly fixedDensity?: boolean;
  /** Also sums the squared stress rates of the forward run, for preconditioning. */
  readonly illumination?: boolean;
}

/** From a shot's records, [components, receivers, steps], to the loss's gradient for them. */
export type Residual = (records: Field, shot: number) => ArrayLike<number>;

export interface ElasticGradient extends ElasticModel {
  /** In the shape that they were given. */
  readonly wavelets: Field;
  /** [rows, columns], in arbitrary units. Zero unless it was asked for. */
  readonly illumination: Field;
}

export class Gradients {
  private readonly forward: Forward;
  private readonly backward: Backward;
  private readonly batches: Batches;
  private readonly stride: number;
  private readonly tapeFrames: number;
  private readonly moves: readonly Move[];

  constructor(
    private readonly geometry: Geometry,
    options: GradientOptions,
  ) {
    const { survey, grid, layout, receivers } = geometry;
    const { imagingStride: stride = 1, fixedDensity = false, illumination = false } = options;
    if (!Number.isInteger(stride) || stride < 1 || stride > 64) {
      throw new BadInputError(`imagingStride is ${stride}. Use a whole number from 1 to 64.`);
    }
    const frames = Math.ceil((survey.steps + 1) / stride);
    const receiverLanes = receivers.map((it) => it.lanes().shape);
    const imaging = { stride, density: !fixedDensity, illumination, receiverLanes };
    const forwardOf = (shots: number) =>
      new Forward(surroundingsOf(grid), { ...layout, shots, steps: frames * stride }, false);

    const one = forwardOf(1);
    const frameBytes = 4 * grid.size * tapedFields(imaging).length;
    const checkpointBytes = bytesOf(one.waves.state);
    const least = new Backward(one, imaging, { tapeFrames: 1, checkpoints: 1 });
    const otherBytes = bytesOf([...one.buffers, ...least.buffers]) - frameBytes - checkpointBytes;
    const { bytes, ...plan } = planTape(
      { frames, stepsInFrame: stride, frameBytes, checkpointBytes, otherBytes },
      options.memoryBytes ?? defaultMemoryBytes,
    );

    const forward = forwardOf(shotsAtOnce(survey.shots.length, bytes, options));
    const backward = new Backward(forward, imaging, plan);
    const buffers = [...forward.buffers, ...backward.buffers];
    const recipe = { identity: { imaging, plan }, buffers, describe: () => backward.passes() };
    [this.forward, this.backward, this.stride] = [forward, backward, stride];
    this.batches = new Batches(geometry, forward, recipe, options);
    this.tapeFrames = plan.tapeFrames;
    this.moves = movesFor(Math.ceil(frames / plan.tapeFrames), plan.checkpoints);
  }

  gradient(
    model: ElasticModel,
    wavelets: Field,
    residualOf: Residual,
    shots: readonly number[],
  ): ElasticGradient {
    const { survey, grid } = this.geometry;
    const images: Partial<Record<Image, Float64Array>> = {};
    const byWavelets = new Float64Array(wavelets.values.length);
    for (const batch of this.batches.load(model, wavelets, shots)) {
      this.goAndReturn(batch, residualOf);
      const peaks = this.batches.read(this.backward.peaks);
      this.addImages(images, batch, peaks);
      this.addEchoes(byWavelets, batch, peaks);
    }
    const illumination = zeros([survey.rows, survey.columns]);
    for (let row = 0; images.illumination && row < survey.rows; row++) {
      const start = grid.origin + (row + grid.z.before) * grid.pitch + grid.x.before;
      const values = images.illumination.subarray(start, start + survey.columns);
      illumination.values.set(values, row * survey.columns);
    }
    return {
      ...modelGradient(images, model, survey, grid),
      wavelets: { shape: wavelets.shape, values: Float32Array.from(byWavelets) },
      illumination,
    };
  }

  private goAndReturn(batch: Batch, residualOf: Residual): void {
    const { forward, backward, batches, stride, tapeFrames } = this;
    const { program } = batches;
    const frameAt = (segment: number) =>
      Math.min(segment * tapeFrames, forward.layout.steps / stride);
    const runThrough = (from: number, to: number, pass: string) => {
      batches.set(forward.clock, frameAt(from) * stride);
      program.run(frameAt(to) - frameAt(from), pass);
    };
    let hasTurned = false;
    for (const move of this.moves) {
      if (move.kind === 'advance') runThrough(move.from, move.to, hasTurned ? 'replay' : 'record');
      else if (move.kind === 'reverse') {
        batches.set(backward.frame, 0);
        runThrough(move.segment, move.segment + 1, 'tape');
        if (!hasTurned) this.turn(batch, residualOf);
        hasTurned = true;
        program.run(frameAt(move.segment + 1) - frameAt(move.segment), 'adjoint');
      } else if (move.slot === undefined) program.run(1, 'rest');
      else {
        batches.set(backward.slot, move.slot);
        program.run(1, move.kind);
      }
    }
  }

  private turn(batch: Batch, residualOf: Residual): void {
    const { shots, loaded, medium } = batch;
    const { backward, batches } = this;
    const [values] = batches.finish(batch);
    const [shape, each] = [backward.residuals.shape.slice(1), values.length / loaded.length];
    const residuals = new Float32Array(values.length);
    shots.forEach((shot, i) => {
      const residual = residualOf(
        { shape, values: values.subarray(i * each, (i + 1) * each) },
        shot,
      );
      if (residual.length !== each) {
        throw new RangeError(
          `Records of [${shape.join()}] were given a gradient of ${residual.length} values.`,
        );
      }
      residuals.set(residual, i * each);
      if (peakOf(residuals.subarray(i * each, (i + 1) * each)) < Infinity) return;
      throw new BadInputError(
        `The loss's gradient for the records of shot ${shot} holds a NaN or an infinity.`,
      );
    });
    const { program } = batches;
    const { sources, receivers } = this.geometry;
    const of = <Item>(all: readonly Item[]) => loaded.map((shot) => all[shot]);
    program.write(backward.residuals, residuals);
    backward.drivers.forEach((it, i) => it.place(program, of(receivers[i].lanes().byShot), medium));
    backward.listener.place(program, of(sources.patches));
    program.run(1, 'turn');
    batches.set(backward.clock, this.forward.layout.steps - 1);
  }

  /** Shot by shot, so that the sums do not depend on how many run at once. */
  private addImages(
    totals: Partial<Record<Image, Float64Array>>,
    { shots, gain }: Batch,
    peaks: Float32Array,
  ): void {
    const { grid } = this.geometry;
    for (const [name, array] of this.backward.images) {
      const [values, total] = [
        this.batches.read(array),
        (totals[name] ??= new Float64Array(grid.size)),
      ];
      const apart = values.length / array.shape[0];
      const field = name === 'shearXz' || name === 'buoyancyZ' ? 'vz' : 'vx';
      shots.forEach((_, shot) => {
        const scale = name === 'illumination' ? 1 : this.stride * gain * peaks[shot];
        for (let i = 0; i < grid.size; i++) {
          total[i] += scale * shareOfCell(grid, field, i) * values[shot * apart + i];
        }
      });
    }
  }

  private addEchoes(total: Float64Array, { shots }: Batch, peaks: Float32Array): void {
    const { survey, grid } = this.geometry;
    const { source, sources, samples, steps } = this.forward.layout;
    const echoes = this.batches.read(this.backward.echoes);
    const scale =
      quantities[source].sign / (derivativeScale(survey, grid) * survey.spacingMetres ** 2);
    shots.forEach((shot, i) => {
      for (let point = 0; point < sources; point++) {
        // One wavelet for all gets the sum.
        const [from, to] = [
          (i * sources + point) * steps,
          ((shot * sources + point) * samples) % total.length,
        ];
        for (let k = 0; k < samples; k++) total[to + k] += scale * peaks[i] * echoes[from + k];
      }
    });
  }

  dispose(): void {
    this.batches.program.dispose();
  }
}
