import { runTrial, type Study, studyNamed, type TrialOptions } from '@siglab/experiments';
import { artifactNames, type Run, RunStore } from '@siglab/tracking';

/** Runs and stores one trial. `model` is the trained network's file, if the method has one. */
export async function run(
  study: string | Study,
  { store = new RunStore(), ...options }: TrialOptions = {},
): Promise<Run & { model?: string }> {
  const stored = await runTrial(toStudy(study), { ...options, store });
  return { ...stored, model: store.findArtifact(stored.id, artifactNames.model) };
}

export function toStudy(study: string | Study): Study {
  return typeof study === 'string' ? studyNamed(study) : study;
}
