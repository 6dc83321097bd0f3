import {
  cancelSuccessively,
  detectJointly,
  filterParticles,
  type KnownFrame,
  processPerSurvivor,
  receiveBlindly,
} from '@siglab/dsp';
import { z } from 'zod';
import type { TrialContext } from '../../../study.ts';
import type { RadioConfig } from '../config.ts';
import { type Estimate, rowsOf, type Separator, unseparated } from '../separator.ts';

/** The values of `method` that do not learn. */
export const receiverNames = ['mixture', 'sic', 'psp', 'particles', 'joint', 'blind'] as const;

const count = (most: number, usual: number, meaning: string) =>
  z.int().min(1).max(most).default(usual).describe(meaning);

/** Their settings, which the study nests as `receiver`. */
export const receiverSchema = z.object({
  passes: count(100, 3, 'of sic, each of which decides and cancels both sources'),
  stateBits: count(12, 10, "of psp's trellis, which has 2 to this power states"),
  particles: count(4096, 2048, 'in the particle filter'),
  width: count(4096, 128, "of the joint detector's beam"),
  rounds: count(1000, 128, 'of searches, after which the blind receiver gives its best so far'),
});

export const receivers: Record<
  (typeof receiverNames)[number],
  (config: RadioConfig, context: TrialContext) => Separator
> = {
  mixture: () => unseparated,
  sic: ({ receiver }) => knowing((frame) => cancelSuccessively(frame, receiver.passes)),
  psp: ({ receiver }) => knowing((frame) => processPerSurvivor(frame, receiver.stateBits)),
  particles({ receiver }, { random }) {
    const draws = random.stream('particles');
    return knowing((frame) => filterParticles(frame, receiver.particles, draws));
  },
  joint: ({ receiver }) => knowing((frame) => detectJointly(frame, receiver.width)),
  blind({ signal, receiver }) {
    const {
      modulations,
      rollOff,
      samplesPerSymbol: first,
      secondSamplesPerSymbol: second,
    } = signal;
    const told = { modulations, rollOff, samplesPerSymbol: [first, second ?? first] };
    return {
      separate: (mixtures) =>
        rowsOf(mixtures).map((it) => receiveBlindly(it, told, receiver.rounds)),
    };
  },
};

function knowing(receive: (frame: KnownFrame) => Estimate[]): Separator {
  return {
    separateKnowing: (mixtures, channels) =>
      rowsOf(mixtures).map((mixture, frame) => receive({ mixture, ...channels[frame] })),
  };
}
