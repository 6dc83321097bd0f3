export { planCampaign } from './campaign.ts';
export type { Estimate } from './estimate.ts';
export { type Preview, previewCampaign } from './preview.ts';
export { runCampaign, type RunOptions } from './run-campaign.ts';
export { type Kind, parseSpec, refuseUnknownFields, type Spec, type SpecInput } from './spec.ts';
