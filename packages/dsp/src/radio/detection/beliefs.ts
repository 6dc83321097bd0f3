import type { Wander } from '../model/track.ts';

/** What a search does not know of one source's channel, as variances about the source's own. */
export interface Doubt {
  /** Of the complex gain, as a share of its square. */
  readonly gain: number;
  /** Of the frequency, in radians a symbol. */
  readonly frequency: number;
  /** Of the gain of an echo one symbol late. */
  readonly echo: number;
  readonly wander: Wander;
  /** The search starts from this many phases, spread over the constellation's symmetry. */
  readonly phases: number;
}

/**
 * An error of more than so many variances is a click or a wrong symbol, and must not kick the
 * channel.
 */
const outlier = 12;

/**
 * Per-survivor processing: each path has its own Kalman filter of the channel, which takes that
 * path's symbols for true. The complex states are both gains, then both echoes if they are in
 * doubt, then both gains' rates of change. A rate is at once handed to a rotor, which turns later
 * symbols.
 */
export class Beliefs {
  /** How many states multiply something in an observation. */
  readonly regressorCount: number;
  /** Where a record's parts start. Each source's rotor comes first: cosine, sine and frequency. */
  readonly means = 6;
  readonly stride: number;
  records: Float64Array;
  private readonly size: number;
  private readonly covariance: number;
  private next: Float64Array;
  /** P h̄ of each survivor, less its newest symbol. */
  private readonly leverage: Float64Array;
  private readonly column: Float64Array;

  constructor(
    private readonly doubts: readonly Doubt[],
    capacity: number,
  ) {
    this.regressorCount = doubts.some(({ echo }) => echo > 0) ? 4 : 2;
    this.size = doubts.length > 0 ? this.regressorCount + 2 : 0;
    this.covariance = this.means + 2 * (this.regressorCount + 2);
    this.stride = this.covariance + 2 * this.size ** 2;
    this.records = new Float64Array(capacity * this.stride);
    this.next = new Float64Array(capacity * this.stride);
    this.leverage = new Float64Array(capacity * 2 * this.size);
    this.column = new Float64Array(2 * this.size);
  }

  /** Starts a survivor whose gains are turned by these angles. */
  begin(survivor: number, angles: readonly number[]): void {
    const { records, size } = this;
    const record = survivor * this.stride;
    const variance = (state: number) => record + this.covariance + 2 * state * (size + 1);
    angles.forEach((angle, source) => {
      records[record + 3 * source] = 1;
      records.set([Math.cos(angle), Math.sin(angle)], record + this.means + 2 * source);
    });
    this.doubts.forEach(({ gain, echo, frequency }, source) => {
      records[variance(source)] = gain;
      records[variance(2 + source)] = echo;
      records[variance(size - 2 + source)] = 2 * frequency;
    });
  }

  /** The variance of a survivor's prediction from these regressors, with the noise's 1. */
  predictiveVariance(survivor: number, regressors: Float64Array): number {
    const { records, leverage, size, regressorCount } = this;
    let variance = 1;
    for (let i = 0; i < size; i++) {
      let re = 0;
      let im = 0;
      let at = survivor * this.stride + this.covariance + 2 * i * size;
      for (let j = 0; j < 2 * regressorCount; j += 2, at += 2) {
        re += records[at] * regressors[j] + records[at + 1] * regressors[j + 1];
        im += records[at + 1] * regressors[j] - records[at] * regressors[j + 1];
      }
      leverage[2 * (survivor * size + i)] = re;
      leverage[2 * (survivor * size + i) + 1] = im;
      if (i < regressorCount) variance += regressors[2 * i] * re - regressors[2 * i + 1] * im;
    }
    return variance;
  }

  gainVariance(survivor: number, source: number): number {
    if (this.size === 0) return 0;
    return this.records[survivor * this.stride + this.covariance + 2 * source * (this.size + 1)];
  }

  /**
   * Gives a child its parent's beliefs, corrected by one observation. `step` holds what the new
   * symbol adds to its source's regressor (complex), the error (complex), and `predictiveVariance`.
   */
  inherit(child: number, parent: number, source: number, step: Float64Array): void {
    const { records, next, leverage, column, size, stride, means, covariance } = this;
    const from = parent * stride;
    const to = child * stride;
    for (let at = 0; at < covariance; at++) next[to + at] = records[from + at];
    if (size === 0) return;

    const addedRe = step[0];
    const addedIm = step[1];
    const lever = 2 * parent * size;
    for (let i = 0, at = from + covariance + 2 * source; i < 2 * size; i += 2, at += 2 * size) {
      column[i] = leverage[lever + i] + records[at] * addedRe + records[at + 1] * addedIm;
      column[i + 1] = leverage[lever + i + 1] + records[at + 1] * addedRe - records[at] * addedIm;
    }
    const own = 2 * source;
    const crossRe = column[own] + leverage[lever + own];
    const crossIm = column[own + 1] + leverage[lever + own + 1];
    const variance = step[4] + addedRe * crossRe - addedIm * crossIm;
    const precision = 1 / Math.max(variance, (step[2] ** 2 + step[3] ** 2) / outlier);
    for (let i = 0, at = covariance; i < 2 * size; i += 2) {
      const re = column[i] * precision;
      const im = column[i + 1] * precision;
      next[to + means + i] += re * step[2] - im * step[3];
      next[to + means + i + 1] += re * step[3] + im * step[2];
      for (let j = 0; j < 2 * size; j += 2, at += 2) {
        next[to + at] = records[from + at] - re * column[j] - im * column[j + 1];
        next[to + at + 1] = records[from + at + 1] - im * column[j] + re * column[j + 1];
      }
    }
    this.advance(to, source);
  }

  /** Moves one source's channel on by a symbol. */
  private advance(record: number, source: number): void {
    const { next, size } = this;
    const gain = record + this.means + 2 * source;
    const rotor = record + 3 * source;
    const apart = 2 * (size - 2);
    const power = next[gain] ** 2 + next[gain + 1] ** 2 + 1e-9;
    next[rotor + 2] +=
      (next[gain + apart + 1] * next[gain] - next[gain + apart] * next[gain + 1]) / power;
    next[gain + apart] = next[gain + apart + 1] = 0;
    // A turn by very nearly the frequency, of exactly unit length and without a sine.
    const half = next[rotor + 2] / 2;
    const sin = (2 * half) / (1 + half * half);
    const cos = 1 - half * sin;
    const turned = next[rotor] * cos - next[rotor + 1] * sin;
    next[rotor + 1] = next[rotor] * sin + next[rotor + 1] * cos;
    next[rotor] = turned;

    const matrix = record + this.covariance;
    const row = matrix + 2 * size * source;
    for (let at = row; at < row + 2 * size; at++) next[at] += next[at + apart * size];
    for (let at = matrix + 2 * source; at < record + this.stride; at += 2 * size) {
      next[at] += next[at + apart];
      next[at + 1] += next[at + apart + 1];
    }
    const { wander } = this.doubts[source];
    next[row + 2 * source] += 2 * wander.value;
    next[row + 2 * source + apart * (size + 1)] += 2 * wander.slope;
  }

  /** The children become the survivors. */
  commit(): void {
    [this.records, this.next] = [this.next, this.records];
  }

  /** What a survivor has learnt of a source: its frequency, and its echo over its gain. */
  conclusions(survivor: number, source: number): { frequency: number; echo: number[] } {
    const record = this.records.subarray(survivor * this.stride);
    const [gainRe, gainIm, , , re, im] = record.subarray(this.means + 2 * source);
    const scale = this.regressorCount > 2 ? 1 / (gainRe ** 2 + gainIm ** 2) : 0;
    return {
      frequency: record[3 * source + 2],
      echo: [scale * (re * gainRe + im * gainIm), scale * (im * gainRe - re * gainIm)],
    };
  }
}
