import { mapped, resampled, samplingAt } from '@siglab/datasets';
import { energyOf, rowsOf, slopesOf, type VspGather, type Wavefields } from '@siglab/dsp';
import { slopeKnowledge } from '@siglab/losses';
import { separateWithKnowledge } from '../../knowledge/index.ts';
import type { TrainingContext } from '../../training/index.ts';
import type { VspConfig } from './config.ts';

/** The paper's method. The angles that its expert reads off the picture are measured from it. */
export async function separateBySlopes(
  gather: VspGather,
  { penalty, guided, decimation }: VspConfig,
  context: TrainingContext,
): Promise<Wavefields> {
  const slopes = slopesOf(gather, context.engine).map((slope) => slope / decimation);
  const angles = [-1, 1].map((sign) => slopes.map((slope) => Math.atan2(1, sign * slope)));
  const knowledge = slopeKnowledge(angles, penalty);
  // Spreading would leave the deep traces no weight in the loss.
  const sizes = rowsOf(gather.traces).map((trace) => Math.sqrt(energyOf(trace)));
  const sizeAt = (at: number) => sizes[Math.floor(at / gather.traces.shape[1])];
  const balanced = mapped(gather.traces, (value, at) => value / (sizeAt(at) || 1));
  const fine = { stepSeconds: gather.intervalSeconds, steps: gather.traces.shape[1] };
  const coarse = samplingAt(decimation * fine.stepSeconds, fine);
  const image = resampled(balanced, fine.stepSeconds, coarse);
  const branches = await separateWithKnowledge(image, knowledge, guided, context);
  const [up, down] = branches.map((branch) =>
    mapped(resampled(branch, coarse.stepSeconds, fine), (value, at) => value * sizeAt(at)),
  );
  return { up, down };
}
