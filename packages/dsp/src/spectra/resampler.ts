import { windowedSinc, withUnitSum } from './fir.ts';

export interface Resampling {
  readonly fromHz: number;
  readonly toHz: number;
  /**
   * The share of the lower rate's band that passes unchanged and free of aliases: 0.8 by default.
   */
  readonly passband?: number;
  /** Whether I and Q alternate in the stream. */
  readonly complex?: boolean;
}

/**
 * Changes the rate of a stream by any ratio, with no delay: output n is the input at time
 * n / toHz. The result does not depend on how the input is cut into blocks. Before its start and
 * after its end the input is taken to hold its value, so an offset makes no click.
 */
export class Resampler {
  private readonly step: number;
  private readonly reach: number;
  /** Numbers in a sample. */
  private readonly parts: number;
  /**
   * The filter, delayed by each fraction of a sample from 0 to 1. Others are interpolated, or for a
   * complex stream rounded.
   */
  private readonly phases: Float64Array[];
  private held: Float32Array = new Float32Array(0);
  /** The place of `held[0]` in the input. */
  private heldFrom = 0;
  private produced = 0;

  constructor({ fromHz, toHz, passband = 0.8, complex = false }: Resampling) {
    this.parts = complex ? 2 : 1;
    this.step = fromHz / toHz;
    const cutoff = 0.5 / Math.max(this.step, 1);
    const { reach, at } = windowedSinc({ cutoff, transition: 2 * cutoff * (1 - passband) });
    const count =
      Number.isInteger(this.step) && complex ? 1 : Math.ceil((complex ? 2048 : 256) * cutoff);
    this.reach = reach;
    this.phases = Array.from({ length: count + 1 }, (_, phase) =>
      withUnitSum(
        Float64Array.from({ length: 2 * reach }, (_, n) => at(n + 1 - reach - phase / count)),
      ),
    );
  }

  /** The output that this block completes. */
  push(block: Float32Array | Float64Array): Float32Array {
    if (this.step === 1) return new Float32Array(block);
    if (block.length > 0 && this.held.length === 0) {
      this.held = this.repeated(block.subarray(0, this.parts));
      this.heldFrom = -this.reach;
    }
    const held = new Float32Array(this.held.length + block.length);
    held.set(this.held);
    held.set(block, this.held.length);

    const { step, reach, phases, heldFrom, produced, parts } = this;
    const end = heldFrom + held.length / parts - reach;
    let count = Math.max(Math.ceil(end / step) - produced, 0);
    if (count > 0 && (produced + count - 1) * step >= end) count--;
    const output = new Float32Array(count * parts);
    for (let i = 0; i < count; i++) {
      const time = (produced + i) * step;
      const phase = (time - Math.floor(time)) * (phases.length - 1);
      const below = Math.floor(phase);
      const first = Math.floor(time) + 1 - reach - heldFrom;
      if (parts === 2) {
        complexDot(phases[(phase + 0.5) | 0], held, (2 * first) | 0, output, 2 * i);
        continue;
      }
      const early = dot(phases[below], held, first);
      const late = phase === below ? early : dot(phases[below + 1], held, first);
      output[i] = early + (phase - below) * (late - early);
    }
    this.produced += count;
    const spent = Math.floor(this.produced * step) - reach - heldFrom;
    this.held = held.subarray(Math.min(Math.max(spent * parts, 0), held.length - parts));
    this.heldFrom += (held.length - this.held.length) / parts;
    return output;
  }

  /** The rest of the output, once the input has ended. */
  finish(): Float32Array {
    if (this.held.length === 0) return this.held;
    return this.push(this.repeated(this.held.subarray(-this.parts)));
  }

  private repeated(sample: Float32Array | Float64Array): Float32Array {
    return new Float32Array(this.reach * this.parts).map((_, at) => sample[at % this.parts]);
  }
}

function complexDot(
  taps: Float64Array,
  samples: Float32Array,
  first: number,
  output: Float32Array,
  at: number,
): void {
  let i = 0;
  let q = 0;
  for (let n = 0, from = first; n < taps.length; n += 2, from += 4) {
    i += taps[n] * samples[from] + taps[n + 1] * samples[from + 2];
    q += taps[n] * samples[from + 1] + taps[n + 1] * samples[from + 3];
  }
  output[at] = i;
  output[at + 1] = q;
}

/** The number of taps is even. Two sums run side by side, so that neither waits for the other. */
function dot(taps: Float64Array, samples: Float32Array, first: number): number {
  let even = 0;
  let odd = 0;
  for (let n = 0; n < taps.length; n += 2) {
    even += taps[n] * samples[first + n];
    odd += taps[n + 1] * samples[first + n + 1];
  }
  return even + odd;
}

/** A whole signal at another rate. */
export function resample(signal: Float32Array | Float64Array, rates: Resampling): Float32Array {
  const resampler = new Resampler(rates);
  const [most, rest] = [resampler.push(signal), resampler.finish()];
  const whole = new Float32Array(most.length + rest.length);
  whole.set(most);
  whole.set(rest, most.length);
  return whole;
}
