export { dataSetNamed, dataSets } from './catalogue.ts';
export { folderOf, stateOf } from './data-set.ts';
export { type DigitImage, digitPixels, digitSide } from './digits/image.ts';
export { type DigitData, digitSources, loadDigits } from './digits/load.ts';
export { digitHands, penStrokeDigit } from './digits/pen-strokes.ts';
export type { DigitSplits } from './digits/splits.ts';
export { fetchDataSet, type FetchOptions } from './download.ts';
export { type Fold, splitIntoFolds } from './folds.ts';
export { type RadioBatch, type RadioFrames, radioMixtures } from './radio/mixtures.ts';
export { type Downlink, downlinks, readDownlink } from './radio/off-air.ts';
export type { RadioPath } from './radio/paths.ts';
export { type RadioSignal, radioSignalSchema } from './radio/signal.ts';
export { fleetPasses, fleetSchema, type Pass } from './ships/fleet.ts';
export { emptyBandOf } from './ships/band.ts';
export { featuresOf, hasCachedFeatures } from './ships/features.ts';
export { filesUnder, isAudio, isFolder, refuseProblems } from './ships/listing.ts';
export { loadShips, type Recording, shipSourceSchema } from './ships/load.ts';
export { examine, listen, type Sound } from './ships/recording.ts';
export { passingShip, seaNoise } from './ships/radiated-noise.ts';
export {
  checkModel,
  checkSurvey,
  type Component,
  components,
  type ElasticGradient,
  type ElasticModel,
  type ElasticPropagator,
  elasticPropagator,
  hasSoftSide,
  type ElasticSurvey,
  type Field,
  orders,
  type Point,
  type PropagatorOptions,
  ricker,
  type Shot,
  sourceKinds,
  stableStepSeconds,
} from './seismic/propagator/index.ts';
export { marmousiGrid, readMarmousi } from './seismic/earth/marmousi.ts';
export { lbfgs } from './seismic/inversion/optimisers.ts';
export {
  deepShipDemonDigest,
  type LabelledSpectrum,
  readDeepShipDemon,
} from './ships/deepship-demon.ts';
export { type EarthData, earthSources, loadEarth } from './seismic/earth/load.ts';
export {
  type InversionState,
  invertWaveforms,
  type Iteration,
} from './seismic/inversion/invert.ts';
export type { Observations } from './seismic/inversion/observations.ts';
export { inversionSchema, type InversionSettings } from './seismic/inversion/settings.ts';
export { trustIn } from './seismic/inversion/misfit.ts';
export { sourceFilter } from './seismic/inversion/source.ts';
export * from './seismic/fields.ts';
export { resampled, type Sampling, samplingAt, withNoise } from './seismic/traces.ts';
export { fourLayerSurvey, fourLayerVp, fourLayerVsp } from './seismic/vsp/four-layers.ts';
export { type KnownVsp, layeredVspSchema, randomVsp } from './seismic/vsp/random-vsp.ts';
