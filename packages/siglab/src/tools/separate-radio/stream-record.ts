import {
  channelOf,
  constellations,
  decide,
  type Delivery,
  joined,
  type Modulation,
  type Tuning,
} from '@siglab/dsp';
import { NpyWriter } from '@siglab/formats';

/** Symbols that follow each other with none missing, and share one turn of the constellation. */
export interface Stretch {
  modulation: Modulation;
  firstSymbol: number;
  symbols: number;
  firstBit: number;
  /** Where in the capture the first symbol peaks, and the carrier's phase there. */
  firstSample: number;
  phaseRadians: number;
  /** Whether the sources are too alike to be sure that they kept their order since the last one. */
  mayBeSwapped: boolean;
}

/** So many points are kept for the picture at most, evenly spread. */
const mostPoints = 2400;
/** Symbols are written so many at a time. */
const batchSymbols = 2 ** 15;
const averaged = ['amplitude', 'samplesPerSymbol', 'carrierCyclesPerSample', 'rollOff'] as const;

/** Writes one source's symbols and bits as they come, and keeps what the report says of it. */
export class StreamRecord {
  private readonly symbolFile: NpyWriter<'complex64'>;
  private readonly bitFile: NpyWriter<'uint8'>;
  private unwritten: { points: Float32Array[]; bits: Uint8Array[]; symbols: number } = {
    points: [],
    bits: [],
    symbols: 0,
  };
  private readonly stretches: Stretch[] = [];
  private readonly sums = { symbols: 0, bits: 0, error: 0, channel: averaged.map(() => 0) };
  private shown: number[] = [];
  private showEvery = 1;

  constructor(
    paths: { symbols: string; bits: string },
    private readonly tuning: Tuning,
  ) {
    this.symbolFile = new NpyWriter(paths.symbols, 'complex64');
    this.bitFile = new NpyWriter(paths.bits, 'uint8');
  }

  add({ source, points, isContinuous, mayBeSwapped }: Delivery): void {
    const { sums, unwritten, stretches } = this;
    const { modulation } = source;
    const { bitsPerSymbol, points: ideal } = constellations[modulation];
    const channel = channelOf(source, this.tuning);
    const symbols = decide(points, modulation);
    if (!isContinuous) {
      const { firstSample, phaseRadians } = channel;
      stretches.push({
        modulation,
        firstSymbol: sums.symbols,
        symbols: 0,
        firstBit: sums.bits,
        firstSample,
        phaseRadians,
        mayBeSwapped,
      });
    }
    const bits = new Uint8Array(symbols.length * bitsPerSymbol);
    symbols.forEach((symbol, k) => {
      for (let bit = 0; bit < bitsPerSymbol; bit++)
        bits[(k + 1) * bitsPerSymbol - 1 - bit] = (symbol >> bit) & 1;
      sums.error +=
        (points[2 * k] - ideal[2 * symbol]) ** 2 + (points[2 * k + 1] - ideal[2 * symbol + 1]) ** 2;
      if ((sums.symbols + k) % this.showEvery === 0) this.show(points[2 * k], points[2 * k + 1]);
    });
    stretches[stretches.length - 1].symbols += symbols.length;
    averaged.forEach((name, at) => (sums.channel[at] += channel[name] * symbols.length));
    sums.symbols += symbols.length;
    sums.bits += bits.length;

    unwritten.points.push(points);
    unwritten.bits.push(bits);
    if ((unwritten.symbols += symbols.length) >= batchSymbols) this.flush();
  }

  private show(i: number, q: number): void {
    if (this.shown.push(i, q) < 2 * mostPoints) return;
    this.shown = this.shown.filter((_, at) => at % 4 < 2);
    this.showEvery *= 2;
  }

  private flush(): void {
    const { points, bits } = this.unwritten;
    this.symbolFile.write(joined(points, Float32Array));
    this.bitFile.write(joined(bits, Uint8Array));
    this.unwritten = { points: [], bits: [], symbols: 0 };
  }

  /** Finishes the files, and gives the source's mean channel and some of its points. */
  close(sampleRateHz: number | undefined) {
    this.flush();
    this.symbolFile.close();
    this.bitFile.close();
    const { sums, stretches } = this;
    const [amplitude, samplesPerSymbol, carrierCyclesPerSample, rollOff] = sums.channel.map(
      (sum) => sum / sums.symbols,
    );
    const longest = stretches.reduce((best, it) => (it.symbols > best.symbols ? it : best));
    const summary = {
      modulation: longest.modulation,
      symbols: sums.symbols,
      amplitude,
      /** Of the first symbol. */
      delaySymbols: (stretches[0].firstSample / samplesPerSymbol + 1) % 1,
      phaseRadians: stretches[0].phaseRadians,
      offsetCyclesPerSymbol: carrierCyclesPerSample * samplesPerSymbol,
      carrierHz: sampleRateHz === undefined ? null : carrierCyclesPerSample * sampleRateHz,
      samplesPerSymbol,
      symbolRateHz: sampleRateHz === undefined ? null : sampleRateHz / samplesPerSymbol,
      rollOff,
      /** The modulation error ratio: the power of the points over that of their errors. */
      merDb: 10 * Math.log10(sums.symbols / sums.error),
      stretches,
    };
    return {
      summary,
      points: { shape: [this.shown.length / 2, 2], values: Float32Array.from(this.shown) },
    };
  }
}

export type RadioSource = ReturnType<StreamRecord['close']>['summary'] & { source: number };
