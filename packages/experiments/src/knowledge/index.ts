export { separateWithKnowledge } from './separate.ts';
export { checkGuidedMemory, guidedSchema, type GuidedSettings } from './settings.ts';
