export { checkMemory, memoryLimit } from './memory-limit.ts';
export { modelFormat, renamedModel, type TrainedModel } from './model-file.ts';
export { Predictor } from './predictor.ts';
export { trainingSchema, type TrainingSettings } from './settings.ts';
export { untrackedContext } from './untracked.ts';
export { train, type TrainingContext, type TrainingTask } from './train.ts';
export { compileTrainer, type Lesson } from './trainer.ts';
