/** What the frequency domain cannot see: where in a trace the up-going field is in doubt. */
import { rowsOf, type Wavefields } from '../gather.ts';
import { energyOf } from '../../spectra/summaries.ts';
import { smoothed } from '../spectra.ts';

/** A little more than the expected noise is taken off, since it is often above its mean. */
const overSubtraction = 1.5;

/** A Wiener gain at each time, since reflections fill only a part of a trace. In place. */
export function muteNoise(trace: Float32Array, noise: number, radian: number): void {
  const reach = Math.ceil(2 * radian);
  const squares = new Float64Array(trace.length);
  for (let t = 0; t < trace.length; t++) squares[t] = trace[t] * trace[t];
  const power = smoothed(smoothed(squares, reach), reach);
  const least = overSubtraction * noise;
  for (let t = 0; t < trace.length; t++) trace[t] *= power[t] > least ? 1 - least / power[t] : 0;
}

/** Beside the trace's own, the energy at an end that shows its main arrival to be cut. */
const cutShare = 0.2;

/** Where the record cuts through the main arrival, the pieces look like either wave. D gets them. */
export function yieldAtEnds(fields: Wavefields, radian: number): void {
  const [ups, downs, samples] = [rowsOf(fields.up), rowsOf(fields.down), fields.up.shape[1]];
  const period = Math.min(Math.ceil(2 * Math.PI * radian), samples >> 3);
  ups.forEach((up, i) => {
    const down = downs[i];
    const least = cutShare * (energyOf(up) + energyOf(down));
    for (const [end, inward] of [
      [0, 1],
      [samples - 1, -1],
    ]) {
      if (energyOf(inward > 0 ? down.subarray(0, period) : down.subarray(-period)) < least)
        continue;
      for (let past = 0; past < 3 * period; past++) {
        const t = end + inward * past;
        const moved = up[t] * Math.min(1, (3 - past / period) / 2);
        up[t] -= moved;
        down[t] += moved;
      }
    }
  });
}
