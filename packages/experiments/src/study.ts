/** What a study declares. */
import type { Claim, DataSource, Figure, Metric, Paper, StudySource } from '@siglab/tracking';
import type { z } from 'zod';
import type { TrialContext } from './trial-context.ts';

export type * from './trial-context.ts';
export type { Claim, DataSource, Figure, Metric };

export const profiles = ['quick', 'standard', 'paper'] as const;
export type Profile = (typeof profiles)[number];

/** Any part of a config. Groups of settings merge; a list is replaced whole. */
export type Settings<Config> = {
  [Key in keyof Config]?: Config[Key] extends Record<string, unknown>
    ? Settings<Config[Key]>
    : Config[Key];
};

/** One example of a study's data, as far as dividing it into folds is concerned. */
export interface Item {
  /** Folds get equal shares of each label. */
  label?: string | number;
  /** Items of one group, such as the segments of a recording, are never on both sides. */
  group?: string | number;
  /** Marks the study's own test set. If no item is marked, that is the first of five folds. */
  test?: boolean;
}

export interface Row<Config> {
  /** What makes the row the method that it is named for. Users cannot override these. */
  settings: Settings<Config>;
  /** The row's own budget and tuning in each profile. Users can override these. */
  profiles?: Partial<Record<Profile, Settings<Config>>>;
  note?: string;
  /** The profiles that run it. All by default. */
  includedIn?: readonly Profile[];
  /** In a table of methods against a setting, the method. Claims and the baseline may name it. */
  series?: string;
  /** The setting's value. The row is compared with the baseline's row at the same value. */
  at?: number;
  /** The paper's figures, by metric. */
  published?: Record<string, number>;
}

/** How often a table's rows are run. */
export interface Repeats {
  /** The profile's by default. */
  seeds?: number;
  /** Cross-validates over the study's items. */
  folds?: number;
}

export interface Table<Config> extends Repeats {
  title: string;
  /** A sentence under the title. The study's `caption` follows it. */
  caption?: string;
  /** What all rows share, and the table is named for. Users cannot override these. */
  settings?: Settings<Config>;
  /** The table's own size in each profile. Users can override it. */
  profiles?: Partial<Record<Profile, Repeats & { settings?: Settings<Config> }>>;
  /** The profiles that run it unasked. All by default. The others need `--table`. */
  includedIn?: readonly Profile[];
  /** Which of the study's it shows. All by default. If any table chooses, a row may lack some. */
  metrics?: readonly string[];
  /** No seed changes a result, so it runs once and its claims need no test. */
  deterministic?: boolean;
  /** Accepts a class that is too rare to be in every fold, and says so. */
  allowRareClasses?: boolean;
  rows: Record<string, Row<Config>>;
  /** The row or series that the others are compared with. The first by default. */
  baseline?: string;
  /** Where the rows' published figures stand, and how far they compare with ours. */
  publishedIn?: string;
  /** By id. */
  claims?: Record<string, Claim>;
  figures?: Figure[];
}

/**
 * An experiment, declared. A trial's config is built up in this order: the schema's defaults, the
 * profile, the table's profile, the table, the row, the row's profile, and the user's settings.
 */
export interface Study<
  Config = Record<string, unknown>,
  Data extends DataSource = DataSource,
  MetricName extends string = string,
  Parts extends object = object,
> {
  name: string;
  title: string;
  paper?: Paper;
  /** Nested objects whose every setting has a default and a description. */
  config: z.ZodType<Config>;
  profiles: Record<Profile, { seeds: number; settings?: NoInfer<Settings<Config>> }>;
  metrics: Record<MetricName, Metric>;
  /** Metrics that depend on the data, such as `recall.tug`. A table shows them as `recall.*`. */
  metricsOfData?(data: NoInfer<Data>): Record<string, Metric>;
  /**
   * Loads and checks the data. It is called for every config before any training starts. Where it
   * throws a MissingDataError, `reproduce` skips the table.
   */
  data(config: NoInfer<Config>): Data;
  /** What a table must say of its data, such as the unit of its split. Rows that differ say both. */
  caption?(config: NoInfer<Config>, data: NoInfer<Data>): string;
  /**
   * Tasks of `progress` whose work is kept for later trials. A time estimate counts each once, and
   * tells their kinds apart by what follows a colon, as in "features: log-mel".
   */
  cachedTasks?: readonly string[];
  /** Settings that cut a trial's first stages short, so that an estimate can time its training. */
  standIn?(config: NoInfer<Config>): NoInfer<Settings<Config>>;
  /** For sweeps and folds: the data's examples, which the trial uses as `context.items` says. */
  items?(data: NoInfer<Data>): Item[];
  /** In place of `items`: all data is drawn from `context.random`, so each fold is a new draw. */
  generated?: boolean;
  /** The exceptions: a config with one fixed data set has nothing to hold out. */
  hasFixedData?(config: NoInfer<Config>): boolean;
  /** The network, the loss and whatever else a row from `addRows` may replace. */
  parts?(config: NoInfer<Config>): Parts;
  /** Must return every metric, unless a table chooses its own. */
  trial(
    config: NoInfer<Config>,
    context: TrialContext,
    data: NoInfer<Data>,
    parts?: NoInfer<Parts>,
  ): Promise<Partial<Record<NoInfer<MetricName>, number>>>;
  tables: Record<string, NoInfer<Table<Config>>>;
  /** The tables that `addRows` adds to when it names none. All by default. */
  tablesForRows?: readonly string[];
  /** Says when a trial is really a built-in study's, so that its stored runs are reused. */
  inherited?(config: NoInfer<Config>): { study: Study; config: Record<string, unknown> } | false;
  /** Where a user's own study came from. `loadStudy` fills it in. */
  source?: StudySource;
}

/** Checks a study's settings, data and metrics against each other's types. */
export function defineStudy<
  Config extends Record<string, unknown>,
  Data extends DataSource,
  MetricName extends string,
  Parts extends object,
>(study: Study<Config, Data, MetricName, Parts>): Study<Config, Data, MetricName, Parts> {
  return study;
}
