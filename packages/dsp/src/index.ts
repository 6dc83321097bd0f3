export {
  cancelSuccessively,
  detectJointly,
  filterParticles,
  type KnownFrame,
  type KnownPath,
  processPerSurvivor,
} from './radio/baselines.ts';
export { receiveBlindly } from './radio/blind/receive.ts';
export type { Capture } from './radio/capture/overview.ts';
export { Detuner, Rebuilder } from './radio/capture/rebuild.ts';
export { type Knowledge, type Survey, survey } from './radio/capture/survey.ts';
export { asComplex, flawless, joined, tuned, type Tuning } from './radio/capture/tuner.ts';
export {
  bitErrorRate,
  constellations,
  decide,
  type Modulation,
  modulations,
} from './radio/constellation.ts';
export { type Channel, type Link, matchedFilter, modulate } from './radio/modem.ts';
export { lagProduct, meanPower, shiftFrequency } from './radio/model/baseband.ts';
export { channelOf } from './radio/stream/channel.ts';
export type { Delivery } from './radio/stream/identities.ts';
export type { Block } from './radio/stream/blocks.ts';
export { fewestSymbols } from './radio/stream/locker.ts';
export { receiveStream } from './radio/stream/receive.ts';
export { pulseReach } from './radio/pulse.ts';
export {
  shipFeatureSettings,
  type ShipFeatureSettings,
  shipFeatureShape,
} from './ships/feature-settings.ts';
export {
  fft,
  inverseFft,
  inverseRealFft,
  multiplyBy,
  powerOf,
  powerOfTwoFrom,
  realFft,
} from './spectra/fft.ts';
export { inverseRealFfts } from './spectra/many-ffts.ts';
export type { Threads } from './kernels/programs.ts';
export { phasors } from './spectra/comb.ts';
export { windowedSinc } from './spectra/fir.ts';
export { resample, Resampler, type Resampling } from './spectra/resampler.ts';
export { hann, kaiser } from './spectra/windows.ts';
export { emd } from './ships/emd.ts';
export { type MonoAudio, shipFeatures } from './ships/features.ts';
export { type Decomposition, vmd } from './ships/vmd.ts';
export type { VmdSettings } from './ships/vmd-solver.ts';
export { type Framing, powerSpectrum, threeHalvesSpectrum } from './spectra/averages.ts';
export { energyOf, meanOf, medianOf, peakOf } from './spectra/summaries.ts';
export { Framer } from './spectra/frames.ts';
export { type Candidate, type Clues, cluesOf, usualBladeRatesHz } from './ships/propeller/clues.ts';
export { bladeCounts } from './ships/propeller/combs.ts';
export {
  chancesOf,
  chanceOfClean,
  estimatePropeller,
  isNearShaftRate,
  type Propeller,
  type PropellerWeights,
} from './ships/propeller/estimate.ts';
export type { EnvelopeSpectrum } from './ships/propeller/lines.ts';
export {
  continuationDefaults,
  type ContinuationSettings,
  separateByContinuation,
} from './seismic/continuation/index.ts';
export { fkDefaults, fkFilter, type FkSettings } from './seismic/fk-filter.ts';
export {
  leastLevels,
  liveTraces,
  onLiveTraces,
  problemOfTraces,
  rowsOf,
  tracesFrom,
  type VspGather,
  type Wavefields,
} from './seismic/gather.ts';
export { slopesOf, usualSpacing } from './seismic/moveout.ts';
export { medianDefaults, medianFilter, type MedianSettings } from './seismic/median-filter.ts';
export { demonGram } from './ships/demon-gram.ts';
export { analyseDemon, demonLooks, type DemonAnalysis } from './ships/demon.ts';
