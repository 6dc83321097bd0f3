/** A costly result that several trials need is a run of its own, which one of them makes. */
import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import {
  artifactNames,
  identityOf,
  isSettled,
  Leases,
  type Run,
  type RunStore,
  type TrialSpec,
} from '@siglab/tracking';
import { z } from 'zod';
import type { Sharing } from './study.ts';

/** The trials that one command runs. */
export const commandSchema = z.object({
  id: z.string(),
  /** Only results from this very command are shared. */
  fresh: z.boolean(),
});
export type Command = z.infer<typeof commandSchema>;

/** Thrown through a trial that need not sit waiting for the holder of a lease. */
export class Deferral extends Error {
  constructor(readonly lease: string) {
    super('Another process is computing a result that this trial needs.');
  }
}

export const millisecondsBetweenLooks = 100;

export function sharedSpecOf(
  trial: TrialSpec,
  { name, inputs, perSeed, data }: Sharing,
): TrialSpec {
  const { name: dataName, digest, note } = data ?? trial.data;
  return {
    ...trial,
    study: `${trial.study}.${name}`,
    label: `${name}, shared`,
    config: inputs,
    seed: perSeed ? trial.seed : 0,
    data: { name: dataName, digest, note },
  };
}

interface Need {
  spec: TrialSpec;
  command: Command;
  /** Makes the run, taking over from these. */
  compute(earlier: string[]): Promise<Run>;
  /** Is called while another process is at it. */
  waiting(lease: string): Promise<void>;
}

/** Finds the result, waits for it or computes it. A failure is shared only within its command. */
export async function obtainShared(store: RunStore, { spec, command, compute, waiting }: Need) {
  const [leases, lease] = [new Leases(store.home), identityOf(spec)];
  const isOurs = ({ sharedIn }: Run) => sharedIn === command.id;
  const attempts = () =>
    [...store.readAll(store.attemptsAt([spec])[0])].filter((run) => !command.fresh || isOurs(run));
  const settled = () =>
    attempts().find((run) => run.outcome?.status === 'finished' || (isSettled(run) && isOurs(run)));

  for (;;) {
    const stored = settled();
    if (stored) return resultOf(store, stored);
    const release = leases.take(lease);
    if (release) {
      try {
        return resultOf(store, settled() ?? (await compute(attempts().map(({ id }) => id))));
      } finally {
        release();
      }
    }
    await waiting(lease);
    await setTimeout(millisecondsBetweenLooks);
  }
}

function resultOf(store: RunStore, run: Run): { run: Run; bytes: Uint8Array } {
  const path = store.findArtifact(run.id, artifactNames.sharedResult);
  if (path) return { run, bytes: new Uint8Array(readFileSync(path)) };
  throw new Error(run.outcome?.error ?? `Run ${run.id} has lost its result. Delete that run.`);
}
