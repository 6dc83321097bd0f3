import { fft, inverseFft, powerOf, powerOfTwoFrom, realFft } from '../../spectra/fft.ts';
import { hann } from '../../spectra/windows.ts';
import type { Band } from './band.ts';

/** A line must stand this many nats clear of the best that chance would give. */
const certainty = 6;

/**
 * The symbol rates between two limits that show as lines in a signal's power, the strongest first
 * and two at most. Only the edges of a band carry them, so the band is flattened first.
 */
export function symbolRates(
  values: Float64Array,
  spectrum: Float64Array,
  band: Band,
  [lowest, highest]: readonly [number, number],
): number[] {
  const samples = values.length / 2;
  const transform = fft(values, powerOfTwoFrom(samples));
  const noise = band.floor + band.height / 100;
  for (let at = 0; at < transform.length; at++) {
    const power =
      spectrum[Math.round(((at >> 1) * 2 * spectrum.length) / transform.length) % spectrum.length];
    transform[at] *= Math.sqrt(Math.max(power - band.floor, 0)) / (power + noise);
  }
  const window = hann(samples);
  const power = powerOf(inverseFft(transform)).subarray(0, samples);
  const length = 2 * transform.length;
  const lines = powerOf(
    realFft(
      power.map((it, n) => it * window[n]),
      length,
    ),
  );

  // The Hann window's main lobe reaches this many bins from a line.
  const lobe = Math.ceil((2 * length) / samples);
  const [first, last] = [
    Math.floor(lowest * length),
    Math.min(Math.ceil(highest * length), lines.length - 2),
  ];
  const threshold = Math.log(1 + (highest - lowest) * samples) + certainty;
  const peaks: { rate: number; power: number }[] = [];
  for (let bin = first; bin <= last; bin++) {
    const around = (reach: number) => lines.subarray(Math.max(bin - reach, 0), bin + reach + 1);
    if (around(lobe).some((it) => it > lines[bin])) continue;
    const background = around(16 * lobe).toSorted();
    if (lines[bin] < (threshold * 1.3 * background[background.length >> 1]) / Math.LN2) continue;
    const [before, peak, after] = around(1).map(Math.log);
    peaks.push({
      rate: (bin + (after - before) / (2 * (2 * peak - before - after))) / length,
      power: lines[bin],
    });
  }
  peaks.sort((a, b) => b.power - a.power);
  return peaks
    .slice(0, 2)
    .filter((it) => it.power > peaks[0].power / 100)
    .map(({ rate }) => rate);
}
