export {
  attentionSeparator,
  attentionSeparatorSchema,
  type AttentionSeparatorSettings,
} from './attention-separator.ts';
export {
  type Recognition,
  shipClassifier,
  shipClassifierSchema,
  type ShipClassifierSettings,
} from './ship-classifier.ts';
export { uNet, type UNetSettings, uNetWidth } from './u-net.ts';
export { convTasNet, convTasNetSchema } from './conv-tasnet.ts';
export { dprnn, dprnnSchema } from './dprnn.ts';
export { gruSeparator, gruSeparatorSchema } from './gru-separator.ts';
export { unrolledReceiver, unrolledReceiverSchema } from './unrolled-receiver/index.ts';
