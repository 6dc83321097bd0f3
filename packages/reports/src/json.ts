import { distinct } from '@siglab/core';
import { isSameMachineType, type Run } from '@siglab/tracking';
import { evidenceOf } from './comparison-wording.ts';
import { omissionOf } from './omissions.ts';
import {
  lacks,
  partsOf,
  type Results,
  type ResultSearch,
  type ResultTable,
  type ResultTrial,
} from './results.ts';
import { dataNameOf, dataNotesOf, repeatsOf, statusOf } from './wording.ts';

/** What `--json` prints. It may be committed, so it holds no path of this machine. */
export function toDocument(results: Results) {
  const { kind, id, status, studies, spec, profile, overrides, backend, tables } = results;
  const first: Run | undefined = tables.flatMap(partsOf).flatMap(({ runs }) => runs)[0];
  return {
    version: 1,
    kind,
    id,
    status,
    studies,
    spec,
    profile,
    overrides,
    backend,
    threads: first?.threads,
    code: first && { version: first.code.version, hash: first.code.hash, git: first.code.git },
    machine: first?.machine,
    tables: tables.map((table) => tableDocument(table, first?.machine)),
    omitted: (results.omitted ?? []).map((table) => {
      const { study, id, title } = table;
      return { study, id, title, ...omissionOf(results, table) };
    }),
    claims: tables.flatMap((table) =>
      table.claims.map((claim) => ({
        study: table.study,
        table: table.id,
        data: dataNameOf(table),
        profile,
        ...claim,
        evidence: evidenceOf(table, claim),
      })),
    ),
  };
}

function tableDocument(table: ResultTable, machine?: Run['machine']) {
  const { study, id, title, caption, publishedIn, axis, metrics, generated } = table;
  return {
    study,
    id,
    title,
    caption,
    publishedIn,
    axis,
    data: dataNameOf(table),
    dataNotes: dataNotesOf(table),
    dataDigests: distinct(table.data.map(({ digest }) => digest)),
    metrics,
    repeats: repeatsOf(table),
    generated,
    rows: table.rows.map(({ name, note, series, at, published, metrics, trials, failures }) => ({
      name,
      note,
      series,
      at,
      published,
      metrics: Object.fromEntries(
        Object.entries(metrics).filter(([metric]) => !lacks({ metrics, trials }, metric)),
      ),
      seeds: trials
        .filter(({ run }) => run?.outcome?.status === 'finished')
        .map(({ seed }) => seed),
      failures: failures.map((run) => ({
        seed: run.seed,
        split: run.split,
        status: statusOf(run),
      })),
      trials: trials.map((trial) => trialDocument(trial, machine)),
    })),
    baseline: table.baseline,
    comparisons: table.comparisons,
    searches: table.searches.map(searchDocument),
  };
}

/** A cluster's nodes may differ, so a trial names its machine where that is not the document's. */
function trialDocument({ seed, split, status, run }: ResultTrial, usual?: Run['machine']) {
  return {
    seed,
    split,
    status,
    metrics: run?.outcome?.metrics,
    study: run?.study,
    dataDigest: run?.data.digest,
    config: run?.config,
    machine: run && !isSameMachineType(run.machine, usual) ? run.machine : undefined,
  };
}

function searchDocument({ points, scales, ...search }: ResultSearch) {
  return {
    ...search,
    points: points.map(({ number, settings, budget, metrics, refusal, failures }) => ({
      number,
      settings,
      budget,
      validation: metrics,
      failures: refusal ? [`refused: ${refusal}`] : failures.map(statusOf),
    })),
  };
}
