/** The normal quantile of a two-sided 95% interval. */
const z = 1.959964;

/** Errors come in bursts, so enough of them must also lie in a tenth as many frames. */
const errorsInBurst = 10;

/** Counts bit errors frame by frame. */
export class ErrorCount {
  private readonly rates: number[] = [];
  private bits = 0;
  private errors = 0;
  private framesInError = 0;

  add(sources: { ber: number; bits: number }[]): void {
    const errors = sources.reduce((sum, { ber, bits }) => sum + Math.round(ber * bits), 0);
    this.rates.push(sources.reduce((sum, { ber }) => sum + ber / sources.length, 0));
    this.bits += sources.reduce((sum, { bits }) => sum + bits, 0);
    this.errors += errors;
    this.framesInError += Math.sign(errors);
  }

  hasReached(errors: number): boolean {
    return this.errors >= errors && this.framesInError * errorsInBurst >= errors;
  }

  /**
   * Wilson's 95% interval. The bits of a frame fail together, so their number is replaced by the
   * number of independent bits that would give the spread seen between frames.
   */
  summary() {
    const frames = this.rates.length;
    const rate = this.rates.reduce((sum, x) => sum + x, 0) / frames;
    const variance =
      this.rates.reduce((sum, x) => sum + (x - rate) ** 2, 0) / frames / (frames - 1);
    const bits = Math.min(this.bits, (rate * (1 - rate)) / variance || Infinity);
    const centre = rate * bits + (z * z) / 2;
    const reach = z * Math.sqrt(rate * (1 - rate) * bits + (z * z) / 4);
    return {
      berLow: rate && (centre - reach) / (bits + z * z),
      berHigh: (centre + reach) / (bits + z * z),
      bitErrors: this.errors,
      frames,
    };
  }
}
