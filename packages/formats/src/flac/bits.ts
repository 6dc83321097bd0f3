/** Reads a buffer as bits, the highest first. Past its end it throws a RangeError. */
export class Bits {
  readonly bytes: Uint8Array;
  readonly #view: DataView;
  position = 0;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    // Spare bytes let the last bits be read as part of a word.
    this.#view = new DataView(new ArrayBuffer(bytes.length + 3));
    new Uint8Array(this.#view.buffer).set(bytes);
  }

  unsigned(count: number): number {
    if (count > 24) return this.unsigned(count - 24) * 2 ** 24 + this.unsigned(24);
    if (count === 0) return 0;
    const value = this.#next() >>> (32 - count);
    this.position += count;
    return value;
  }

  signed(count: number): number {
    const value = this.unsigned(count);
    return count > 0 && value >= 2 ** (count - 1) ? value - 2 ** count : value;
  }

  /** The number of zeros before the next one. */
  unary(): number {
    const start = this.position;
    while (this.#next() === 0) this.position += 24;
    this.position += Math.clz32(this.#next()) + 1;
    return this.position - 1 - start;
  }

  /** A Rice code: a quotient in unary, then `bits` of remainder, with the sign in the lowest. */
  rice(bits: number): number {
    const folded = (this.unary() << bits) | this.unsigned(bits);
    return (folded >>> 1) ^ -(folded & 1);
  }

  /** At least 25 of the coming bits, at the top of a word. */
  #next(): number {
    return this.#view.getInt32(this.position >>> 3) << (this.position & 7);
  }
}
