import { BadInputError } from '@siglab/core';
import type { Claim, Figure, Slot, Split, StoredTable } from '@siglab/tracking';
import { choose } from '../choices.ts';
import { planTrial } from '../plan.ts';
import { designFolds } from './folds.ts';
import type { Perform } from './rounds.ts';
import { type Brief, designRows, type RowDesign } from './rows.ts';
import { refuseIdleTuning, Tuner } from './tuning.ts';

/** A table whose every config, data set and fold has been checked. */
export interface TablePlan {
  /** Its slots and searches are filled in as `fill` goes. */
  table: StoredTable;
  /** The data's name. */
  data: string;
  dataDigests: string[];
  /** If no point of a search fails. */
  trialCount: number;
  fill(perform: Perform): Promise<unknown>;
}

const mostTrials = 100_000;

export async function planTable(brief: Brief): Promise<TablePlan> {
  refuseIdleTuning(brief);
  const { study, profile, spec } = brief;
  const design = designRows(brief);
  const rows = withTuning(brief, design.rows);
  const plans = rows.map(({ settings }) => planTrial(study, profile, settings));
  const { tests, validations, notes } = designFolds(brief, plans);
  const seeds = spec.seeds ?? defaultSeeds(brief, tests.length);
  const searchSlots = (test?: Split) => slotsFor(validations(test), spec.searchSeeds ?? 1);
  const evaluations = rows.reduce((sum, { tuner }) => sum + (tuner?.evaluations ?? 0), 0);
  const trialCount = tests.length * (rows.length * seeds + evaluations * searchSlots().length);
  if (trialCount > mostTrials) {
    throw new BadInputError(
      `That would be ${trialCount} trials, and the limit is ${mostTrials}. ` +
        'Use fewer rows, points, folds or seeds.',
    );
  }
  for (const { tuner } of rows) await tuner?.check();

  const names = rows.map(({ name }) => name);
  const declared = names.find((name) => name === design.baseline);
  const table: StoredTable = {
    study: study.name,
    studyTitle: study.title,
    id: design.id,
    title: design.title,
    notes,
    metrics: study.metrics,
    generated: study.generated ?? false,
    rows: rows.map(({ name, note, levels }) => ({
      name,
      note,
      levels,
      trials: slotsFor(tests, seeds),
    })),
    baseline: choose('baseline row', spec.baseline ?? declared ?? names[0], names),
    claims: claimsAbout(names, design.claims, brief),
    searches: [],
    figures: design.figures.flatMap((figure) => figureOf(names, figure)),
  };

  const fillRow = async (at: number, perform: Perform) => {
    const { name: row, tuner } = rows[at];
    const { trials } = table.rows[at];
    if (!tuner) return perform({ plan: plans[at], row, slots: trials });
    const tuneAndTest = async (test?: Split) => {
      const record = tuner.record(test?.outer?.index);
      table.searches.push(record);
      const winner = await tuner.run(record, searchSlots(test), perform);
      const slots = trials.filter(({ split }) => split === test);
      if (winner) await perform({ plan: planTrial(study, profile, winner), row, slots });
    };
    return Promise.all(tests.map(tuneAndTest));
  };
  const fill = (perform: Perform) => {
    const named: Perform = (job) => perform({ ...job, table: `${table.study}, ${table.id}` });
    return Promise.all(rows.map((_, at) => fillRow(at, named)));
  };
  return {
    table,
    data: plans[0].data.name,
    dataDigests: plans.map(({ data }) => data.digest),
    trialCount,
    fill,
  };
}

/** A lone row is compared with itself tuned. Of several rows each is tuned, so that none is favoured. */
function withTuning(brief: Brief, rows: RowDesign[]): (RowDesign & { tuner?: Tuner })[] {
  if (!brief.spec.over) return rows;
  if (rows.length === 1) {
    const tuned = { ...rows[0], name: `tuned ${rows[0].name}`, note: undefined };
    return [rows[0], { ...tuned, tuner: new Tuner(brief, tuned) }];
  }
  return rows.map((row) => {
    const tuner = new Tuner(brief, row);
    const key = tuner.keys.find((swept) => row.defining.includes(swept));
    if (key === undefined) return { ...row, tuner };
    throw new BadInputError(
      `${key} cannot be searched here: it defines row "${row.name}". Search other settings.`,
    );
  });
}

/** One run of each row cannot tell a difference from luck, so only `reproduce` settles for it. */
function defaultSeeds({ kind, study, profile }: Brief, folds: number): number {
  const { seeds } = study.profiles[profile];
  if (kind === 'reproduce') return seeds;
  return folds > 1 ? 1 : Math.max(seeds, 3);
}

function slotsFor(splits: (Split | undefined)[], seeds: number): Slot[] {
  return Array.from({ length: seeds }, (_, seed) =>
    splits.map((split) => ({ seed, split })),
  ).flat();
}

function claimsAbout(rows: string[], claims: Record<string, Claim>, { study }: Brief) {
  const allRows = Object.values(study.tables).flatMap((table) => Object.keys(table.rows));
  const testable = Object.entries(claims).filter(([id, { better, than, on }]) => {
    choose(`metric for claim "${id}" named`, on, Object.keys(study.metrics));
    const sides = [better, than].map((row) => choose(`row for claim "${id}" named`, row, allRows));
    return sides.every((row) => rows.includes(row));
  });
  return Object.fromEntries(testable);
}

function figureOf(rows: string[], figure: Figure): Figure[] {
  if (figure.kind === 'curves') return [figure];
  const panels = figure.panels.filter(({ row }) => rows.includes(row));
  return panels.length > 0 ? [{ ...figure, panels }] : [];
}
