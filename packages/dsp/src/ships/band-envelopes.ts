/** The envelopes of a frame of audio in octave bands, cleaned of all that would mimic a propeller. */
import type { Values } from '@siglab/compute';
import { Random } from '@siglab/core';
import { Chain, complexIn } from '../kernels/chain.ts';
import { inverseTransform } from '../kernels/fourier.ts';
import { programsOf } from '../kernels/programs.ts';
import { meanOf, ranked } from '../spectra/summaries.ts';
import { padBins, runOf } from '../spectra/bins.ts';
import { powerOfTwoFrom } from '../spectra/fft.ts';
import { type Spectrum, taperedSpectrumOf } from '../spectra/many-ffts.ts';
import { remembered } from '../spectra/remembered.ts';
import { atModerateLevel } from './level.ts';

export type BandHz = readonly [low: number, high: number];

const edgesHz = [50, 500, 1000, 2000, 4000, 8000, 16000, 24000];
/** A bin with this many times the median power around it is a machinery tone. */
const toneOverMedian = 12;
/** An envelope is limited to this many times its median, so that a snap counts for little. */
const snapOverMedian = 6;
const snapSeconds = 0.25;
/** Parts of the spectrum this far below its mean power are empty, and are not raised. */
const emptyShare = 1e-7;

export function bandsAt(sampleRateHz: number): BandHz[] {
  const topHz = Math.min(0.48 * sampleRateHz, Math.max(...edgesHz));
  const lows = edgesHz.filter((hz) => 1.3 * hz < topHz);
  return lows.map((low, i) => [low, lows[i + 1] ?? topHz]);
}

/** The squared envelope of a run of bins that is taken down to zero frequency. */
const detectorFor = programsOf('squared envelope', (size: number) => {
  const chain = new Chain(1);
  const [spectrum, power] = [chain.buffer([2, size]), chain.buffer([size])];
  const analytic = inverseTransform(chain, size, complexIn(spectrum).at);
  chain.each('square', [size], (row, n) =>
    power.set(
      [row, n],
      analytic(row, n)
        .power()
        .mul(1 / size),
    ),
  );
  return { chain, buffers: { spectrum, power } };
});

/**
 * Adds each band's squared envelope to its array in `totals`. Those span the frame padded to a power
 * of two, and their length is one too. Says whether the frame held any sound.
 */
export function addEnvelopes(frame: Float32Array, sampleRateHz: number, totals: Float64Array[]) {
  const length = powerOfTwoFrom(frame.length);
  const binHz = sampleRateHz / length;
  const bands = bandsAt(sampleRateHz).map((band) => band.map((hz) => Math.round(hz / binHz)));
  const spectrum = taperedSpectrumOf(atModerateLevel(frame), fadeOf(frame.length), length);
  if (!whiten(spectrum, bands[0][0], bands[bands.length - 1][1], binHz)) return false;

  bands.forEach(([low, high], b) => {
    const total = totals[b];
    const detector = detectorFor(Math.max(powerOfTwoFrom(high - low), total.length), {
      threads: 1,
    });
    padBins(runOf(spectrum, low, high), detector.bins('spectrum', 0));
    detector.run();
    const power = detector.view('power');
    const usual = roughMedian(power, 0, (power.length * frame.length) / length, 999);
    addLimited(total, power, usual, Math.ceil(snapSeconds * binHz * power.length));
  });
  return true;
}

/** Adds runs of neighbours to each of the total's samples. Each `span` has a limit of its own. */
function addLimited(total: Float64Array, power: Values, usual: number, span: number): void {
  const shift = Math.log2(power.length / total.length) | 0;
  for (let from = 0; from < power.length; from += span) {
    const to = Math.min(from + span, power.length);
    // The crest of a swell lasts longer than a snap, and cutting it off would make harmonics.
    const limit = snapOverMedian * Math.max(usual, roughMedian(power, from, to, 63));
    for (let n = from; n < to; n++) total[n >> shift] += power[n] < limit ? power[n] : limit;
  }
}

/** A frame is faded at its ends, so that a loud rumble does not leak over the band. */
const fadeOf = remembered((length) => {
  const [window, fade] = [new Float32Array(length).fill(1), Math.ceil(length / 25)];
  for (let n = 0; n < fade; n++) {
    window[n] = window[length - 1 - n] = Math.sin((Math.PI * n) / (2 * fade)) ** 2;
  }
  return window;
});

function roughMedian(values: Values, from: number, to: number, count: number): number {
  const step = (to - from) / count;
  const sample = new Float64Array(count);
  for (let i = 0; i < count; i++) sample[i] = values[Math.floor(from + i * step)];
  return ranked(sample, count >> 1);
}

/**
 * Levels the spectrum, since modulation is seen best when all frequencies count alike. Two tones
 * would beat, so each is replaced by noise: a gap in its place would leave a mark of its own.
 */
function whiten({ re, im, power }: Spectrum, first: number, end: number, binHz: number): boolean {
  const floor = emptyShare * meanOf(power.subarray(first, end));
  // Each frame gets other noise, by a name that neither gain nor rounding changes.
  const slopes = Array.from({ length: 32 }, (_, k) =>
    Number(power[first + k] < power[first + k + 1]),
  );
  const random = Random.fromSeed(0).stream('in place of tones', slopes.join(''));
  let hasSound = false;
  for (let low = first, high; low < end; low = high) {
    high = Math.min(low + Math.ceil(Math.max(16 / binHz, low / 25)), end);
    const level = roughMedian(power, low, high, 127);
    const gain = level > floor ? 1 / Math.sqrt(level) : 0;
    hasSound ||= gain > 0;
    for (let k = low; k < high; k++) {
      re[k] *= gain;
      im[k] *= gain;
    }
    for (let k = low; k < high && gain > 0; k++) {
      if (power[k] < toneOverMedian * level) continue;
      for (let i = Math.max(k - 2, low); i < Math.min(k + 3, high); i++) {
        re[i] = random.normal() * Math.sqrt(0.5 / Math.LN2);
        im[i] = random.normal() * Math.sqrt(0.5 / Math.LN2);
      }
    }
  }
  return hasSound;
}
