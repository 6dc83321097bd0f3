import type { Modulation } from '../constellation.ts';
import { Frame, type Reception } from '../frame.ts';
import { acquire } from './acquire.ts';

/** All that the blind receiver is told of a frame. */
export interface Transmissions {
  readonly modulations: readonly [Modulation, Modulation];
  /** One for each source, or one for both. */
  readonly samplesPerSymbol: readonly number[];
  readonly rollOff: number;
}

/** Either carrier is sought this far from zero, in cycles a symbol. */
const offsetRange = 0.1;

/** Separates one frame, [samples, 2], with nothing known of the channel or the noise. */
export function receiveBlindly(
  mixture: Float32Array,
  { modulations, samplesPerSymbol, rollOff }: Transmissions,
  rounds: number,
): Reception[] {
  const frame = new Frame(mixture, Math.min(...samplesPerSymbol));
  const expectation = {
    modulations,
    rollOff,
    offsetRange,
    periods: samplesPerSymbol.map((samples) => samples / frame.step),
    noisePower: frame.noiseBeyond(1 + rollOff + 2 * offsetRange),
    count: 2,
  } as const;
  const found = acquire(frame.signal, expectation, rounds);
  if (!found) throw new Error('The receiver gave no answer.');
  return frame.receptionsOf(found.fit);
}
