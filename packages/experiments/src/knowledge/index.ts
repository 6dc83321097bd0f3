export { guidedSchema, type GuidedSettings, separateWithKnowledge } from './separate.ts';
