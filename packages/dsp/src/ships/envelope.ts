import { type Expr, sqrt } from '@siglab/compute';
import { Chain, complexIn, roundedUp, type Rows } from '../kernels/chain.ts';
import {
  inverseRealTransform,
  inverseTransform,
  realTransform,
  roomFor,
} from '../kernels/fourier.ts';
import { programsOf } from '../kernels/programs.ts';
import { type Bins, padBins } from '../spectra/bins.ts';
import { powerOfTwoFrom } from '../spectra/fft.ts';

const detectorFor = programsOf(
  'envelopes',
  ({ size, length }: { size: number; length: number }) => {
    const chain = new Chain(1);
    const [spectrum, envelope] = [chain.buffer([2, size]), chain.buffer([roomFor(length)])];
    // Where the band lies makes no difference to the envelope, so it is taken down to zero frequency.
    const analytic = inverseTransform(chain, size, complexIn(spectrum).at);
    let coarse: Rows<Expr> = (row, n) => sqrt(analytic(row, n).power());
    const coarseLength = powerOfTwoFrom(2 * length);
    for (let count = size; count >= coarseLength; count /= 2) {
      const fine = coarse;
      const pairs: Rows<Expr> = (row, n) => fine(row, n.mul(2)).add(fine(row, n.mul(2).add(1)));
      coarse = chain.padded(count, count, count === size ? fine : pairs);
    }
    const slow = complexIn(chain.buffer([2, roundedUp((length >> 1) + 1)]));
    realTransform(chain, coarseLength, coarse, (length >> 2) + 1, slow.set);
    inverseRealTransform(
      chain,
      length,
      (row, k) => slow.at(row, k).scale(1 / (size * length)),
      envelope,
    );
    return { chain, buffers: { spectrum, envelope } };
  },
);

/**
 * The Hilbert envelope of a run of complex bins, as `length` samples over the same time. Only the
 * lower half of their band is kept, so that the envelope can be squared without aliasing.
 */
export function envelopeOf(spectrum: Bins, length: number): Float32Array {
  const size = powerOfTwoFrom(Math.max(spectrum.re.length, 2 * length));
  const program = detectorFor({ size, length }, { threads: 1 });
  padBins(spectrum, program.bins('spectrum', 0));
  program.run();
  return new Float32Array(program.view('envelope').subarray(0, length));
}
