/**
 * Real transforms by kernels, for long signals or many. Each callback sees one signal's place in the
 * kernels' own memory, which lasts until the next transform of that shape.
 */
import type { Values } from '@siglab/compute';
import { Chain, complexIn, roundedUp } from '../kernels/chain.ts';
import { inverseRealTransform, realTransform, roomFor } from '../kernels/fourier.ts';
import { programsOf, rowsFor, type Threads } from '../kernels/programs.ts';
import { type Bins, runOf } from './bins.ts';

interface Shape {
  readonly length: number;
  readonly type: 'float32' | 'float64';
}

/** The first bins of a spectrum, with the power in each. */
export interface Spectrum extends Bins {
  readonly power: Values;
}

const forwardFor = programsOf('real spectrum', (shape: Shape & { bins: number }) => {
  const [{ length, bins }, chain] = [shape, new Chain(1, shape.type)];
  const samples = chain.buffer([length]);
  const [spectra, power] = [chain.buffer([2, roundedUp(bins)]), chain.buffer([roundedUp(bins)])];
  realTransform(
    chain,
    length,
    (row, n) => samples.at(row, n).sub(samples.at(row, 0)),
    bins,
    (row, k, value) => {
      complexIn(spectra).set(row, k, value);
      power.set([row, k], value.power());
    },
  );
  return { chain, buffers: { samples, spectra, power } };
});

/**
 * The first sample is taken off the whole signal, so that an offset leaves no rounding errors. That
 * changes bin 0 alone.
 */
export function spectrumOf(
  shape: Shape & { bins: number },
  fill: (samples: Values) => void,
): Spectrum {
  const program = forwardFor(shape, { threads: 1 });
  fill(program.view('samples'));
  program.run();
  const power = program.view('power').subarray(0, shape.bins);
  return { ...runOf(program.bins('spectra', 0), 0, shape.bins), power };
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
