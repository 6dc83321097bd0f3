export { currentCode, currentMachine, machineSchema, type StudySource } from './provenance.ts';
export {
  type Campaign,
  placeOf,
  type Slot,
  slotsOf,
  type StoredPoint,
  type StoredRow,
  type StoredSearch,
  type StoredTable,
} from './campaign.ts';
export { type CampaignOutput, campaignOutputs, CampaignStore } from './campaign-store.ts';
export {
  type MirrorOptions,
  sync,
  type SyncOptions,
  type SyncResult,
  withMlflow,
} from './mlflow/index.ts';
export { artifactNames, type Claim, type Figure, type Metric, type Panel } from './presentation.ts';
export { type Fold, type Split, splitSchema } from './split.ts';
export type { DataSource, Outcome, Run, Trial } from './run.ts';
export { type Ending, identityOf, isSettled, type TrialSpec, trialSpecSchema } from './run.ts';
export { isFullDisk } from './run-files.ts';
export { metricSchema } from './presentation.ts';
export { differingKeys, flattened, type RunQuery, selectRuns, statusOfRun } from './run-query.ts';
export { RunStore } from './run-store.ts';
export type { Checkpoint, RunWriter } from './run-writer.ts';
export { readVersioned, writeVersioned } from './versioned-json.ts';
