/** Writes the results file that `verify`, `gate` and the docs start from. */
import { existsSync } from 'node:fs';
import { BadInputError, digestOf, writeAtomically } from '@siglab/core';
import type { CampaignPlan } from '@siglab/experiments';
import { type Results, toDocument } from '@siglab/reports';
import { currentMachine, isSameMachineType } from '@siglab/tracking';
import stringify from 'json-stringify-pretty-compact';
import { z } from 'zod';
import { checkOutputs } from '../tools/outputs.ts';
import { packed } from './packing.ts';
import { readResults, type Recorded, recordedSchema } from './results-file.ts';

export interface SaveOptions {
  /** A results file to write. If it holds other tables of the same command, they are kept. */
  save?: string;
  /** Replaces what the file has of the tables that are run. */
  force?: boolean;
}

type Planned = Pick<CampaignPlan['campaign'], 'kind' | 'studies' | 'spec' | 'backend'>;

/** Refuses, before any time is spent, to lose what the file holds. */
export function checkSaving({ campaign }: CampaignPlan, path: string, force?: boolean): void {
  const earlier = extendable(path, campaign);
  const isAddition = earlier?.tables.every(
    (old) => !campaign.tables.some((one) => isSame(old, one)),
  );
  checkOutputs({ paths: [path], inputs: [], force: force || isAddition, option: '--save' });
}

export function saveResults(results: Results, path: string): void {
  const now = recordedSchema.parse(toDocument(results));
  const tables = now.tables.map((table) => ({ ...table, code: now.code }));
  const earlier = extendable(path, results);
  const whole = earlier ? withEarlier({ ...now, tables }, earlier) : { ...now, tables };
  writeAtomically(path, `${stringify(packed(whole), { maxLength: 240 })}\n`);
}

/** What the file holds, if it differs from this command in nothing but its tables. */
function extendable(path: string, planned: Planned): Recorded | undefined {
  if (!existsSync(path) || planned.kind !== 'reproduce') return undefined;
  const commandOf = ({ kind, studies, backend, spec: { table, also, ...spec } }: Planned) =>
    digestOf([kind, studies, backend, spec]);
  try {
    const earlier = readResults(path);
    const { machine } = earlier;
    const isFromHere = machine && isSameMachineType({ ...machine, ...currentMachine() }, machine);
    return isFromHere && commandOf(earlier) === commandOf(planned) ? earlier : undefined;
  } catch (error) {
    if (error instanceof BadInputError) return undefined;
    throw error;
  }
}

const choiceSchema = z.object({
  table: z.string().optional(),
  also: z.array(z.string()).default([]),
});

/** The spec comes to name every table, so that the gate runs them all. */
function withEarlier(now: Recorded, earlier: Recorded): Recorded {
  const [asked, before] = [now, earlier].map(({ spec }) => choiceSchema.parse(spec));
  const isWhole = asked.table === undefined;
  // A whole run lists every table that its studies still have.
  const kept = earlier.tables.filter((old) =>
    isWhole
      ? now.omitted.some((one) => isSame(old, one))
      : !now.tables.some((one) => isSame(old, one)),
  );
  const tables = isWhole ? [...now.tables, ...kept] : [...kept, ...now.tables];
  const further = isWhole
    ? [...asked.also, ...kept.map(({ id }) => id)]
    : [...before.also, ...now.tables.map(({ id }) => id)];
  const base = isWhole ? now : earlier;
  const keptClaims = earlier.claims.filter(({ study, table }) =>
    kept.some((one) => isSame(one, { study, id: table })),
  );
  return {
    ...base,
    spec: { ...base.spec, also: further.length > 0 ? [...new Set(further)] : undefined },
    tables,
    omitted: base.omitted.filter((one) => !tables.some((table) => isSame(table, one))),
    claims: isWhole ? [...now.claims, ...keptClaims] : [...keptClaims, ...now.claims],
  };
}

function isSame(one: { study: string; id: string }, other: { study: string; id: string }) {
  return one.study === other.study && one.id === other.id;
}
