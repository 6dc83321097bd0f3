import { relative, sep } from 'node:path';
import { BadInputError, distinct } from '@siglab/core';
import type { Figure, Slot, Split, StoredTable } from '@siglab/tracking';
import { choose } from '../choices.ts';
import { type Plan, planTrial } from '../plan.ts';
import type { Study } from '../study.ts';
import { baselineOf, claimsAbout } from './contests.ts';
import { designFolds } from './folds.ts';
import type { Perform } from './rounds.ts';
import { type Brief, designRows, type RowDesign, type RowsDesign } from './rows.ts';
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

export async function planTable(asked: Brief): Promise<TablePlan> {
  refuseIdleTuning(asked);
  const design = designRows(asked);
  const brief = withOwnFolds(asked, design);
  const { study, profile, spec } = brief;
  const metrics = metricsOf(study, design);
  const rows = withTuning(brief, design.rows, Object.keys(metrics));
  const plans = rows.map(({ settings }) => planTrial(study, profile, settings));
  const { tests, validations, notes } = designFolds(brief, plans);
  const deterministic = spec.over ? undefined : design.deterministic;
  const seeds = deterministic ? 1 : (spec.seeds ?? defaultSeeds(brief, design, tests.length));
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
  const captions = plans.map(({ study, config, data }) => study.caption?.(config, data));
  const table: StoredTable = {
    ...namesOf(study),
    id: design.id,
    title: design.title,
    caption:
      distinct([design.caption, ...captions])
        .filter(Boolean)
        .join(' ') || undefined,
    publishedIn: design.publishedIn,
    deterministic,
    notes,
    metrics: { ...metrics, ...familiesOf(plans[0], design) },
    generated: study.generated ?? false,
    rows: rows.map(({ name, note, levels, series, at, published }) => ({
      ...{ name, note, levels, series, at, published },
      trials: slotsFor(tests, seeds),
    })),
    baseline: baselineOf(rows, design.baseline, spec.baseline),
    claims: claimsAbout(rows, design.claims ?? {}, study, Object.keys(metrics)),
    searches: [],
    figures: (design.figures ?? []).flatMap((figure) => figureOf(names, figure)),
  };

  const fillRow = async (at: number, perform: Perform) => {
    const { name: row, series, tuner } = rows[at];
    const { trials } = table.rows[at];
    if (!tuner) return perform({ plan: plans[at], row, series, slots: trials });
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

/** A results file is committed and shared, so it holds no absolute path. */
export function namesOf({ name, title, source }: Study) {
  const studyFile = source?.file && `./${relative('.', source.file).replaceAll(sep, '/')}`;
  return { study: name, studyTitle: title, studyFile };
}

/** In a sweep, folds are the search's and not the table's. */
function withOwnFolds(brief: Brief, design: RowsDesign): Brief {
  const { kind, profile, spec } = brief;
  const folds = design.profiles?.[profile]?.folds ?? design.folds;
  if (folds === undefined || kind === 'sweep') return brief;
  return { ...brief, spec: { folds, allowRareClasses: design.allowRareClasses, ...spec } };
}

function metricsOf({ metrics }: Study, { id, metrics: shown }: RowsDesign) {
  const all = Object.keys(metrics);
  const names = (shown ?? all)
    .filter((name) => !name.endsWith('.*'))
    .map((name) => choose(`metric for table "${id}" named`, name, all));
  return Object.fromEntries(names.map((name) => [name, metrics[name]]));
}

/** The data's own metrics that the table asks for, as `recall.*`. */
function familiesOf({ study, data }: Plan, { metrics: shown = [] }: RowsDesign) {
  const all = Object.entries(study.metricsOfData?.(data) ?? {});
  return Object.fromEntries(all.filter(([name]) => shown.includes(name.replace(/\..*/s, '.*'))));
}

/** A lone row is compared with itself tuned. Of several rows each is tuned, so that none is favoured. */
function withTuning(
  brief: Brief,
  rows: RowDesign[],
  metrics: string[],
): (RowDesign & { tuner?: Tuner })[] {
  if (!brief.spec.over) return rows;
  if (rows.length === 1) {
    const tuned = {
      ...rows[0],
      name: `tuned ${rows[0].name}`,
      note: undefined,
      series: undefined,
      published: undefined,
    };
    return [rows[0], { ...tuned, tuner: new Tuner(brief, tuned, metrics) }];
  }
  return rows.map((row) => {
    const tuner = new Tuner(brief, row, metrics);
    const key = tuner.keys.find((swept) => row.defining.includes(swept));
    if (key === undefined) return { ...row, tuner };
    throw new BadInputError(
      `${key} cannot be searched here: it defines row "${row.name}". Search other settings.`,
    );
  });
}

/** One run of each row cannot tell a difference from luck, so only `reproduce` settles for it. */
function defaultSeeds({ kind, study, profile }: Brief, design: RowsDesign, folds: number): number {
  const seeds = design.profiles?.[profile]?.seeds ?? design.seeds ?? study.profiles[profile].seeds;
  if (kind === 'reproduce') return seeds;
  return folds > 1 ? 1 : Math.max(seeds, 3);
}

function slotsFor(splits: (Split | undefined)[], seeds: number): Slot[] {
  return Array.from({ length: seeds }, (_, seed) =>
    splits.map((split) => ({ seed, split })),
  ).flat();
}

function figureOf(rows: string[], figure: Figure): Figure[] {
  if (!('panels' in figure)) return [figure];
  const panels = figure.panels.filter(({ row }) => rows.includes(row));
  return panels.length > 0 ? [{ ...figure, panels }] : [];
}
