import type { NdArray } from '@siglab/core';
import { rowsOf, tracesFrom, usualSpacing, type VspGather, type Wavefields } from '@siglab/dsp';
import { drawPng } from '@siglab/reports';

export interface Separated extends Wavefields {
  readonly name: string;
  readonly gather: VspGather;
}

/** Each panel has its own scale, since the up-going field is much the weaker. */
export function drawWavefields(title: string, separated: Separated[]): Promise<Uint8Array> {
  const panels = separated.flatMap(({ name, gather, up, down }) => {
    const { traces, depthsMetres, intervalSeconds } = gather;
    const x = [depthsMetres[0], depthsMetres[depthsMetres.length - 1]];
    const y = [0, (traces.shape[1] - 1) * intervalSeconds];
    return Object.entries({ input: traces, 'down-going': down, 'up-going': up }).map(
      ([label, field]) => ({
        label: name ? `${name}: ${label}` : label,
        array: atEvenDepths(field, depthsMetres),
        x,
        y,
      }),
    );
  });
  const axes = { x: 'depth (m)', y: 'time (s)', colour: 'amplitude' };
  const style = { diverging: true, transposed: true, ownScales: true, clip: 0.025 };
  return drawPng({ kind: 'heat', title, panels, ...axes, ...style });
}

/** The nearest trace to each of as many evenly spaced depths. A long gap stays blank. */
function atEvenDepths(field: NdArray<Float32Array>, depths: readonly number[]) {
  const [rows, last] = [rowsOf(field), depths.length - 1];
  const [reach, blank] = [2 * usualSpacing(depths), new Float32Array(field.shape[1])];
  let nearest = 0;
  return tracesFrom(
    rows.map((_, at) => {
      const depth = depths[0] + ((depths[last] - depths[0]) * at) / last;
      while (nearest < last && depths[nearest + 1] - depth < depth - depths[nearest]) nearest++;
      return Math.abs(depths[nearest] - depth) <= reach ? rows[nearest] : blank;
    }),
  );
}
