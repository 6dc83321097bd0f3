export {
  type RadioBatch,
  type RadioFrames,
  radioMixtures,
  type RadioSignal,
  radioSignalSchema,
} from './radio/mixtures.ts';
