import { BadInputError, counted } from '@siglab/core';
import { differingKeys, type Run, RunStore, statusOfRun } from '@siglab/tracking';
import { deleteRuns, findRun, findRuns, type RunFilter } from '../runs.ts';
import { type OutputFlags, print } from './output.ts';
import { comparisonOf, factsOf, listOf } from './run-tables.ts';

const shownByDefault = 30;

export function listRuns(flags: OutputFlags & RunFilter & { limit?: number }): void {
  const { limit = flags.json ? Number.MAX_SAFE_INTEGER : shownByDefault } = flags;
  if (!Number.isInteger(limit) || limit < 1) {
    throw new BadInputError(`--limit must be a whole number from 1, not ${limit}.`);
  }
  const found = findRuns(flags);
  const runs = found.slice(0, limit);
  const text = flags.json ? '' : listOf(runs, found.length);
  print(flags, { total: found.length, runs: runs.map(outline) }, text);
}

export function showRun(flags: OutputFlags & { id: string }): void {
  const store = new RunStore();
  const run = findRun(flags.id, { store });
  const folder = store.folderOf(run.id);
  const document = { ...run, status: statusOfRun(run), folder, history: store.history(run.id) };
  const text = comparisonOf([run], Object.keys(factsOf(run)));
  print(
    flags,
    document,
    [text, run.outcome?.stack, `Folder: ${folder}`].filter(Boolean).join('\n\n'),
  );
}

export function compareRuns(flags: OutputFlags & { ids: string[] }): void {
  if (flags.ids.length < 2) throw new BadInputError('Name at least two runs to compare.');
  const runs = flags.ids.map((id) => findRun(id));
  const facts = runs.map(factsOf);
  const keys = differingKeys(facts);
  const differences = Object.fromEntries(keys.map((key) => [key, facts.map((of) => of[key])]));
  const metrics = runs.flatMap(({ outcome }) => Object.keys(outcome?.metrics ?? {}));
  print(
    flags,
    { runs: runs.map(outline), differences },
    comparisonOf(runs, [...metrics.map((name) => `metrics.${name}`), ...keys]),
  );
}

export function deleteChosenRuns(
  flags: OutputFlags & RunFilter & { ids?: string[]; confirm?: string },
): void {
  const named = new Set(flags.ids?.map((id) => findRun(id).id));
  const runs = findRuns(flags).filter(({ id }) => named.size === 0 || named.has(id));
  const { deleted, token } = deleteRuns(runs, flags);
  const count = counted(runs.length, 'run');
  const unfinished = runs.filter(({ outcome }) => !outcome).length;
  const preview = [
    listOf(runs, runs.length),
    ...(unfinished > 0 ? [`${unfinished} of them may still be running.`] : []),
    `Nothing is deleted yet. To delete ${count} and any models, add --confirm ${token}`,
  ];
  const text = deleted ? `Deleted ${count}.` : preview.slice(0, runs.length ? 3 : 1).join('\n\n');
  print(flags, { deleted, confirm: token, runs: runs.map(outline) }, text);
}

function outline(run: Run) {
  const { id, study, seed, campaign, backend, startedAt, data, config, outcome } = run;
  const { metrics = {}, seconds, error } = outcome ?? {};
  const status = statusOfRun(run);
  return {
    id,
    study,
    status,
    error,
    seed,
    campaign,
    backend,
    startedAt,
    seconds,
    data: data.name,
    metrics,
    config,
  };
}
