import type { Layering } from './layering.ts';
import type { InversionSettings } from './settings.ts';
import type { Unknowns } from './unknowns.ts';

/** Jumps in a logarithm that are smaller than this are penalised by their square. */
const softness = 0.01;
/** How much dearer a jump along a layer is than one across it. */
const alongLayers = 5;

/**
 * The regularisation, as a mean over the cells, with its gradient. In depth, the total variation is
 * that of the change from the start: that of the model would flatten its trend where no wave goes.
 */
export function penalty(
  x: Float32Array,
  unknowns: Unknowns,
  layering: Layering,
  { totalVariation, damping }: Pick<InversionSettings, 'totalVariation' | 'damping'>,
): { value: number; gradient: Float32Array } {
  const { rows, columns } = layering;
  const cells = rows * columns;
  const gradient = new Float32Array(x.length);
  const rock = unknowns.start.vs.values.map(Math.sign);
  let value = 0;
  const pullOf = (jump: number, weight: number) => {
    const size = Math.sqrt(jump * jump + softness * softness);
    value += (weight * (size - softness)) / cells;
    return (weight * jump) / size / cells;
  };
  for (const half of [0, 1]) {
    const [now, start, slope] = [x, unknowns.first, gradient].map(
      (it) => unknowns.split(it)[half].values,
    );
    for (let at = 0; at < cells; at++) {
      if (!rock[at]) continue;
      const change = now[at] - start[at];
      value += (damping * change * change) / cells;
      slope[at] += (2 * damping * change) / cells;
      const above = at - columns;
      if (above >= 0 && rock[above]) {
        const pull = pullOf(change - now[above] + start[above], totalVariation);
        slope[at] += pull;
        slope[above] -= pull;
      }
      if (at % columns > 0 && Math.abs(layering.predict(rock, at) - 1) < 1e-5) {
        const pull = pullOf(now[at] - layering.predict(now, at), alongLayers * totalVariation);
        slope[at] += pull;
        layering.spread(slope, at, -pull);
      }
    }
  }
  return { value, gradient };
}
