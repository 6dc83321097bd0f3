import { runTrial, type Study, type TrialOptions } from '@siglab/experiments';
import { artifactNames, type Run, RunStore } from '@siglab/tracking';
import { loadStudy } from './own-studies/load.ts';

/** Runs and stores one trial. `model` is the trained network's file, if the method has one. */
export async function run(
  study: string | Study,
  { store = new RunStore(), ...options }: TrialOptions = {},
): Promise<Run & { model?: string }> {
  const stored = await runTrial(await loadStudy(study), { ...options, store });
  return { ...stored, model: store.findArtifact(stored.id, artifactNames.model) };
}
