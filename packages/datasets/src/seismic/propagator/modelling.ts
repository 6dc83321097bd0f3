/** Forward runs: records at the receivers, and snapshots of the whole field. */
import { zeros } from '@siglab/core';
import { Batches, bytesOf, type EngineOptions, shotsAtOnce } from './batches.ts';
import { Forward } from './forward.ts';
import type { Geometry } from './geometry.ts';
import type { FieldName } from './grid.ts';
import type { ElasticModel, Field } from './survey.ts';
import { surroundingsOf } from './wavefield.ts';

/** A field as it lies on the staggered grid, [rows, columns], without the absorbing layers. */
export type Snapshot = (field: FieldName) => Field;

export class Modelling {
  private readonly forward: Forward;
  private readonly batches: Batches;

  constructor(
    private readonly geometry: Geometry,
    isDecoupled: boolean,
    options: EngineOptions,
  ) {
    const { survey, grid, layout } = geometry;
    const forwardOf = (shots: number) =>
      new Forward(surroundingsOf(grid), { ...layout, shots, steps: survey.steps + 1 }, isDecoupled);
    const forward = forwardOf(
      shotsAtOnce(survey.shots.length, bytesOf(forwardOf(1).buffers), options),
    );
    const describe = () => ({
      rest: forward.rest(),
      record: forward.step(true),
      finish: forward.finish(),
    });
    const recipe = { identity: { isDecoupled }, buffers: forward.buffers, describe };
    this.forward = forward;
    this.batches = new Batches(geometry, forward, recipe, options);
  }

  /** The whole field, and if decoupled its P part. */
  record(model: ElasticModel, wavelets: Field, shots: readonly number[]): Field[] {
    const { forward, batches } = this;
    const results = forward.records.map(({ shape }) => zeros(shape.with(0, shots.length)));
    const each = results[0].values.length / shots.length;
    let done = 0;
    for (const batch of batches.load(model, wavelets, shots)) {
      batches.program.run(forward.layout.steps, 'record');
      batches.finish(batch).forEach((records, part) => {
        results[part].values.set(records.subarray(0, batch.shots.length * each), done * each);
      });
      done += batch.shots.length;
    }
    return results;
  }

  snapshots(
    model: ElasticModel,
    wavelets: Field,
    shot: number,
    steps: readonly number[],
  ): Snapshot[] {
    const { forward, batches } = this;
    const { z, x, pitch, origin } = this.geometry.grid;
    const [{ gain }] = batches.load(model, wavelets, [shot]);
    const cropped = (name: FieldName): Field => {
      const [all, field] = [batches.read(forward.waves.field(name)), zeros([z.model, x.model])];
      field.values.forEach((_, i, values) => {
        const [row, column] = [Math.floor(i / x.model) + z.before, (i % x.model) + x.before];
        values[i] = gain * all[origin + row * pitch + column];
      });
      return field;
    };
    const taken = new Map<number, Map<FieldName, Field>>();
    let done = 0;
    for (const step of steps.toSorted((a, b) => a - b)) {
      batches.program.run(step - done, 'record');
      taken.set(step, new Map(forward.waves.names.map((name) => [name, cropped(name)])));
      done = step;
    }
    return steps.map((step) => (name) => {
      const field = taken.get(step)?.get(name);
      if (!field) throw new RangeError(`A snapshot has no field "${name}".`);
      return field;
    });
  }

  dispose(): void {
    this.batches.program.dispose();
  }
}
