export {
  attentionSeparator,
  attentionSeparatorSchema,
  type AttentionSeparatorSettings,
} from './attention-separator.ts';
export { uNet, type UNetSettings } from './u-net.ts';
