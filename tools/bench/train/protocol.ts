import { z } from 'zod';

const networks = [
  'separator',
  'conv-tasnet',
  'dprnn',
  'gru',
  'unrolled',
  'ship-cnn',
  'u-net',
  'gated',
] as const;

export const jobNames = [
  ...networks.flatMap((it) => [it, `${it}-small`, `${it}-large`] as const),
  ...(['separator-4x', 'u-net-seismic'] as const),
].toSorted();
export type JobName = (typeof jobNames)[number];

/** The unrolled receiver is our own design, and has no PyTorch version. */
export const hasPeer = (job: JobName) => !job.startsWith('unrolled');

export const tasks = ['train', 'infer'] as const;
export type Task = (typeof tasks)[number];

/** How both sides are run. It travels to the peer in the proof, with our weights and batches. */
export function protocolFor(backend: string) {
  return {
    provenSteps: 4,
    warmUpSteps: 2,
    rounds: 5,
    roundSeconds: backend === 'cuda' ? 0.07 : 0.2,
  };
}

export const timingSchema = z.object({
  /** Of the first steps, from the same weights and on the same batches. */
  losses: z.array(z.number()),
  /** The mean time of a step in each round. */
  rounds: z.array(z.number()),
  peakMegabytes: z.number().nullable(),
});

/** Rounding differs between the sides and grows with each step; a different network is far off. */
export function assertSameLosses(ours: number[], theirs: number[], peer: string): void {
  const agree = (loss: number, step: number) => Math.abs(theirs[step] / loss - 1) < 1e-3;
  if (ours.every(agree)) return;
  throw new Error(
    `${peer} is not training the same network: its losses are ${theirs.join(', ')}, and ours are ${ours.join(', ')}.`,
  );
}
