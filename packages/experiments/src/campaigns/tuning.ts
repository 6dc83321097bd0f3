import { BadInputError } from '@siglab/core';
import type { Slot, StoredSearch } from '@siglab/tracking';
import { summarise } from '@siglab/statistics';
import { choose } from '../choices.ts';
import { planTrial } from '../plan.ts';
import {
  type Candidate,
  type Dimension,
  planSearch,
  type Point,
  runSearch,
  type Search,
  searchSchema,
  type SearchSpace,
} from '../search/index.ts';
import { type FlatSettings, mergeSettings, toConfig, valueAt } from '../settings.ts';
import type { Perform } from './rounds.ts';
import { type Brief, type RowDesign, spaceOf } from './rows.ts';
import { tuning } from './spec.ts';

/** The search for one row's best settings. */
export class Tuner {
  private readonly search: Search;
  private readonly metric;
  private readonly budgetKey;

  constructor(
    private readonly brief: Brief,
    private readonly row: RowDesign,
    metrics: string[],
  ) {
    const { study, spec } = brief;
    this.metric = choose('metric', spec.metric ?? metrics[0], metrics);
    const wantsHalving = Boolean(spec.budget ?? spec.minBudget ?? spec.halvingFactor);
    this.budgetKey = (spec.halving ?? wantsHalving) ? (spec.budget ?? 'training.steps') : undefined;
    const space = spaceOf(study, spec.over ?? {});
    const isGrid = spec.points === undefined && Object.values(space).every(isListed);
    const method = spec.sampler ?? (isGrid ? 'grid' : 'tpe');
    if (method === 'grid' && spec.points !== undefined) {
      throw new BadInputError('A grid tries all its points. Leave out "points", or the sampler.');
    }
    const { points, roundSize, samplerSeed: seed } = spec;
    const halving = this.budgetKey && this.halvingOf(this.budgetKey, space);
    this.search = searchSchema.parse({ space, method, points, roundSize, seed, halving });
  }

  get keys(): string[] {
    return Object.keys(this.search.space);
  }

  /** How many times a point is scored, over all the rungs. */
  get evaluations(): number {
    return planSearch(this.search).reduce((sum, { points }) => sum + points, 0);
  }

  /**
   * Refuses a point that the study cannot run. TPE's points are not known yet, so each choice and
   * each end of a range must suit the study in at least one of a spread of points.
   */
  async check(): Promise<void> {
    const { space, method, points } = this.search;
    const budgets = planSearch(this.search).map(({ budget }) => budget);
    const refusalOf = (point: Point) =>
      budgets.map((budget) => this.refusalOf(this.settingsAt(point, budget))).find(Boolean);
    const isAdaptive = method === 'tpe';
    const spread = await pointsOf(
      isAdaptive
        ? { ...this.search, method: 'quasi-random', points: Math.min(points, 32) }
        : this.search,
    );
    const atExtremes = ([key, dimension]: [string, Dimension]) =>
      extremesOf(dimension).map((value) => spread.map((point) => ({ ...point, [key]: value })));
    const alternatives = isAdaptive
      ? Object.entries(space).flatMap(atExtremes)
      : spread.map((point) => [point]);
    const unfit = alternatives.find((some) => some.every(refusalOf));
    if (unfit) throw new BadInputError(refusalOf(unfit[0]));
  }

  /** A record for `run` to fill in. */
  record(fold?: number): StoredSearch {
    const { method: sampler, space } = this.search;
    const scales = Object.fromEntries(this.keys.map((key) => [key, scaleOf(space[key])]));
    const { metric, budgetKey } = this;
    return { row: this.row.name, fold, sampler, metric, scales, budgetKey, points: [] };
  }

  /** Scores every point on the same slots, and gives the winner's settings, unless all failed. */
  async run(record: StoredSearch, slots: Slot[], perform: Perform) {
    const rungs = await runSearch(this.search, (round) =>
      Promise.all(round.map((candidate) => this.lossOf(candidate, record, slots, perform))),
    );
    const [best] = rungs[rungs.length - 1];
    if (!Number.isFinite(best.loss)) return undefined;
    record.chosen = best.index + 1;
    return this.settingsAt(best.point);
  }

  private async lossOf(
    { index, point, budget }: Candidate,
    record: StoredSearch,
    slots: Slot[],
    perform: Perform,
  ): Promise<number> {
    const { study, profile } = this.brief;
    const settings = this.settingsAt(point, budget);
    const refusal = this.refusalOf(settings);
    const trials = refusal ? [] : structuredClone(slots);
    record.points.push({ number: index + 1, settings: point, budget, trials, refusal });
    if (refusal) return NaN;

    const at = budget === undefined ? '' : ` at ${this.budgetKey} = ${budget}`;
    const scores = await perform({
      plan: planTrial(study, profile, settings),
      row: this.row.name,
      point: { name: `point ${index + 1}${at}`, settings: point },
      slots: trials,
    });
    const { mean } = summarise(scores.map((metrics) => metrics?.[this.metric] ?? NaN));
    return study.metrics[this.metric].better === 'higher' ? -mean : mean;
  }

  private halvingOf(key: string, space: SearchSpace) {
    const { study, spec } = this.brief;
    const maxBudget = valueAt(this.configOf(this.row.settings), key.split('.'));
    if (typeof maxBudget !== 'number' || !Number.isInteger(maxBudget) || key in space) {
      throw new BadInputError(
        `Halving cannot raise ${key}: its budget must be a whole-number setting of ${study.name} ` +
          'that is not swept. Name one with "budget".',
      );
    }
    const { halvingFactor: factor = 3, minBudget = Math.ceil(maxBudget / factor ** 2) } = spec;
    if (minBudget < maxBudget) return { minBudget, maxBudget, factor };
    throw new BadInputError(
      `Halving starts at ${minBudget}, which is not below the full ${key} of ${maxBudget}. ` +
        `Lower "minBudget" or raise ${key}.`,
    );
  }

  private settingsAt(point: Point, budget?: number): FlatSettings {
    const budgeted = this.budgetKey && budget ? { [this.budgetKey]: budget } : {};
    return { ...this.row.settings, ...point, ...budgeted };
  }

  private refusalOf(settings: FlatSettings): string | undefined {
    try {
      this.configOf(settings);
      return undefined;
    } catch (error) {
      if (error instanceof BadInputError) return error.message;
      throw error;
    }
  }

  private configOf(settings: FlatSettings) {
    const { study, profile } = this.brief;
    return toConfig(study, mergeSettings(study, study.profiles[profile].settings, settings));
  }
}

/** Options that would otherwise be ignored in silence. */
export function refuseIdleTuning({ kind, spec }: Brief): void {
  if (spec.over) return;
  const idle = [...Object.keys(tuning), 'innerFolds'].find((field) => field in spec);
  if (idle === undefined && kind !== 'sweep') return;
  throw new BadInputError(
    `${idle === undefined ? 'A sweep' : `"${idle}"`} needs settings to search. ` +
      'Give them with --over, as in --over training.learningRate=1e-4..1e-2:log.',
  );
}

/** The points of a search that does not adapt. */
async function pointsOf(search: Search): Promise<Point[]> {
  const [all] = await runSearch({ ...search, halving: undefined }, async (round) =>
    round.map(() => 0),
  );
  return all.map(({ point }) => point);
}

function isListed(dimension: Dimension): boolean {
  return 'choices' in dimension || dimension.points !== undefined;
}

function extremesOf(dimension: Dimension): unknown[] {
  return 'choices' in dimension ? dimension.choices : [dimension.low, dimension.high];
}

function scaleOf(dimension: Dimension): StoredSearch['scales'][string] {
  if ('choices' in dimension) return 'choice';
  return dimension.log ? 'log' : 'linear';
}
