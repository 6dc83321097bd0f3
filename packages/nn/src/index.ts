import { registerDilatedGradients } from './gradients/dilated.ts';
import { registerImageGradients } from './gradients/images.ts';
import { registerMendedGradients } from './gradients/mended.ts';

registerDilatedGradients();
registerImageGradients();
registerMendedGradients();

export * from './compiler/index.ts';
export { differentiate } from './differentiate.ts';
export { randomKey } from './keyed-random.ts';
export { dropout, gelu, prelu, withoutGradient } from './layers/elementwise.ts';
export { conv2d, dense, depthwiseConv2d, transposedConv2d } from './layers/linear.ts';
export { batchNorm, globalLayerNorm, layerNorm } from './layers/normalisation.ts';
export { bidirectional } from './layers/recurrent.ts';
export { downsample, upsample } from './layers/resampling.ts';
export { mapNamed, type NamedTensors } from './named.ts';
export { adam, type Optimiser, sgd } from './optimisers.ts';
export { apply, initialise, type Model, type Scope, type Weights } from './scope.ts';
export { tf } from './tensorflow.ts';
export { startingState, type TrainingState, trainingStep } from './training-step.ts';
