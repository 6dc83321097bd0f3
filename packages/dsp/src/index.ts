export {
  bitErrorRate,
  constellations,
  decide,
  type Modulation,
  modulations,
} from './radio/constellation.ts';
export { type Channel, type Link, matchedFilter, modulate } from './radio/modem.ts';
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
export { type LowPass, lowPassTaps, windowedSinc } from './spectra/fir.ts';
export { resample, Resampler, type Resampling } from './spectra/resampler.ts';
export { hann, kaiser } from './spectra/windows.ts';
export { emd } from './ships/emd.ts';
export { type MonoAudio, shipFeatures } from './ships/features.ts';
export { type Decomposition, vmd } from './ships/vmd.ts';
export type { VmdSettings } from './ships/vmd-solver.ts';
export {
  type Framing,
  meanOf,
  medianOf,
  powerSpectrum,
  threeHalvesSpectrum,
} from './spectra/averages.ts';
export { Framer } from './spectra/frames.ts';
