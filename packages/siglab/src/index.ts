export {
  BadInputError,
  digestOf,
  MissingDataError,
  type NdArray,
  Random,
  sha256,
  zeros,
} from '@siglab/core';
export {
  dataSetNamed,
  dataSets,
  type ElasticModel,
  type ElasticPropagator,
  elasticPropagator,
  type ElasticSurvey,
  fetchDataSet,
  inversionSchema,
  invertWaveforms,
  type Iteration,
  loadDigits,
  type Observations,
  type PropagatorOptions,
  radioMixtures,
  ricker,
  stableStepSeconds,
} from '@siglab/datasets';
export {
  emd,
  fkFilter,
  medianFilter,
  separateByContinuation,
  shipFeatures,
  shipFeatureSettings,
  threeHalvesSpectrum,
  vmd,
  type VmdSettings,
  type VspGather,
  type Wavefields,
} from '@siglab/dsp';
export {
  addRows,
  defineStudy,
  describeSettings,
  digits,
  elastic,
  guidedSchema,
  type GuidedSettings,
  type Item,
  modelFormat,
  type Monitor,
  Predictor,
  radio,
  separateWithKnowledge,
  ships,
  studies,
  type Study,
  train,
  trainingSchema,
  type TrialContext,
  type TrialOptions,
  untrackedContext,
  vsp,
} from '@siglab/experiments';
export {
  encodeNpy,
  encodeSegy,
  encodeWav,
  inspect,
  type Inspection,
  type InspectOptions,
  openAudio,
  openSignal,
  readChannels,
  readNpy,
  readSegy,
  type Segy,
  segyField,
  segyMetres,
  type Signal,
} from '@siglab/formats';
export * from '@siglab/losses';
export * from '@siglab/models';
export {
  adam,
  apply,
  batchNorm,
  bidirectional,
  compile,
  conv2d,
  dense,
  depthwiseConv2d,
  downsample,
  dropout,
  gelu,
  globalLayerNorm,
  initialise,
  layerNorm,
  type Model,
  type OnHost,
  prelu,
  randomKey,
  type Scope,
  sgd,
  startingState,
  tf,
  trainingStep,
  transposedConv2d,
  upsample,
  type Weights,
  withoutGradient,
} from '@siglab/nn';
export { drawPng, type Picture, type Results } from '@siglab/reports';
export {
  type MirrorOptions,
  type Run,
  RunStore,
  sync,
  type SyncOptions,
  type SyncResult,
  withMlflow,
} from '@siglab/tracking';
export { z } from 'zod';
export {
  ablate,
  type CampaignOptions,
  conduct,
  crossValidate,
  preview,
  reproduce,
  sweep,
} from './campaigns.ts';
export { gate, type GateOptions, type GateResult } from './checks/gate.ts';
export { readResults } from './checks/results-file.ts';
export { type Verification, verify, type VerifyOptions } from './checks/verify.ts';
export { elasticWaves, type ElasticWaves } from './elastic-waves.ts';
export { type ExportOptions, exportReport } from './export-report.ts';
export { loadStudy } from './own-studies/load.ts';
export { report } from './report.ts';
export { run } from './run.ts';
export { deleteRuns, findRun, findRuns, type RunFilter } from './runs.ts';
export { type Classification, classify, type ClassifyOptions } from './tools/classify.ts';
export { demon, type DemonOptions, type DemonResult } from './tools/demon.ts';
export { invert, type InvertOptions } from './tools/elastic/invert.ts';
export { separateElastic, type SeparateElasticOptions } from './tools/elastic/separate.ts';
export { simulate, type SimulateOptions } from './tools/elastic/simulate.ts';
export { separateDigits, type SeparateDigitsOptions } from './tools/separate-digits.ts';
export {
  type RadioSeparation,
  separateRadio,
  type SeparateRadioOptions,
} from './tools/separate-radio.ts';
export { separateVsp, type SeparateVspOptions } from './tools/separate-vsp.ts';
