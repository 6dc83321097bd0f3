/** Cuts a stream into frames, holding no more than one of them. */
export class Framer {
  private readonly frame: Float32Array;
  private filled = 0;

  constructor(
    length: number,
    private readonly hop = length,
  ) {
    this.frame = new Float32Array(length);
  }

  /** The frames that this block completes. Each is overwritten by the next. */
  *push(block: Float32Array): Generator<Float32Array> {
    const { frame, hop } = this;
    for (let used = 0; used < block.length;) {
      const part = block.subarray(used, used + frame.length - this.filled);
      frame.set(part, this.filled);
      used += part.length;
      this.filled += part.length;
      if (this.filled < frame.length) return;
      yield frame;
      frame.copyWithin(0, hop);
      this.filled -= hop;
    }
  }
}
