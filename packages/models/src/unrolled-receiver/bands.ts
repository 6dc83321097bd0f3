import { tf } from '@siglab/nn';
import { Complex, table } from './complex.ts';

/**
 * The fixed front end. A pulse of roll-off up to 1 lies within a symbol rate of the carrier, so each
 * bin f of a frame's symbols reaches the receiver at two frequencies, f and f − 1. The frame is
 * taken as cyclic, which spoils a few symbols at each end.
 */
export class Bands {
  /** In cycles a symbol: [2, bins]. */
  readonly frequencies: tf.Tensor;
  /** The spectrum of the root-raised-cosine pulse: [2, bins]. */
  readonly pulse: tf.Tensor;
  private readonly fourier: Complex;
  private readonly inverse: Complex;
  /** The delay of each sample within its symbol: [samplesPerSymbol, 2, bins]. */
  private readonly phases: Complex;

  constructor(
    readonly symbols: number,
    private readonly samplesPerSymbol: number,
    rollOff: number,
  ) {
    const frequency = (band: number, bin: number) => bin / symbols - band;
    this.frequencies = table(2, symbols, frequency);
    this.pulse = table(2, symbols, (band, bin) => {
      const past = (Math.abs(frequency(band, bin)) - (1 - rollOff) / 2) / rollOff;
      return past < 1 ? Math.cos((Math.PI / 2) * Math.max(0, past)) : 0;
    });
    [this.fourier, this.inverse] = [-1, 1].map((sign) =>
      Complex.table(symbols, symbols, (n, k) => (sign * 2 * Math.PI * n * k) / symbols),
    );
    this.phases = Complex.table(2 * samplesPerSymbol, symbols, (row, bin) => {
      return (-2 * Math.PI * frequency(row % 2, bin) * (row >> 1)) / samplesPerSymbol;
    }).map((part) => part.reshape([samplesPerSymbol, 2, symbols]));
  }

  /** The unitary Fourier transform along the last axis. */
  spectrumOf(sequence: Complex): Complex {
    return sequence.matMul(this.fourier).scale(this.symbols ** -0.5);
  }

  sequenceOf(spectrum: Complex): Complex {
    return spectrum.matMul(this.inverse).scale(this.symbols ** -0.5);
  }

  /** Brings [batch, samples, 2] to unit power, and gives its bands, [batch, 2, bins], and noise. */
  analyse(waveform: tf.Tensor3D) {
    const { symbols, samplesPerSymbol } = this;
    const gain = waveform.square().mean([1, 2], true).mul(2).add(1e-20).rsqrt();
    const [re, im] = tf.unstack(
      waveform.mul(gain).reshape([-1, symbols, samplesPerSymbol, 2]).transpose([0, 3, 2, 1]),
      1,
    );
    const spectra = this.spectrumOf(new Complex(re, im)).expand(2);
    const received = spectra
      .mul(this.phases)
      .sum(1)
      .scale(1 / samplesPerSymbol);
    // All the power beyond the pulse's band is noise.
    const inside = this.pulse.sign();
    const beyond = tf.sub(symbols, received.power().mul(inside).sum([1, 2], true)).relu();
    const noise = beyond.div(tf.sub(symbols * samplesPerSymbol, inside.sum()).maximum(1));
    return { received, noise };
  }

  /** [batch, 2, bins] to [batch, samples, 2]. */
  synthesise(bands: Complex): tf.Tensor3D {
    const { re, im } = this.sequenceOf(bands.expand(1).mul(this.phases.conjugate()).sum(2));
    return tf
      .stack([re, im], 1)
      .transpose([0, 3, 2, 1])
      .reshape([-1, this.symbols * this.samplesPerSymbol, 2]);
  }

  /** The delayed pulse: delays in symbols, […, 1], to […, 2, bins]. */
  response(delays: tf.Tensor): Complex {
    const radians = delays.expandDims(-1).mul(this.frequencies.mul(-2 * Math.PI));
    return Complex.turn(radians).scale(this.pulse);
  }
}
