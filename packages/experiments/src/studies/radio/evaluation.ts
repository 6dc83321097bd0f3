import type { Random } from '@siglab/core';
import { type RadioBatch, radioMixtures, type RadioSignal } from '@siglab/datasets';
import { ErrorCount } from './error-count.ts';
import { scoredFrame, scoreFrame, type SourceScore, type TrueSource } from './scoring.ts';
import { rowsOf, type Separator } from './separator.ts';

export interface FrameSet {
  signal: RadioSignal;
  snrDb: number;
  /** The budget of frames. */
  count: number;
  /** Ends the count early. */
  enoughErrors?: number;
  random: Random;
}

/** Frames are drawn, separated and scored so many at a time. */
export const framesAtOnce = 8;
const plottedFrames = 4;

/** Means over the frames and both sources, and each source's received points in a few frames. */
export async function evaluate(
  separator: Separator,
  { signal, snrDb, count, enoughErrors = Infinity, random }: FrameSet,
  progress?: (done: number) => Promise<void>,
) {
  const kind = { ...signal, symbols: scoredFrame.symbols, snrDb };
  const channelIsFixed = signal.protocol === 'fixed' && !signal.phaseNoiseRadians;
  const errors = new ErrorCount();
  const scores: Pick<SourceScore, 'siSnrDb' | 'ber'>[] = [];
  const points: number[][] = [[], []];
  let frameMs = Infinity;
  for (let first = 0; first < count && !errors.hasReached(enoughErrors); first += framesAtOnce) {
    const batch = radioMixtures(kind, random, first, framesAtOnce);
    const start = process.cpuUsage();
    const estimates = (await separate(separator, batch)).slice(0, count - first);
    const { user, system } = process.cpuUsage(start);
    frameMs = Math.min(frameMs, (user + system) / 1000 / framesAtOnce);
    estimates.forEach((pair, frame) => {
      const scored = scoreFrame(truthOf(batch, frame), pair, channelIsFixed);
      errors.add(scored);
      scored.forEach(({ siSnrDb, ber, points: received }, source) => {
        scores.push({ siSnrDb, ber });
        if (first + frame < plottedFrames) points[source].push(...received);
      });
    });
    await progress?.(first + estimates.length);
  }
  const mean = (name: 'siSnrDb' | 'ber') =>
    scores.reduce((sum, score) => sum + score[name] / scores.length, 0);
  return {
    metrics: { siSnrDb: mean('siSnrDb'), ber: mean('ber'), ...errors.summary() },
    /** Of the fastest batch, which pays for no compiling. */
    frameMs,
    constellations: points.map((values) => ({
      shape: [values.length / 2, 2],
      values: Float32Array.from(values),
    })),
  };
}

function separate(separator: Separator, { mixture, links, noisePowers }: RadioBatch) {
  if ('separate' in separator) return separator.separate(mixture);
  const channels = links.map((pair, frame) => ({ links: pair, noisePower: noisePowers[frame] }));
  return separator.separateKnowing(mixture, channels);
}

function truthOf({ sources, symbols, links }: RadioBatch, frame: number): TrueSource[] {
  const waveforms = rowsOf({ shape: [2], values: rowsOf(sources)[frame] });
  return links[frame].map((link, source) => ({
    link,
    waveform: waveforms[source],
    symbols: symbols.values.subarray((2 * frame + source) * scoredFrame.symbols),
  }));
}
