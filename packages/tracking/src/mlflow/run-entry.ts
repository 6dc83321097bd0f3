import { statSync } from 'node:fs';
import { join } from 'node:path';
import { flattened } from '../dotted-keys.ts';
import { historyPath } from '../history.ts';
import type { RunStore } from '../run-store.ts';
import type { Run } from '../run.ts';
import type { Point, Tags } from './client.ts';
import { type Entry, modifiedMs, standingWhenSilentSince } from './entry.ts';
import { codeBlock, keyFor } from './text.ts';

const statuses = { finished: 'FINISHED', failed: 'FAILED', interrupted: 'KILLED' } as const;

/** `campaigns` are the ids of all that have started or reused the run. */
export function runEntry(store: RunStore, run: Run, campaigns: string[]): Entry {
  const { id, outcome } = run;
  const startMs = Date.parse(run.startedAt);
  const standing = outcome
    ? { status: statuses[outcome.status], endMs: startMs + Math.round(outcome.seconds * 1000) }
    : standingWhenSilentSince(lastHeardMs(store, run));
  const folder = store.folderOf(id);
  const historyBytes = statSync(historyPath(folder), { throwIfNoEntry: false })?.size;
  const artifact = (name: string) => [name, join(folder, 'artifacts', name)] as const;
  const record = ['run.json', join(folder, 'run.json')] as const;
  return {
    id,
    name: run.label ?? `${run.study}, seed ${run.seed}`,
    startMs,
    ...standing,
    state: [historyBytes, outcome, campaigns],
    contents: () => ({
      params: paramsOf(run),
      tags: { ...tagsOf(run), 'siglab.campaigns': campaigns.join(' ') || undefined },
      datasets: [run.data],
      points: pointsOf(store, run, standing.endMs ?? startMs),
      files: outcome ? [record, ...store.artifacts(id).map(artifact)] : [],
    }),
  };
}

/** A checkpoint changes the folder's time, and a logged step the history's. */
export function lastHeardMs(store: RunStore, { id }: Run): number {
  const folder = store.folderOf(id);
  return Math.max(modifiedMs(folder), modifiedMs(historyPath(folder)));
}

function paramsOf({ study, seed, backend, split, config }: Run): Tags {
  const [fold, innerFold] = [split?.outer, split?.inner].map((part) => part && part.index + 1);
  const trial = { study, seed, backend, fold, innerFold };
  const settings = Object.entries(flattened(config)).map(([key, value]) => [
    Object.hasOwn(trial, key) ? `config.${key}` : key,
    value,
  ]);
  return { ...trial, ...Object.fromEntries(settings) };
}

function tagsOf({ code, machine, outcome, resumedFrom }: Run): Tags {
  return {
    'mlflow.source.name': code.study?.file ?? `siglab ${code.version}`,
    'mlflow.source.type': 'LOCAL',
    'mlflow.source.git.commit': code.git?.commit,
    'mlflow.note.content': outcome?.error && codeBlock(outcome.error),
    'siglab.code': code.hash,
    'siglab.uncommitted': code.git?.dirty,
    'siglab.processor': machine.gpu ?? machine.processor,
    'siglab.resumedFrom': resumedFrom,
  };
}

function pointsOf(store: RunStore, { id, outcome }: Run, endMs: number): Point[] {
  const points = store.history(id).flatMap(({ step, timeMs, values }) =>
    Object.entries(values).map(([name, value]) => ({
      key: keyFor(name),
      value,
      step: Math.round(step),
      timestamp: Math.round(timeMs),
    })),
  );
  const scores = Object.entries(outcome?.metrics ?? {}).map(([name, value]) => {
    const key = keyFor(name);
    // MLflow shows a metric's latest point, so a score goes after any history of its name.
    const step = points.reduce(
      (last, point) => Math.max(last, point.key === key ? point.step : 0),
      0,
    );
    const timestamp = Math.max(endMs, (points.at(-1)?.timestamp ?? 0) + 1);
    return { key, value, step, timestamp };
  });
  return [...points, ...scores];
}
