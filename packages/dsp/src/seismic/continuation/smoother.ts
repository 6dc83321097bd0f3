/** The two-filter Kalman smoother along the well, at one comb of frequencies. */
import { type Comb, phasors } from '../../spectra/comb.ts';
import { multiplyBy } from '../../spectra/fft.ts';
import {
  type Beliefs,
  beliefSize,
  loosen,
  observe,
  type Reading,
  reflect,
  travel,
} from './beliefs.ts';
import { type Gap, reversed, type Rock, type Well } from './well.ts';

/** A gather at a comb of frequencies. */
export interface Slice {
  readonly comb: Comb;
  /** The time in which the gather's typical wave turns by one radian. */
  readonly radian: number;
  /** For each trace. */
  readonly rows: Float64Array[];
  /** The shapes of the two power spectra. */
  readonly signal: Float64Array;
  readonly noise: Float64Array;
}

/** What is expected of each wave at the ends of the well, beside the trace's power. */
const expected = { down: 2, up: 0.1 };
/** Noise is taken to be no less than this share of the signal, which keeps the filter stable. */
const leastNoise = 1e-7;

export class Smoother {
  private readonly reading;
  private readonly factors;

  /** `store` has room for the beliefs of every receiver. */
  constructor(
    readonly well: Well,
    readonly slice: Slice,
    private readonly store: Float64Array,
  ) {
    const count = slice.signal.length;
    this.reading = { values: new Float64Array(2 * count), variances: new Float64Array(count) };
    this.factors = { down: new Float64Array(2 * count), up: new Float64Array(2 * count) };
  }

  /** Trace i without its receiver's gain and lateness. It lasts until the next is read. */
  read(i: number): Reading {
    const { gain, lateness, noise, level } = this.well.receivers[i];
    const { slice, reading } = this;
    multiplyBy(phasors(slice.comb, 1 / gain, -lateness, reading.values), slice.rows[i]);
    for (let k = 0; k < slice.signal.length; k++) {
      reading.variances[k] = noise * slice.noise[k] + leastNoise * level * slice.signal[k];
    }
    return reading;
  }

  /** Gives the waves at a receiver its gain and lateness back, so that they add up to its trace. */
  asRecorded(waves: Beliefs, i: number): void {
    const { gain, lateness } = this.well.receivers[i];
    const factors = phasors(this.slice.comb, gain, lateness, this.factors.down);
    travel(waves, factors, factors);
  }

  /** What is believed at a receiver before any trace is read. */
  unread(i: number): Beliefs {
    const [{ level, upLevel }, { signal }] = [this.well.receivers[i], this.slice];
    const beliefs = new Float64Array(beliefSize * signal.length);
    return loosen(beliefs, signal, expected.down * level, expected.up * upLevel);
  }

  /** For each receiver, what the traces below it say. */
  fromBelow(): Beliefs[] {
    const { receivers, gaps } = this.well;
    const size = beliefSize * this.slice.signal.length;
    const beliefs = receivers.map((_, i) => this.store.subarray(i * size, (i + 1) * size));
    beliefs[gaps.length].set(this.unread(gaps.length));
    for (let i = gaps.length - 1; i >= 0; i--) {
      beliefs[i].set(beliefs[i + 1]);
      this.carryUp(observe(beliefs[i], this.read(i + 1)), gaps[i]);
    }
    return beliefs;
  }

  carryDown(beliefs: Beliefs, { rock, slack }: Gap): void {
    this.cross(beliefs, rock, 1);
    reflect(beliefs, rock.contrast);
    loosen(beliefs, this.slice.signal, slack.down, slack.up);
  }

  private carryUp(beliefs: Beliefs, { rock, slack }: Gap): void {
    loosen(beliefs, this.slice.signal, slack.down, slack.up);
    reflect(beliefs, reversed(rock.contrast));
    this.cross(beliefs, rock, -1);
  }

  private cross(beliefs: Beliefs, { delay, skew, downGrowth, upGrowth }: Rock, sign: 1 | -1) {
    const { comb } = this.slice;
    travel(
      beliefs,
      phasors(comb, Math.exp(sign * downGrowth), sign * (skew + delay), this.factors.down),
      phasors(comb, Math.exp(sign * upGrowth), sign * (skew - delay), this.factors.up),
    );
  }
}
