import { aligned } from '@siglab/reports';
import { differingKeys, flattened, type Run, statusOfRun } from '@siglab/tracking';

const mostSettingsShown = 4;

/** A line for each run, with the settings in which it differs from others of its study. */
export function listOf(runs: Run[], total: number): string {
  if (runs.length === 0) return 'No stored run matches.';
  const studies = [...new Set(runs.map(({ study }) => study))];
  const varying = new Map(
    studies.map((name) => {
      const configs = runs
        .filter(({ study }) => study === name)
        .map((run) => flattened(run.config));
      return [name, differingKeys(configs)];
    }),
  );
  const lines = runs.map((run) => {
    const keys = varying.get(run.study) ?? [];
    const config = flattened(run.config);
    const settings = keys.slice(0, mostSettingsShown).map((key) => `${key}=${cell(config[key])}`);
    const metrics = Object.entries(run.outcome?.metrics ?? {});
    return [
      run.id,
      run.study,
      statusOfRun(run),
      String(run.seed),
      metrics.map(([name, value]) => `${name}=${value.toPrecision(4)}`).join(' '),
      [...settings, ...(keys.length > settings.length ? ['…'] : [])].join(' '),
    ];
  });
  const table = columns([['run', 'study', 'status', 'seed', 'metrics', 'settings'], ...lines]);
  if (runs.length === total) return table;
  return `${table}\n\n${runs.length} of ${total} runs. Raise --limit to see more.`;
}

/** A column for each run, and a line for each key. */
export function comparisonOf(runs: Run[], keys: string[]): string {
  const facts = runs.map(factsOf);
  const lines = [...new Set(['id', ...keys])].map((key) => [
    key,
    ...facts.map((of) => cell(of[key])),
  ]);
  return columns(lines);
}

/** All that a run records but a failure's stack, by the keys that `--where` takes. */
export function factsOf(run: Run): Record<string, unknown> {
  const { id, study, outcome, config, ...start } = run;
  const { stack: _stack, metrics, ...ending } = outcome ?? {};
  const facts = { id, study, status: statusOfRun(run), metrics, ...ending, config, ...start };
  return Object.fromEntries(
    Object.entries(flattened(facts)).filter(([, fact]) => fact !== undefined),
  );
}

function cell(value: unknown): string {
  if (value === undefined) return '-';
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

function columns(lines: string[][]): string {
  return aligned({ names: Infinity, lines }).join('\n');
}
