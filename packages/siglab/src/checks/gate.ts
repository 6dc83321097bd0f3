import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { BadInputError, distinct } from '@siglab/core';
import { type CampaignPlan, planCampaign, runCampaign, type RunOptions } from '@siglab/experiments';
import { toDocument } from '@siglab/reports';
import { draw } from '../campaigns.ts';
import { loadStudy } from '../own-studies/load.ts';
import { compareResults, type Finding, otherDataIn, standardsOf } from './regressions.ts';
import { readResults, type Recorded, recordedSchema } from './results-file.ts';

export interface GateOptions extends RunOptions {
  /** A results file, or a folder of them, to judge in place of running anything. */
  current?: string;
}

export interface GateResult {
  ok: boolean;
  findings: Finding[];
  /** The pages of the campaigns that were run. */
  reports: string[];
}

/**
 * Runs the command behind each committed results file, on today's code and profiles, and judges
 * what it gives. The time limit is for all of them together.
 */
export async function gate(committed: string[], options: GateOptions = {}): Promise<GateResult> {
  const references = committed.flatMap(filesIn).map((path) => readReference(path, options));
  if (references.length === 0) {
    throw new BadInputError(`There is no results file in ${committed.join(', ')}. Commit one.`);
  }
  const { timeLimitSeconds } = options;
  const startMs = Date.now();
  const findings: Finding[] = [];
  const reports: string[] = [];
  for (const [at, reference] of references.entries()) {
    const spent = at === 0 ? 0 : (Date.now() - startMs) / 1000;
    // With the time gone, a moment is still enough to collect the trials that are stored.
    const left =
      timeLimitSeconds && Math.max(timeLimitSeconds - spent, Math.min(timeLimitSeconds, 1));
    try {
      const judged =
        options.current !== undefined
          ? judgeFiles(reference, options.current)
          : await runAndJudge(reference, { ...options, timeLimitSeconds: left });
      findings.push(...judged.findings);
      reports.push(...judged.reports);
    } catch (error) {
      if (!(error instanceof NoResult)) throw error;
      const places = reference.tables.map(({ study, id }) => ({ study, table: id }));
      findings.push(
        ...places.map((place): Finding => ({
          ...place,
          outcome: 'missing',
          message: error.message,
        })),
      );
    }
  }
  return { ok: findings.every(({ outcome }) => outcome === 'passed'), findings, reports };
}

/** A study that no longer loads, or a broken file of new results, is the gate's to report. */
class NoResult extends Error {}

function asNoResult(error: unknown): never {
  throw error instanceof BadInputError ? new NoResult(error.message) : error;
}

function readReference(path: string, { monitor }: GateOptions): Recorded {
  const reference = readResults(path);
  const unjudged = reference.tables.flatMap((table) => {
    const names = Object.entries(table.metrics)
      .filter(([, { leastEffect, timed }]) => leastEffect === undefined && !timed)
      .map(([name]) => name);
    if (names.length === 0 || standardsOf(table).length > 0) return names;
    throw new BadInputError(
      `The results of ${table.study} declare no least effect for ${names.join(' or ')}. ` +
        'Give a metric a `leastEffect`, which may be 0, and write the results again.',
    );
  });
  if (unjudged.length > 0) {
    monitor?.notify(
      `${path}: not judged, as they have no least effect: ${distinct(unjudged).join(', ')}.`,
    );
  }
  return reference;
}

function filesIn(path: string): string[] {
  if (!existsSync(path) || !statSync(path).isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => /^[^.].*\.json$/i.test(name));
  return names.sort().map((name) => join(path, name));
}

function judgeFiles(reference: Recorded, current: string) {
  try {
    const all = filesIn(current).map(readResults);
    // Two ablations of a study have tables of one name, so the same command's comes first.
    const same = all.filter(
      ({ kind, spec }) => kind === reference.kind && isDeepStrictEqual(spec, reference.spec),
    );
    const tables = [...same, ...all].flatMap(({ tables }) => tables);
    return { findings: compareResults(reference, tables), reports: [] };
  } catch (error) {
    return asNoResult(error);
  }
}

async function runAndJudge(reference: Recorded, given: RunOptions) {
  const options = { ...given, backend: given.backend ?? reference.backend };
  const plan = await planAgain(reference, options.backend).catch(asNoResult);
  const otherData = reference.tables.flatMap((table) => {
    const now = plan.tables.find(
      (one) => one.table.study === table.study && one.table.id === table.id,
    );
    return now ? otherDataIn(table, now) : [];
  });
  if (otherData.length > 0) return { findings: otherData, reports: [] };

  const { report, ...results } = await draw(await runCampaign(plan, options), options.store);
  if (results.status === 'paused') options.monitor?.notify('The time limit was reached.');
  const { tables } = recordedSchema.parse(toDocument(results));
  const findings = compareResults(reference, tables).map((finding) => {
    const { missing } =
      results.omitted?.find(({ study, id }) => study === finding.study && id === finding.table) ??
      {};
    return missing
      ? { ...finding, message: `Skipped. ${missing.reason} ${missing.command ?? ''}`.trim() }
      : finding;
  });
  return { findings, reports: [report] };
}

async function planAgain(
  { kind, studies, spec }: Recorded,
  backend: string,
): Promise<CampaignPlan> {
  return planCampaign(kind, await Promise.all(studies.map(loadStudy)), { ...spec, backend });
}
