import type { RadioPath } from '@siglab/datasets';
import { bitErrorRate, constellations, decide, matchedFilter, type Modulation } from '@siglab/dsp';
import { inOrderOf, siSnrDb } from '@siglab/losses';
import type { Estimate } from './separator.ts';
import { synchronise, turned } from './synchronise.ts';

/** Validation and test frames have this many symbols, and are scored less a margin at each end. */
export const scoredFrame = { symbols: 256, marginSymbols: 8 };

export interface TrueSource {
  waveform: Float32Array;
  symbols: Int32Array;
  link: RadioPath;
}

export interface SourceScore {
  siSnrDb: number;
  ber: number;
  bits: number;
  /** What the receiver decided on: [symbols, 2]. */
  points: Float32Array;
}

/**
 * Scores each source of one frame. The truth settles the estimates' order, and each one's phase
 * symmetry and symbol shift. Where one channel serves all frames, a waveform's receiver knows it.
 */
export function scoreFrame(
  sources: TrueSource[],
  estimates: Estimate[],
  channelIsFixed: boolean,
): SourceScore[] {
  const waveforms = estimates.map(({ waveform }) => waveform);
  const targets = sources.map(({ waveform }) => waveform);
  const isSwapped = inOrderOf(targets, waveforms)[0] !== waveforms[0];
  return (isSwapped ? estimates.toReversed() : estimates).map(({ waveform, points }, at) => {
    const { link, symbols } = sources[at];
    const count = Math.floor(waveform.length / 2 / link.samplesPerSymbol);
    const sent = symbols.subarray(scoredFrame.marginSymbols, count - scoredFrame.marginSymbols);
    const candidates =
      !points && channelIsFixed
        ? [scoredPart(matchedFilter(waveform, link), sent.length)]
        : readings(points ?? synchronise(waveform, link), sent.length, link.modulation);
    const scores = candidates.map((points) => ({
      points,
      ber: bitErrorRate(decide(points, link.modulation), sent, link.modulation),
    }));
    return {
      ...scores.reduce((best, score) => (score.ber < best.ber ? score : best)),
      bits: sent.length * constellations[link.modulation].bitsPerSymbol,
      siSnrDb: siSnrDb(inner(waveform), inner(targets[at])),
    };
  });
}

/** Every turn and shift of the points that no blind receiver could tell from another. */
function readings(points: Float32Array, count: number, modulation: Modulation): Float32Array[] {
  const order = constellations[modulation].symmetry;
  return Array.from({ length: order }, (_, turn) =>
    turned(points, (2 * Math.PI * turn) / order),
  ).flatMap((all) => [0, -1, 1, -2, 2].map((shift) => scoredPart(all, count, shift)));
}

/** Points that a receiver did not give count as zero. */
function scoredPart(points: Float32Array, count: number, shift = 0): Float32Array {
  const first = scoredFrame.marginSymbols + shift;
  const part = new Float32Array(2 * count);
  part.set(points.subarray(2 * first, 2 * (first + count)));
  return part;
}

function inner(waveform: Float32Array): Float32Array {
  const margin = (waveform.length * scoredFrame.marginSymbols) / scoredFrame.symbols;
  return waveform.subarray(margin, -margin);
}
