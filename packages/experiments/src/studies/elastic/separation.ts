/** P and S waves from a gather, with the help of their modelled likenesses. */
import { blurred, type Field, mapped, meanSquareOf, tracesOf, transposed } from '@siglab/datasets';
import { modelledKnowledge } from '@siglab/losses';
import { type GuidedSettings, separateWithKnowledge } from '../../knowledge/index.ts';
import type { TrainingContext } from '../../training/index.ts';

/** Each is [components, receivers, samples]. */
export interface Waves {
  p: Field;
  s: Field;
}

/** The paper's method (eq. 15): a U-Net fitted to the gather, each branch held near its knowledge. */
export async function separateByNetwork(
  gather: Field,
  known: Waves,
  settings: GuidedSettings,
  context: TrainingContext,
): Promise<Waves> {
  const [components, receivers, samples] = gather.shape;
  const pixels = receivers * samples;
  const toImage = ({ values }: Field) => ({
    ...transposed({ shape: [components, pixels], values }),
    shape: [receivers, samples, components],
  });
  const knowledge = modelledKnowledge([toImage(known.p), toImage(known.s)]);
  const branches = await separateWithKnowledge(toImage(gather), knowledge, settings, context);
  const [p, s] = branches.map(({ values }) => ({
    ...transposed({ shape: [pixels, components], values }),
    shape: gather.shape,
  }));
  return { p, s };
}

/**
 * No network: what the modelled waves leave of the gather goes to each in proportion to its energy
 * nearby, within about half a period. So the two add up to the gather.
 */
export function shareRemainder(gather: Field, { p, s }: Waves, cyclesPerSample: number): Waves {
  const sigmaSamples = 0.25 / cyclesPerSample;
  const scale = 1 / Math.sqrt(meanSquareOf(p.values) + meanSquareOf(s.values) || 1);
  const energyOf = (wave: Field) => {
    const energy = mapped(wave, (value) => (scale * value) ** 2);
    for (const values of tracesOf(energy)) {
      values.set(blurred({ shape: [1, values.length], values }, sigmaSamples).values);
    }
    return energy.values;
  };
  const [ofP, ofS] = [energyOf(p), energyOf(s)];
  const floor = 1e-6;
  const fullP = mapped(p, (value, at) => {
    const remainder = gather.values[at] - value - s.values[at];
    return value + remainder * ((ofP[at] + floor) / (ofP[at] + ofS[at] + 2 * floor));
  });
  return { p: fullP, s: mapped(gather, (value, at) => value - fullP.values[at]) };
}
