import { type Baseband, type Span, within } from '../model/baseband.ts';

/** A stream of samples that can be read at will, as far back as has not been forgotten. */
export class Tape {
  private readonly blocks: Iterator<Float32Array>;
  private store = new Float64Array(0);
  /**
   * The times of the store's first sample, the first that is still wanted, and the next to come.
   */
  private start = 0;
  private wanted = 0;
  private end = 0;
  private hasEnded = false;

  /** Each block is [samples, 2]. */
  constructor(blocks: Iterable<Float32Array>) {
    this.blocks = blocks[Symbol.iterator]();
  }

  /** The time itself, or the stream's end if that comes first. */
  reach(time: number): number {
    while (this.end < time && !this.hasEnded) {
      const { done, value } = this.blocks.next();
      if (done) this.hasEnded = true;
      else this.append(value);
    }
    return Math.min(time, this.end);
  }

  read({ from, to }: Span): Baseband {
    const span = { from: Math.max(from, this.wanted), to: this.reach(to) };
    return within({ start: this.start, values: this.store }, span);
  }

  forget(before: number): void {
    this.wanted = Math.min(Math.max(this.wanted, Math.floor(before)), this.end);
  }

  /** A full store is replaced, never overwritten, so that what has been read stays true. */
  private append(block: Float32Array): void {
    if (2 * (this.end - this.start) + block.length > this.store.length) {
      const kept = this.read({ from: this.wanted, to: this.end }).values;
      this.store = new Float64Array(2 * (kept.length + block.length));
      this.store.set(kept);
      this.start = this.wanted;
    }
    this.store.set(block, 2 * (this.end - this.start));
    this.end += block.length / 2;
  }
}
