/** The forward run of a batch of shots: its memory, and the kernels of a step. */
import { type Buffer, buffer, type Expr, type Kernel, kernel } from '@siglab/compute';
import { type HalfStep, stresses, velocities } from './cell.ts';
import type { FieldName } from './grid.ts';
import { Driver, Listener, quantities } from './probes.ts';
import type { Component } from './survey.ts';
import { type Observer, type Surroundings, Wavefield } from './wavefield.ts';

/** All of a survey that decides its kernels. */
export interface Layout {
  readonly shots: number;
  /** Of a record. */
  readonly samples: number;
  /** At least one more than the samples, for the interpolation in time. */
  readonly steps: number;
  readonly source: Component;
  readonly sources: number;
  /** [lanes, taps in a lane] */
  readonly sourceLanes: readonly number[];
  readonly components: readonly Component[];
  readonly receivers: number;
}

export const elasticFields: readonly FieldName[] = ['vx', 'vz', 'sxx', 'szz', 'sxz'];
const pParts = { vx: ['vxP'], vz: ['vzP'], pressure: ['sxx', 'szz'] } as const;

export const drives = (driver: Driver, half: HalfStep) =>
  half.fields.includes(quantities[driver.component].fields[0]);

/** A trace as the steps leave it starts with this many zeros. */
export const lead = 2;

/**
 * Velocities and stresses are half a step apart, and the wavelet sets the clock. So sample k of a
 * record is this mixture of steps k − 2 to k + 1.
 */
export function timeWeights(source: Component, component: Component): number[] {
  const halfStepsAhead = Number(source === 'pressure') + Number(component !== 'pressure');
  return [
    [0, 0, 1, 0],
    [-1 / 16, 9 / 16, 9 / 16, -1 / 16],
    [0, 1, 0, 0],
  ][halfStepsAhead];
}

export const clearing = (array: Buffer): Kernel =>
  kernel('clear', [array.shape[0], array.shape[1]], (shot, i) => array.set([shot, i], 0));

export const counting = (counter: Buffer, by: number): Kernel =>
  kernel('count', counter.shape, (shot) => counter.set([shot], counter.at(shot).add(by)));

export class Forward {
  readonly waves: Wavefield;
  /** The number of the next step. Each shot has its own, so that none waits for another. */
  readonly clock: Buffer;
  /** [shots, sources, steps], scaled to a peak of 1. */
  readonly wavelets: Buffer;
  /** Undoes that scaling. */
  readonly gain = buffer([1]);
  readonly driver: Driver;
  readonly listeners: Listener[];
  /** [shots, components, receivers, samples]: the whole field, and then perhaps its P part. */
  readonly records: Buffer[];
  private readonly traces: Buffer[];

  constructor(
    readonly surroundings: Surroundings,
    readonly layout: Layout,
    isDecoupled: boolean,
  ) {
    const { shots, steps, samples, components, receivers } = layout;
    const { grid } = surroundings;
    const names: FieldName[] = isDecoupled ? ['vxP', 'vzP', 'sP'] : [];
    this.waves = new Wavefield(surroundings, shots, [...elasticFields, ...names]);
    this.clock = buffer([shots], 'int32');
    this.wavelets = buffer([shots, layout.sources, steps]);
    this.driver = new Driver(grid, layout.source, [shots, ...layout.sourceLanes]);
    this.listeners = components.map((it) => new Listener(grid, it, shots, receivers));
    const each = (length: number) =>
      Array.from({ length: isDecoupled ? 2 : 1 }, () =>
        buffer([shots, components.length, receivers, length]),
      );
    [this.traces, this.records] = [each(lead + steps), each(samples)];
  }

  /** Those that count shots along their first axis. */
  get buffers(): Buffer[] {
    const probes = [this.driver, ...this.listeners].flatMap((it) => it.buffers);
    const { waves, clock, wavelets, traces, records } = this;
    return [...waves.state, clock, wavelets, ...probes, ...traces, ...records];
  }

  rest(): Kernel[] {
    return this.waves.state.map(clearing);
  }

  step(isRecorded: boolean, observe?: Observer): Kernel[] {
    const { waves, driver, wavelets, layout } = this;
    const now = (shot: Expr) => this.clock.at(shot).clamp(layout.steps);
    const wavelet = (shot: Expr, source: Expr) =>
      wavelets.at(shot, source.clamp(layout.sources), now(shot));
    const updates = [stresses, velocities].flatMap((half) =>
      waves.advance(
        half,
        drives(driver, half) ? [driver.kernel(waves, wavelet, observe)] : [],
        observe,
      ),
    );
    const samples = this.traces.flatMap((traces, part) =>
      layout.components.map((component, i) => {
        const names = part === 0 ? quantities[component].fields : pParts[component];
        return this.listeners[i].kernel(
          names.map((name) => waves.field(name)),
          (shot, receiver, value) => traces.set([shot, i, receiver, now(shot).add(lead)], value),
        );
      }),
    );
    return [...updates, ...(isRecorded ? samples : []), counting(this.clock, 1)];
  }

  /** Turns the traces into records. */
  finish(): Kernel[] {
    const { shots, receivers, samples, source, components } = this.layout;
    return this.traces.flatMap((traces, part) =>
      components.map((component, i) =>
        kernel('align in time', [shots, receivers, samples], (shot, receiver, k) => {
          const value = timeWeights(source, component)
            .flatMap((weight, j) =>
              weight ? traces.at(shot, i, receiver, k.add(j)).mul(weight) : [],
            )
            .reduce((a, b) => a.add(b));
          this.records[part].set([shot, i, receiver, k], value.mul(this.gain.at(0)));
        }),
      ),
    );
  }
}
