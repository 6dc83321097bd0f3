import type { NdArray, Random } from '@siglab/core';
import type { Backend, CompileOptions } from '@siglab/nn';
import type { DataSource, Figure, Metric, StudySource } from '@siglab/tracking';
import type { z } from 'zod';

export type { DataSource, Figure, Metric };

export const profiles = ['quick', 'standard', 'paper'] as const;
export type Profile = (typeof profiles)[number];

/** Any part of a config. Groups of settings merge; a list is replaced whole. */
export type Settings<Config> = {
  [Key in keyof Config]?: Config[Key] extends Record<string, unknown>
    ? Settings<Config[Key]>
    : Config[Key];
};

/** All that a trial may use besides its config and data. */
export interface TrialContext {
  readonly seed: number;
  /** The seed's root. Draw from named streams of it: `random.stream('noise', index)`. */
  readonly random: Random;
  /** The backend and threads, to pass to `compile`. */
  readonly engine: Required<CompileOptions>;
  readonly signal: AbortSignal;
  /** Shows how far a task is, and throws if the run was interrupted. Await it at every step. */
  progress(task: string, done: number, total: number): Promise<void>;
  /** Adds a point to each named history: `log(step, { loss })`. */
  log(step: number, values: Record<string, number>): void;
  /** Records the backend that really ran a step, which may not be the one asked for. */
  ranOn(backend: Backend): void;
  /** Keeps an array for the figures. */
  saveArray(name: string, array: NdArray<Float32Array>): void;
  /** Replaces the run's checkpoint, a safetensors file. */
  saveCheckpoint(bytes: Uint8Array): void;
  /** Keeps the trained model, a safetensors file. */
  saveModel(bytes: Uint8Array): void;
}

export interface Row<Config> {
  /** What makes the row the method that it is named for. Users cannot override these. */
  settings: Settings<Config>;
  /** The row's own budget and tuning in each profile. Users can override these. */
  profiles?: Partial<Record<Profile, Settings<Config>>>;
  note?: string;
}

export interface Table<Config> {
  title: string;
  /** What all rows share, and the table is named for. Users cannot override these. */
  settings?: Settings<Config>;
  rows: Record<string, Row<Config>>;
  figures?: Figure[];
}

/**
 * An experiment, declared. A trial's config is built up in this order: the schema's defaults, the
 * profile, the table, the row, the row's profile, and the user's settings.
 */
export interface Study<
  Config = Record<string, unknown>,
  Data extends DataSource = DataSource,
  MetricName extends string = string,
> {
  name: string;
  title: string;
  /** Nested objects whose every setting has a default and a description. */
  config: z.ZodType<Config>;
  profiles: Record<Profile, { seeds: number; settings?: NoInfer<Settings<Config>> }>;
  metrics: Record<MetricName, Metric>;
  /** Loads and checks the data. It is called for every config before any training starts. */
  data(config: NoInfer<Config>): Data;
  trial(
    config: NoInfer<Config>,
    context: TrialContext,
    data: NoInfer<Data>,
  ): Promise<Record<NoInfer<MetricName>, number>>;
  tables: Record<string, NoInfer<Table<Config>>>;
  /** Where a user's own study came from. `loadStudy` fills it in. */
  source?: StudySource;
}

/** Checks a study's settings, data and metrics against each other's types. */
export function defineStudy<
  Config extends Record<string, unknown>,
  Data extends DataSource,
  MetricName extends string,
>(study: Study<Config, Data, MetricName>): Study<Config, Data, MetricName> {
  return study;
}
