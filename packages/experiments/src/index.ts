export * from './campaigns/index.ts';
export { runTrial, type TrialOptions } from './run-study.ts';
export { type Executor, type ExecutorOptions, withExecutor } from './executors/executor.ts';
export { runArrayTask } from './executors/slurm/array-task.ts';
export { serveJobs } from './executors/worker.ts';
export { engineOf } from './engine.ts';
export type { Monitor, TrialMonitor } from './runner.ts';
export { describeSettings, mergeSettings, type SettingDescription } from './settings.ts';
export { studies, studyNamed } from './studies/index.ts';
export {
  defineStudy,
  type Claim,
  type Item,
  type Profile,
  type Row,
  type Settings,
  type Sharing,
  type Study,
  type Table,
  type TrialContext,
} from './study.ts';
export * from './knowledge/index.ts';
export * from './search/index.ts';
export * from './training/index.ts';
export { type AddedRow, type Addition, addRows } from './added-rows.ts';
export type { CampaignPlan } from './campaigns/campaign.ts';
export { choose, wholeNumber } from './choices.ts';
export { planOf } from './plan.ts';
export { digits } from './studies/digits/index.ts';
export { radio } from './studies/radio/index.ts';
export { radioLesson } from './studies/radio/lesson.ts';
export { networkSeparator } from './studies/radio/network-separator.ts';
export { gatedNetwork } from './studies/digits/gated-network.ts';
export { closestPairSearch } from './studies/digits/closest-pair.ts';
export { type DigitPair, digitsSchema, studiedPairs } from './studies/digits/config.ts';
export { digitsModelFormat, separateMixture } from './studies/digits/separator.ts';
export { helpWithShipFeatures } from './studies/ships/prepare-inputs.ts';
export { vsp } from './studies/vsp/index.ts';
export { ships } from './studies/ships/index.ts';
export { type ClassifyingOptions, classifySounds } from './studies/ships/classify.ts';
export { shipsModelFormat } from './studies/ships/recogniser.ts';
export { fitPropeller } from './studies/ships/spectra/fit-propeller.ts';
export { elastic } from './studies/elastic/index.ts';
export { separateByNetwork, shareRemainder } from './studies/elastic/separation.ts';
export { propagatorEngine, trackedInversion } from './studies/elastic/tracked-inversion.ts';
