export {
  currentCode,
  currentMachine,
  isSameMachineType,
  machineSchema,
  type StudySource,
} from './provenance.ts';
export {
  type Campaign,
  type OmittedTable,
  placeOf,
  type Slot,
  slotsOf,
  type StoredPoint,
  type StoredRow,
  type StoredSearch,
  type StoredTable,
} from './campaign.ts';
export {
  type Annotations,
  annotationsSchema,
  type Figure,
  figureSchema,
  type Mark,
  type Panel,
} from './figure.ts';
export { differingKeys, flattened, formatSettings, isGroup } from './dotted-keys.ts';
export { Leases } from './leases.ts';
export { CampaignStore } from './campaign-store.ts';
export {
  type MirrorOptions,
  sync,
  type SyncOptions,
  type SyncResult,
  withMlflow,
} from './mlflow/index.ts';
export {
  artifactNames,
  type Claim,
  type Metric,
  metricSchema,
  type Paper,
} from './presentation.ts';
export { type Fold, type Split, splitSchema } from './split.ts';
export {
  type DataSource,
  type Ending,
  identityOf,
  isSettled,
  type Run,
  type TrialSpec,
  trialSpecSchema,
} from './run.ts';
export { isFullDisk } from './run-files.ts';
export { type RunQuery, selectRuns, statusOfRun } from './run-query.ts';
export { RunStore } from './run-store.ts';
export type { Checkpoint, RunWriter } from './run-writer.ts';
export { readVersioned, writeVersioned } from './versioned-json.ts';
