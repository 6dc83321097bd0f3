import { type Filter, filterFor } from './polyphase.ts';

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
  private readonly filter: Filter;
  private held: Float32Array = new Float32Array(0);
  /** The place of `held[0]` in the input. */
  private heldFrom = 0;
  private produced = 0;

  constructor({ fromHz, toHz, passband = 0.8, complex = false }: Resampling) {
    this.step = fromHz / toHz;
    this.filter = filterFor({ step: this.step, passband, parts: complex ? 2 : 1 });
  }

  /** The output that this block completes. */
  push(block: Float32Array | Float64Array): Float32Array {
    if (this.step === 1) return new Float32Array(block);
    const { reach, parts } = this.filter;
    if (block.length > 0 && this.held.length === 0) {
      this.held = this.repeated(block.subarray(0, parts));
      this.heldFrom = -reach;
    }
    const held = new Float32Array(this.held.length + block.length);
    held.set(this.held);
    held.set(block, this.held.length);

    const { step, heldFrom, produced } = this;
    const end = heldFrom + held.length / parts - reach;
    let count = Math.max(Math.ceil(end / step) - produced, 0);
    if (count > 0 && (produced + count - 1) * step >= end) count--;
    const output = this.filter.apply(held, heldFrom, produced, count);
    this.produced += count;
    const spent = Math.floor(this.produced * step) - reach - heldFrom;
    this.held = held.subarray(Math.min(Math.max(spent * parts, 0), held.length - parts));
    this.heldFrom += (held.length - this.held.length) / parts;
    return output;
  }

  /** The rest of the output, once the input has ended. */
  finish(): Float32Array {
    if (this.held.length === 0) return this.held;
    return this.push(this.repeated(this.held.subarray(-this.filter.parts)));
  }

  private repeated(sample: Float32Array | Float64Array): Float32Array {
    const { reach, parts } = this.filter;
    return new Float32Array(reach * parts).map((_, at) => sample[at % parts]);
  }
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
