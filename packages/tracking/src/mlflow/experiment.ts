import type { Client } from './client.ts';
import type { Settings } from './settings.ts';

/** The experiment's id. One that is given by name alone is made if need be. */
export async function openExperiment(
  client: Client,
  { id, name }: Settings['experiment'],
): Promise<string> {
  const refuse = (predicate: string) => client.connection.error('settings', predicate);
  const title = name ?? 'siglab';
  const found = await client.findExperiment(
    id && !name ? { experiment_id: id } : { experiment_name: title },
  );
  if (id && found?.id !== id) {
    const named = name ? ` and the name ${JSON.stringify(name)}` : '';
    throw refuse(
      `has no experiment with the id ${id}${named}. Correct MLFLOW_EXPERIMENT_ID, or unset it.`,
    );
  }
  if (found?.deleted) {
    throw refuse(
      `holds the experiment ${id ?? JSON.stringify(title)} as deleted. Restore it there, or set ` +
        'MLFLOW_EXPERIMENT_NAME to another.',
    );
  }
  return found?.id ?? client.createExperiment(title);
}
