import { BadInputError } from '@siglab/core';
import {
  type Executor,
  type ExecutorOptions,
  planOf,
  studies as builtIn,
  type Study,
  withExecutor,
} from '@siglab/experiments';
import { isSameMachineType, RunStore } from '@siglab/tracking';
import { loadStudy } from '../own-studies/load.ts';
import {
  bitDifferences,
  type Difference,
  movedMetrics,
  type Rerun,
  significantDifferences,
  statusDifferences,
} from './differences.ts';
import { type Part, type Records, recordsOf, type RowRecord } from './records.ts';
import { otherData } from './wording.ts';

export interface VerifyOptions extends ExecutorOptions, Part {
  /** A user's own study, if it is no longer where the record says. */
  study?: string | Study;
}

export interface Verification {
  ok: boolean;
  differences: Difference[];
  /** What was asked of the new runs. Absent if none could be made. */
  standard?: 'same bits' | 'no significant difference';
  /** Whether the code's hash is still the recorded one. */
  sameCode?: boolean;
  runIds: string[];
}

/** A lone trial has no spread, so a doubtful one is given this many more seeds. */
const furtherSeeds = 4;

/** Runs a stored run, or the rows of a results file, again from nothing, and compares. */
export async function verify(
  target: string,
  { store = new RunStore(), ...options }: VerifyOptions = {},
): Promise<Verification> {
  const records = recordsOf(target, options, store);
  const references = options.study ? [options.study] : records.studies;
  const known = [...(await Promise.all(references.map(loadStudy))), ...builtIn];
  const planned = records.rows.map((row) => planAgain(row, known));
  const refused = planned.flatMap(({ obstacle }) => obstacle ?? []);
  const rows = planned.filter(({ obstacle }) => !obstacle);
  if (rows.length === 0) return { ok: false, differences: refused, runIds: [] };

  const { backend = records.backend } = options;
  return withExecutor({ ...options, store, backend, fresh: true }, async (executor) => {
    const runs = await executor.run(rows.flatMap(({ requests }) => requests));
    const queue = [...runs];
    const reruns = rows.map((row) => ({ ...row, runs: queue.splice(0, row.requests.length) }));
    const exact = reruns.every((rerun) => isOnSameEngine(rerun, records));
    const differences = [
      ...refused,
      ...reruns.flatMap(statusDifferences),
      ...(exact ? reruns.flatMap(bitDifferences) : await testedDifferences(reruns, executor)),
    ];
    return {
      ok: differences.length === 0,
      differences,
      standard: exact ? 'same bits' : 'no significant difference',
      sameCode: runs.some(({ code }) => code.hash === records.code?.hash),
      runIds: reruns.flatMap(({ runs }) => runs.map(({ id }) => id)),
    };
  });
}

/** The row's trials as requests, or what stands in the way of comparing them. */
function planAgain(row: RowRecord, known: Study[]) {
  const { place } = row;
  const trials = row.trials.filter(({ status }) => status === 'finished' || status === 'failed');
  const requests = trials.map(({ study, config, seed, split }) => ({
    plan: planOf(studyAmong(known, study), config),
    seed,
    split,
    label: `verify ${Object.values(place).join(', ')}, seed ${seed}`,
  }));
  const changed = requests.find(({ plan }, at) => plan.data.digest !== trials[at].dataDigest);
  let obstacle: Difference | undefined;
  if (changed) {
    obstacle = { ...place, kind: 'data', message: otherData(row.data, changed.plan.data.name) };
  } else if (trials.length === 0) {
    obstacle = { ...place, kind: 'status', message: 'No trial of this row has a result.' };
  }
  const { metrics: declared = {}, generated = false } = requests[0]?.plan.study ?? {};
  const repeatable = Object.entries(row.metrics).filter(([name]) => !declared[name]?.timed);
  const metrics = Object.fromEntries(repeatable);
  return { ...row, metrics, trials, requests, obstacle, declared, generated };
}

function studyAmong(known: Study[], name: string): Study {
  const study = known.find((candidate) => candidate.name === name);
  if (study) return study;
  throw new BadInputError(`The study "${name}" was not found. Name its file with --study.`);
}

function isOnSameEngine({ runs, trials }: Rerun, recorded: Records): boolean {
  return runs.every(
    ({ backend, machine }, at) =>
      backend === recorded.backend &&
      isSameMachineType(machine, trials[at].machine ?? recorded.machine),
  );
}

async function testedDifferences(
  reruns: (Rerun & ReturnType<typeof planAgain>)[],
  executor: Executor,
): Promise<Difference[]> {
  for (const rerun of reruns) {
    const [request, another] = rerun.requests;
    if (another || movedMetrics(rerun).length === 0) continue;
    const seeds = Array.from({ length: furtherSeeds }, (_, at) => request.seed + at + 1);
    const more = seeds.map((seed) => ({
      ...request,
      seed,
      label: `${request.label} + ${seed - request.seed}`,
    }));
    rerun.runs.push(...(await executor.run(more)));
  }
  return significantDifferences(reruns);
}
