export { currentCode, currentMachine, type StudySource } from './provenance.ts';
export {
  artifactNames,
  type Figure,
  type Metric,
  type Panel,
  type Reproduction,
  type StoredTable,
} from './reproduction.ts';
export type { DataSource, Outcome, Run, Trial } from './run.ts';
export { RunStore, type RunWriter } from './run-store.ts';
