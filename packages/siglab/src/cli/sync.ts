import { sync, type SyncResult } from '@siglab/tracking';
import { type OutputFlags, print } from './output.ts';

const millisecondsBetweenLines = 5000;

export async function syncRuns(flags: OutputFlags & { id?: string[] }): Promise<void> {
  let lastLineMs = Date.now();
  const onProgress = (done: number, total: number) => {
    if (Date.now() - lastLineMs < millisecondsBetweenLines) return;
    lastLineMs = Date.now();
    console.error(`Sending to MLflow: ${done}/${total}`);
  };
  const result = await sync({ ids: flags.id, onProgress });
  print(flags, result, summaryOf(result));

  const { withoutArtifacts, failures } = result;
  if (withoutArtifacts > 0) {
    console.error(
      `MLflow does not serve the artifacts of ${withoutArtifacts} of these runs, so it has none. ` +
        'Start it with --serve-artifacts, and name a new experiment.',
    );
  }
  for (const { id, error } of failures) console.error(`${id}: ${error}`);
  if (failures.length > 0) {
    throw new Error(`${failures.length} of the runs could not be sent whole. Every run is kept.`);
  }
}

function summaryOf({ link, runs, created, updated, deleted, points }: SyncResult): string {
  const notes = [`${created} new`, `${updated} updated`];
  if (deleted > 0) notes.push(`${deleted} left out as deleted in MLflow`);
  return `Runs: ${runs} (${notes.join(', ')})\nMetric points sent: ${points}\nMLflow: ${link}`;
}
