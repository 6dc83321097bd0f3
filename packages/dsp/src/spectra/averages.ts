/** Spectra averaged over Hann-windowed frames that overlap by half or more and cover the signal. */
import { buffer, type Expr } from '@siglab/compute';
import { BadInputError } from '@siglab/core';
import { Chain, complexIn, roundedUp, type Rows } from '../kernels/chain.ts';
import { realTransform } from '../kernels/fourier.ts';
import { programsOf, rowsFor, type Threads } from '../kernels/programs.ts';
import { addTo } from './bins.ts';
import { hann } from './windows.ts';

export interface Framing {
  readonly frameLength: number;
  /** Frames are padded with zeros to this length: `frameLength` by default. */
  readonly fftLength?: number;
}

function framesOf(signal: Float32Array | Float64Array, length: number) {
  const hops = Math.ceil((2 * (signal.length - length)) / length);
  return Array.from({ length: hops + 1 }, (_, i) => {
    const start = Math.round((i * (signal.length - length)) / Math.max(hops, 1));
    return signal.subarray(start, start + length);
  });
}

interface Shape {
  readonly rows: number;
  readonly fftLength: number;
  readonly isCross: boolean;
}

/** Kernels that total a product of spectra over frames: |X|², or X* Y where y is x². */
const totalsFor = programsOf('averaged spectra', ({ rows, fftLength, isCross }: Shape) => {
  const [chain, bins] = [new Chain(rows, 'float64'), (fftLength >> 1) + 1];
  const frames = chain.buffer([fftLength]);
  // Each sample's weight in its frame's mean. Like the window, it is zero in the padding.
  const [shares, window] = [0, 1].map(() => buffer([fftLength], chain.type));
  const centred = (signal: Rows<Expr>): Rows<Expr> => {
    const mean = chain.total(fftLength, (row, n) => signal(row, n).mul(shares.at(n)));
    return (row, n) => signal(row, n).sub(mean(row));
  };
  const spectrumOf = (signal: Rows<Expr>) => {
    const { at, set } = complexIn(chain.temporary([2, roundedUp(bins)]));
    realTransform(chain, fftLength, (row, n) => signal(row, n).mul(window.at(n)), bins, set);
    return at;
  };
  const signal = centred((row, n) => frames.at(row, n));
  const x = spectrumOf(signal);
  const y = isCross ? spectrumOf(centred((row, n) => signal(row, n).mul(signal(row, n)))) : x;
  const product = (row: Expr, k: Expr) => x(row, k).conjugate().mul(y(row, k));
  const re = chain.acrossRows(bins, (row, k) => product(row, k).re);
  const im = chain.acrossRows(bins, (row, k) => product(row, k).im);
  return { chain, buffers: { frames, shares, window, re, im } };
});

function averaged(
  signal: Float32Array | Float64Array,
  { frameLength, fftLength = frameLength }: Framing,
  isCross: boolean,
  options?: Threads,
): Float64Array {
  if (!(frameLength >= 1 && frameLength <= Math.min(signal.length, fftLength))) {
    throw new BadInputError(
      `frameLength is ${frameLength}, for ${signal.length} samples and an fftLength of ${fftLength}. ` +
        'Make it 1 or more, and no longer than either.',
    );
  }
  const frames = framesOf(signal, frameLength);
  const rows = rowsFor(frames.length, 2 * fftLength);
  const program = totalsFor({ rows, fftLength, isCross }, options);
  program
    .view('shares')
    .fill(0)
    .fill(1 / frameLength, 0, frameLength);
  program.view('window').fill(0, frameLength).set(hann(frameLength));
  const [re, im] = [0, 1].map(() => new Float64Array((fftLength >> 1) + 1));
  program.pass(frames.length, {
    load: (i, slot) => program.row('frames', slot).fill(0, frameLength).set(frames[i]),
    before: (used) => program.view('frames').fill(0, used * fftLength),
    after() {
      addTo(re, program.view('re'));
      addTo(im, program.view('im'));
    },
  });
  const scale = 4 / (frames.length * frameLength ** 2);
  for (let k = 0; k < re.length; k++) re[k] = scale * Math.sqrt(re[k] ** 2 + im[k] ** 2);
  return re;
}

/** Welch's power spectrum. A sinusoid of amplitude A peaks at A² / 4. */
export function powerSpectrum(
  signal: Float32Array | Float64Array,
  framing: Framing,
  options?: Threads,
): Float64Array {
  return averaged(signal, framing, false, options);
}

/**
 * The size of the 3/2-D spectrum: the transform of c₃(τ, τ) = E[x(t) x²(t + τ)], which is the
 * cross-spectrum of x and x². Frames are averaged with their phases, so only lines that are locked to
 * the sum or difference of two others survive. It is not the bispectrum's diagonal, X(f)² X*(2f).
 */
export function threeHalvesSpectrum(
  signal: Float32Array | Float64Array,
  framing: Framing,
  options?: Threads,
): Float64Array {
  return averaged(signal, framing, true, options);
}
