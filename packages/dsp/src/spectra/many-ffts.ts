/**
 * Real transforms by kernels, for long signals or many. What they give is a view of the
 * kernels' own memory, which lasts until the next transform of that shape.
 */
import type { Buffer, Expr, Values } from '@siglab/compute';
import { Chain, complexIn, indexOf, roundedUp, type Rows } from '../kernels/chain.ts';
import { inverseRealTransform, realTransform, roomFor } from '../kernels/fourier.ts';
import { type ChainProgram, programsOf, rowsFor, type Threads } from '../kernels/programs.ts';
import { type Bins, runOf } from './bins.ts';

interface Shape {
  readonly length: number;
  readonly type: 'float32' | 'float64';
}

/** The first bins of a spectrum, with the power in each. */
export interface Spectrum extends Bins {
  readonly power: Values;
}

/** Ends a chain of one row with a signal's `Spectrum`. */
function spectrumIn(chain: Chain, length: number, bins: number, signal: Rows<Expr>) {
  const [spectra, power] = [chain.buffer([2, roundedUp(bins)]), chain.buffer([roundedUp(bins)])];
  realTransform(chain, length, signal, bins, (row, k, value) => {
    complexIn(spectra).set(row, k, value);
    power.set([row, k], value.power());
  });
  return { spectra, power };
}

function spectrumFrom(program: ChainProgram<'spectra' | 'power'>, bins: number): Spectrum {
  program.run();
  const power = program.view('power').subarray(0, bins);
  return { ...runOf(program.bins('spectra', 0), 0, bins), power };
}

/** Taking the first sample off keeps an offset from leaving rounding errors. */
const lessFirst = (samples: Buffer) => (row: Expr, n: Expr) =>
  samples.at(row, n).sub(samples.at(row, 0));

const plainFor = programsOf('spectrum', ({ length, bins, type }: Shape & { bins: number }) => {
  const chain = new Chain(1, type);
  const samples = chain.buffer([length]);
  return { chain, buffers: { samples, ...spectrumIn(chain, length, bins, lessFirst(samples)) } };
});

/** Of the signal less its first sample, which changes bin 0 alone. */
export function spectrumOf(signal: Values, bins: number, type: Shape['type']): Spectrum {
  const program = plainFor({ length: signal.length, bins, type }, { threads: 1 });
  program.view('samples').set(signal);
  return spectrumFrom(program, bins);
}

const taperedFor = programsOf('tapered spectrum', (length: number) => {
  const chain = new Chain(1);
  const [samples, window, count] = [
    chain.buffer([length]),
    chain.buffer([length]),
    chain.buffer([]),
  ];
  const signal = lessFirst(samples);
  const total = chain.total(length, signal);
  const mean = chain.padded(1, 1, (row) => total(row).div(count.at(row)));
  const tapered = (row: Expr, n: Expr) =>
    signal(row, n)
      .sub(mean(row, indexOf(0)))
      .mul(window.at(row, n));
  return {
    chain,
    buffers: { samples, window, count, ...spectrumIn(chain, length, length / 2, tapered) },
  };
});

/** In float32, of the signal less its mean, times a window, and padded to a power of two. */
export function taperedSpectrumOf(signal: Values, window: Float32Array, length: number): Spectrum {
  const program = taperedFor(length, { threads: 1 });
  program.view('samples').fill(signal[0], signal.length).set(signal);
  program.view('window').fill(0, signal.length).set(window);
  program.view('count')[0] = signal.length;
  return spectrumFrom(program, length / 2);
}

const inverseFor = programsOf(
  'real signals',
  ({ rows, length, type }: Shape & { rows: number }) => {
    const chain = new Chain(rows, type);
    const spectra = chain.buffer([2, roundedUp((length >> 1) + 1)]);
    const samples = chain.buffer([roomFor(length)]);
    inverseRealTransform(
      chain,
      length,
      (row, k) =>
        complexIn(spectra)
          .at(row, k)
          .scale(1 / length),
      samples,
    );
    return { chain, buffers: { spectra, samples } };
  },
);

/** `fill` sets all the bins from 0 to ⌊length / 2⌋. */
export function inverseRealFfts(
  { count, threads, ...shape }: Shape & Threads & { count: number },
  fill: (signal: number, spectrum: Bins) => void,
  take: (signal: number, samples: Values) => void,
): void {
  const program = inverseFor({ ...shape, rows: rowsFor(count, shape.length) }, { threads });
  program.pass(count, {
    load: (i, slot) => fill(i, runOf(program.bins('spectra', slot), 0, (shape.length >> 1) + 1)),
    take: (i, slot) => take(i, program.row('samples', slot).subarray(0, shape.length)),
  });
}
