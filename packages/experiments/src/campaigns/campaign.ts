import { relative, sep } from 'node:path';
import { digestOf, sha256 } from '@siglab/core';
import { type Campaign, currentCode } from '@siglab/tracking';
import { choose } from '../choices.ts';
import { mergeSettings } from '../settings.ts';
import { profiles, type Study } from '../study.ts';
import { inRounds, type RunRound } from './rounds.ts';
import { type Kind, parseSpec, type SpecInput } from './spec.ts';
import { planTable, type TablePlan } from './table.ts';

/** A campaign that has been checked, and has not spent any time yet. */
export interface CampaignPlan {
  campaign: Campaign;
  tables: TablePlan[];
  /** Asks for round after round of trials, and records each in `campaign`. */
  proceed(runRound: RunRound): Promise<unknown>;
}

export async function planCampaign(
  kind: Kind,
  studies: readonly Study[],
  { backend = 'native', ...given }: SpecInput & { backend?: string },
): Promise<CampaignPlan> {
  const { settings, ...parsed } = parseSpec(kind, given);
  const profile = choose('profile', parsed.profile ?? 'quick', profiles);
  const overridesOf = (study: Study) => mergeSettings(study, ...[settings].flat());
  const chosen = chosenTables(kind, studies, parsed.table);
  const plans: TablePlan[] = [];
  for (const { study, table } of chosen) {
    const overrides = overridesOf(study);
    plans.push(await planTable({ kind, study, profile, overrides, spec: { ...parsed, table } }));
  }

  const overrides = overridesOf(chosen[0].study);
  const spec = parseSpec(kind, { ...parsed, profile, settings: overrides });
  const code = studies.map(({ name, source }) => [name, currentCode(source).hash]);
  const data = plans.map(({ dataDigests }) => dataDigests);
  // The order of variants and of swept keys matters, so the keys are not sorted.
  const digest = sha256(
    JSON.stringify([{ ...spec, settings: digestOf(overrides) }, backend, code, data]),
  );
  return {
    campaign: {
      id: `${kind}-${digest.slice(0, 12)}`,
      kind,
      studies: studies.map(referenceTo),
      spec,
      profile,
      overrides,
      backend,
      status: 'running',
      startedAt: new Date().toISOString(),
      tables: plans.map(({ table }) => table),
    },
    tables: plans,
    proceed(runRound) {
      const perform = inRounds(runRound);
      return Promise.all(plans.map(({ fill }) => fill(perform)));
    },
  };
}

/** `reproduce` takes every table, or each of the wanted name. The others make one table a study. */
function chosenTables(kind: Kind, studies: readonly Study[], wanted: string | undefined) {
  if (kind !== 'reproduce') return studies.map((study) => ({ study, table: wanted }));
  const all = studies.flatMap((study) =>
    Object.keys(study.tables).map((table) => ({ study, table })),
  );
  if (wanted === undefined) return all;
  const chosen = choose(
    'table',
    wanted,
    all.map(({ table }) => table),
  );
  return all.filter(({ table }) => table === chosen);
}

/** A results file is committed and shared, so it holds no absolute path. */
function referenceTo({ name, source }: Study): string {
  return source?.file ? `./${relative('.', source.file).replaceAll(sep, '/')}` : name;
}
