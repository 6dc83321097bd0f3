/** The envelopes of a frame of audio in octave bands, cleaned of all that would mimic a propeller. */
import { Random } from '@siglab/core';
import { meanOf, medianOf } from '../spectra/averages.ts';
import { inverseFft, powerOf, powerOfTwoFrom, realFft } from '../spectra/fft.ts';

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

/**
 * Adds each band's squared envelope to its array in `totals`. Those span the frame padded to a power
 * of two, and their length is one too. Says whether the frame held any sound.
 */
export function addEnvelopes(frame: Float64Array, sampleRateHz: number, totals: Float64Array[]) {
  const length = powerOfTwoFrom(frame.length);
  const binHz = sampleRateHz / length;
  const bands = bandsAt(sampleRateHz).map((band) => band.map((hz) => Math.round(hz / binHz)));
  const spectrum = realFft(tapered(frame, length));
  if (!whiten(spectrum, bands[0][0], bands[bands.length - 1][1], binHz)) return false;

  bands.forEach(([low, high], b) => {
    const total = totals[b];
    const shifted = new Float64Array(2 * Math.max(powerOfTwoFrom(high - low), total.length));
    shifted.set(spectrum.subarray(2 * low, 2 * high));
    const power = powerOf(inverseFft(shifted));
    const usual = roughMedian(power, 0, (power.length * frame.length) / length, 999);
    const shift = Math.log2(power.length / total.length);
    const span = Math.ceil(snapSeconds * binHz * power.length);
    for (let from = 0; from < power.length; from += span) {
      const to = Math.min(from + span, power.length);
      // The crest of a swell lasts longer than a snap, and cutting it off would make harmonics.
      const limit = snapOverMedian * Math.max(usual, roughMedian(power, from, to, 63));
      for (let n = from; n < to; n++) total[n >> shift] += power.length * Math.min(power[n], limit);
    }
  });
  return true;
}

/** Less its offset, and faded at the ends, so that a loud rumble does not leak over the band. */
function tapered(frame: Float64Array, length: number): Float64Array {
  const [mean, padded] = [meanOf(frame), new Float64Array(length)];
  // The mean of a constant can be out by a rounding error, which whitening would raise.
  if (frame.every((sample) => sample === frame[0])) return padded;
  for (let n = 0; n < frame.length; n++) padded[n] = frame[n] - mean;
  const fade = Math.ceil(frame.length / 25);
  for (let n = 0; n < fade; n++) {
    const gain = Math.sin((Math.PI * n) / (2 * fade)) ** 2;
    padded[n] *= gain;
    padded[frame.length - 1 - n] *= gain;
  }
  return padded;
}

function roughMedian(values: Float64Array, from: number, to: number, count: number): number {
  const step = (to - from) / count;
  return medianOf(new Float64Array(count).map((_, i) => values[Math.floor(from + i * step)]));
}

/**
 * Levels the spectrum, since modulation is seen best when all frequencies count alike. Two tones
 * would beat, so each is replaced by noise: a gap in its place would leave a mark of its own.
 */
function whiten(spectrum: Float64Array, first: number, end: number, binHz: number): boolean {
  const power = powerOf(spectrum);
  const floor = emptyShare * meanOf(power.subarray(first, end));
  const random = Random.fromSeed(0).stream(
    'in place of tones',
    Math.round((7 * power[first]) / floor),
  );
  let hasSound = false;
  for (let low = first, high; low < end; low = high) {
    high = Math.min(low + Math.ceil(Math.max(16 / binHz, low / 25)), end);
    const level = roughMedian(power, low, high, 127);
    const gain = level > floor ? 1 / Math.sqrt(level) : 0;
    hasSound ||= gain > 0;
    for (let i = 2 * low; i < 2 * high; i++) spectrum[i] *= gain;
    for (let k = low; k < high && gain > 0; k++) {
      if (power[k] < toneOverMedian * level) continue;
      for (let i = 2 * Math.max(k - 2, low); i < 2 * Math.min(k + 3, high); i++) {
        spectrum[i] = random.normal() * Math.sqrt(0.5 / Math.LN2);
      }
    }
  }
  return hasSound;
}
