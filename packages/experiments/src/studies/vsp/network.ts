import { mapped } from '@siglab/datasets';
import { energyOf, rowsOf, slopesOf, type VspGather, type Wavefields } from '@siglab/dsp';
import { slopeKnowledge } from '@siglab/losses';
import { separateWithKnowledge } from '../../knowledge/index.ts';
import type { TrainingContext } from '../../training/index.ts';
import type { VspConfig } from './config.ts';

/** The paper's method. The angles that its expert reads off the picture are measured from it. */
export async function separateBySlopes(
  gather: VspGather,
  { penalty, guided }: Pick<VspConfig, 'penalty' | 'guided'>,
  context: TrainingContext,
): Promise<Wavefields> {
  const slopes = slopesOf(gather);
  const angles = [-1, 1].map((sign) => slopes.map((slope) => Math.atan2(1, sign * slope)));
  const knowledge = slopeKnowledge(angles, penalty);
  // Spreading would leave the deep traces no weight in the loss.
  const sizes = rowsOf(gather.traces).map((trace) => Math.sqrt(energyOf(trace)));
  const sizeAt = (at: number) => sizes[Math.floor(at / gather.traces.shape[1])];
  const balanced = mapped(gather.traces, (value, at) => value / (sizeAt(at) || 1));
  const branches = await separateWithKnowledge(balanced, knowledge, guided, context);
  const [up, down] = branches.map((branch) => mapped(branch, (value, at) => value * sizeAt(at)));
  return { up, down };
}
