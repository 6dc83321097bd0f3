/** The adjoint run of a batch of shots, with the tape and the checkpoints of their forward run. */
import { type Buffer, buffer, constant, type Expr, type Kernel, kernel } from '@siglab/compute';
import { maximum, select } from '@siglab/compute';
import { stresses, velocities } from './cell.ts';
import type { TapePlan } from './checkpointing.ts';
import { clearing, counting, drives, elasticFields, type Forward } from './forward.ts';
import { lead, timeWeights } from './forward.ts';
import { type FieldName } from './grid.ts';
import type { Mean } from './medium.ts';
import { Driver, Listener, quantities } from './probes.ts';
import { forEachShot, type Observer, Wavefield } from './wavefield.ts';

export interface Imaging {
  /** Steps in a frame of the tape. The last of them is the one that is kept. */
  readonly stride: number;
  readonly density: boolean;
  readonly illumination: boolean;
  /** For each component, [lanes, taps in a lane]. */
  readonly receiverLanes: readonly (readonly number[])[];
}

export type Image = Mean | 'illumination';
type Fields = (name: FieldName) => Expr;

const sumOf = (of: Fields) => of('sxx').add(of('szz'));
const differenceOf = (of: Fields) => of('sxx').sub(of('szz'));

/** What a step adds to c · ∂L/∂ln c for each coefficient c, from the adjoint and the forward increment. */
const imagingConditions: Record<Image, (adjoint: Fields, increment: Fields) => Expr> = {
  bulk: (adjoint, increment) =>
    sumOf(adjoint)
      .mul(sumOf(increment))
      .mul(-1 / 4),
  shear: (adjoint, increment) =>
    differenceOf(adjoint)
      .mul(differenceOf(increment))
      .mul(-1 / 4),
  shearXz: (adjoint, increment) => adjoint('sxz').mul(increment('sxz')).neg(),
  buoyancyX: (adjoint, increment) => adjoint('vx').mul(increment('vx')),
  buoyancyZ: (adjoint, increment) => adjoint('vz').mul(increment('vz')),
  illumination: (_, increment) =>
    (['sxx', 'szz', 'sxz', 'sxz'] as const)
      .map((name) => increment(name).mul(increment(name)))
      .reduce((a, b) => a.add(b)),
};

export const tapedFields = ({ density }: Pick<Imaging, 'density'>): readonly FieldName[] =>
  density ? elasticFields : ['sxx', 'szz', 'sxz'];

export class Backward {
  /** The number of the next step, which counts down. */
  readonly clock: Buffer;
  /** The tape's next frame, and the checkpoint to save or restore. */
  readonly frame: Buffer;
  readonly slot: Buffer;
  /** ∂L/∂records, and each shot's peak of it, by which the adjoint is scaled down. */
  readonly residuals: Buffer;
  readonly peaks: Buffer;
  readonly drivers: Driver[];
  readonly listener: Listener;
  /** [shots, sources, steps]: the adjoint at the sources. */
  readonly echoes: Buffer;
  readonly images = new Map<Image, Buffer>();
  private readonly waves: Wavefield;
  private readonly signals: Buffer;
  private readonly tapes: Map<FieldName, Buffer>;
  private readonly checkpoints: Buffer[];

  constructor(
    private readonly forward: Forward,
    private readonly imaging: Imaging,
    private readonly plan: Omit<TapePlan, 'bytes'>,
  ) {
    const { surroundings, layout } = forward;
    const { shots, steps, components, receivers } = layout;
    const { grid } = surroundings;
    [this.clock, this.frame, this.slot] = [0, 1, 2].map(() => buffer([shots], 'int32'));
    this.residuals = buffer(forward.records[0].shape);
    this.peaks = buffer([shots]);
    this.signals = buffer([shots, components.length, receivers, lead + steps]);
    this.drivers = components.map(
      (it, i) => new Driver(grid, it, [shots, ...imaging.receiverLanes[i]]),
    );
    this.listener = new Listener(grid, layout.source, shots, layout.sources);
    this.echoes = buffer(forward.wavelets.shape);
    this.waves = new Wavefield(surroundings, shots, elasticFields, true);
    this.tapes = new Map(
      tapedFields(imaging).map((name) => [name, buffer([shots, plan.tapeFrames, grid.size])]),
    );
    this.checkpoints = forward.waves.state.map(({ shape }) =>
      buffer([shots, Math.max(1, plan.checkpoints), shape[1]]),
    );
    const images: Image[] = ['bulk', 'shear', 'shearXz'];
    if (imaging.density) images.push('buoyancyX', 'buoyancyZ');
    if (imaging.illumination) images.push('illumination');
    for (const name of images) this.images.set(name, forEachShot(shots, grid.size));
  }

  /** All count shots along their first axis. */
  get buffers(): Buffer[] {
    const probes = [this.listener, ...this.drivers].flatMap((it) => it.buffers);
    return [
      ...[this.clock, this.frame, this.slot, this.residuals, this.peaks, this.signals, this.echoes],
      ...[...probes, ...this.waves.state, ...this.images.values()],
      ...[...this.tapes.values(), ...this.checkpoints],
    ];
  }

  /** `record`, `replay`, `tape` and `adjoint` each go through one frame. */
  passes(): Record<string, Kernel[]> {
    const { forward } = this;
    const repeated = (step: Kernel[], times: number) => Array<Kernel[]>(times).fill(step).flat();
    const { stride } = this.imaging;
    const [recorded, unrecorded, adjoint] = [forward.step(true), forward.step(false), this.step()];
    const taped = [...forward.step(true, this.taping()), counting(this.frame, 1)];
    return {
      rest: forward.rest(),
      record: repeated(recorded, stride),
      replay: repeated(unrecorded, stride),
      tape: [...repeated(recorded, stride - 1), ...taped],
      save: this.copying((state, saved) => [saved, state]),
      restore: this.copying((state, saved) => [state, saved]),
      finish: forward.finish(),
      turn: this.turning(),
      adjoint: [
        counting(this.frame, -1),
        ...adjoint,
        this.image(),
        ...repeated(adjoint, stride - 1),
      ],
    };
  }

  private onTape(shot: Expr, place: Expr): Expr[] {
    return [shot, this.frame.at(shot).clamp(this.plan.tapeFrames), place];
  }

  private taping(): Observer {
    return (name, shot, place, increment, isSource) => {
      const [tape, at] = [this.tapes.get(name), this.onTape(shot, place)];
      tape?.set(at, isSource ? tape.at(...at).add(increment) : increment);
    };
  }

  private copying(direct: <Side>(state: Side, saved: Side) => [to: Side, from: Side]): Kernel[] {
    return this.forward.waves.state.map((state, i) =>
      kernel('copy', state.shape, (shot, place) => {
        const saved = this.checkpoints[i];
        const slot = this.slot.at(shot).clamp(saved.shape[1]);
        const [to, from] = direct(
          { array: state, at: [shot, place] },
          { array: saved, at: [shot, slot, place] },
        );
        to.array.set(to.at, from.array.at(...from.at));
      }),
    );
  }

  /** Sets the adjoint at rest, and makes its sources: the transpose of `Forward.finish`. */
  private turning(): Kernel[] {
    const { residuals, peaks, signals } = this;
    const { shots, receivers, steps, samples, source, components } = this.forward.layout;
    const scaling = kernel('peak', [shots], (shot) => {
      const peak = maximum(residuals.shape.slice(1), (...at) => residuals.at(shot, ...at).abs());
      peaks.set([shot], select(peak.equal(0), 1, peak));
    });
    const spreading = components.flatMap((component, i) => {
      // A pressure source is a negative stress, and the adjoint's stresses are negated once more.
      const { sign } = quantities[component];
      const spread = (first: number, count: number) =>
        kernel('spread in time', [shots, receivers, count], (shot, receiver, n) => {
          const value = timeWeights(source, component).reduce(
            (all, weight, j) =>
              weight
                ? all.add(residuals.atOrZero(shot, i, receiver, n.add(first - j)).mul(weight))
                : all,
            constant(0),
          );
          signals.set([shot, i, receiver, n.add(first)], value.mul(sign).div(peaks.at(shot)));
        });
      // Away from both ends no read needs a guard, so that whole vectors can be used.
      const ends = [0, 3, Math.max(3, samples), lead + steps];
      return [0, 1, 2].flatMap((j) =>
        ends[j + 1] > ends[j] ? spread(ends[j], ends[j + 1] - ends[j]) : [],
      );
    });
    return [scaling, ...spreading, ...[...this.waves.state, ...this.images.values()].map(clearing)];
  }

  private step(): Kernel[] {
    const { waves, signals, echoes } = this;
    const { steps, receivers, source } = this.forward.layout;
    const now = (shot: Expr) => this.clock.at(shot).clamp(steps);
    const updates = [velocities, stresses].flatMap((half) => {
      const driving = this.drivers.flatMap((driver, i) =>
        drives(driver, half)
          ? driver.kernel(waves, (shot, receiver) =>
              signals.at(shot, i, receiver.clamp(receivers), now(shot).add(lead)),
            )
          : [],
      );
      return waves.advance(half, driving);
    });
    const listening = this.listener.kernel(
      quantities[source].fields.map((name) => waves.field(name)),
      (shot, point, value) => echoes.set([shot, point, now(shot)], value),
    );
    return [...updates, listening, counting(this.clock, -1)];
  }

  private image(): Kernel {
    const { size, origin } = this.forward.surroundings.grid;
    return kernel('image', [this.waves.shots, size - 2 * origin], (shot, cell) => {
      const place = cell.add(origin);
      const adjoint: Fields = (name) => this.waves.field(name).at(shot, place);
      const increment: Fields = (name) =>
        this.tapes.get(name)?.at(...this.onTape(shot, place)) ?? constant(0);
      for (const [name, image] of this.images) {
        const term = imagingConditions[name](adjoint, increment);
        image.set([shot, place], image.at(shot, place).add(term));
      }
    });
  }
}
