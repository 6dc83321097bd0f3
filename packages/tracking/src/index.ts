export { currentCode, currentMachine, type StudySource } from './provenance.ts';
export {
  type Campaign,
  type Slot,
  slotsOf,
  type StoredPoint,
  type StoredRow,
  type StoredSearch,
} from './campaign.ts';
export { type CampaignOutput, campaignOutputs, CampaignStore } from './campaign-store.ts';
export { artifactNames, type Claim, type Figure, type Metric, type Panel } from './presentation.ts';
export type { Reproduction, StoredTable } from './reproduction.ts';
export { type Fold, type Split, splitSchema } from './split.ts';
export type { DataSource, Outcome, Run, Trial } from './run.ts';
export { RunStore, type RunWriter } from './run-store.ts';
