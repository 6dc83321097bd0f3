import { BadInputError, digestOf, distinct, MissingDataError, sha256 } from '@siglab/core';
import { defaultBackend } from '@siglab/nn';
import { type Campaign, currentCode, type OmittedTable } from '@siglab/tracking';
import { choose } from '../choices.ts';
import { mergeSettings } from '../settings.ts';
import { type Profile, profiles, type Study } from '../study.ts';
import { inRounds, type RunRound } from './rounds.ts';
import { isIncluded } from './rows.ts';
import { type Kind, parseSpec, type Spec, type SpecInput } from './spec.ts';
import { namesOf, planTable, type TablePlan } from './table.ts';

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
  { backend = defaultBackend(), ...given }: SpecInput & { backend?: string },
): Promise<CampaignPlan> {
  const { settings, ...parsed } = parseSpec(kind, given);
  const profile = choose('profile', parsed.profile ?? 'quick', profiles);
  const overridesOf = (study: Study) => mergeSettings(study, ...[settings].flat());
  const { chosen, omitted } = chooseTables(kind, studies, { ...parsed, profile });
  const plans: TablePlan[] = [];
  const absences: MissingDataError[] = [];
  for (const { study, table } of chosen) {
    const overrides = overridesOf(study);
    try {
      plans.push(await planTable({ kind, study, profile, overrides, spec: { ...parsed, table } }));
    } catch (error) {
      if (!(error instanceof MissingDataError) || table === undefined) throw error;
      const { reason, command } = error;
      omitted.push({ ...outlineOf(study, table), missing: { reason, command } });
      absences.push(error);
    }
  }
  if (plans.length === 0) throw absences[0];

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
      studies: studies.map((study) => namesOf(study).studyFile ?? study.name),
      spec,
      profile,
      overrides,
      backend,
      status: 'running',
      startedAt: new Date().toISOString(),
      tables: plans.map(({ table }) => table),
      omitted,
      papers: Object.fromEntries(
        studies.flatMap(({ name, paper }) => (paper ? [[name, paper]] : [])),
      ),
    },
    tables: plans,
    proceed(runRound) {
      const perform = inRounds(runRound);
      return Promise.all(plans.map(({ fill }) => fill(perform)));
    },
  };
}

/** `reproduce` takes the profile's tables, or each of the wanted name. The others make one a study. */
function chooseTables(kind: Kind, studies: readonly Study[], spec: Spec & { profile: Profile }) {
  const { table: wanted, also = [], profile } = spec;
  const omitted: OmittedTable[] = [];
  if (kind !== 'reproduce')
    return { chosen: studies.map((study) => ({ study, table: wanted })), omitted };
  const all = studies.flatMap((study) =>
    Object.keys(study.tables).map((table) => ({ study, table })),
  );
  const ids = distinct(all.map(({ table }) => table));
  const named = [wanted ?? [], also].flat().map((id) => choose('table', id, ids));
  const chosen = all.filter(
    ({ study, table }) =>
      named.includes(table) || (wanted === undefined && isIncluded(study.tables[table], profile)),
  );
  if (chosen.length === 0) {
    throw new BadInputError(
      `No table is in the ${profile} profile. Name one with --table: ${ids.join(', ')}.`,
    );
  }
  const others = wanted === undefined ? all.filter((one) => !chosen.includes(one)) : [];
  return { chosen, omitted: others.map(({ study, table }) => outlineOf(study, table)) };
}

function outlineOf(study: Study, id: string): OmittedTable {
  const { title, claims = {} } = study.tables[id];
  return { ...namesOf(study), id, title, claims };
}
