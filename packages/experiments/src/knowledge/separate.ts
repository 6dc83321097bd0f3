import { BadInputError, sizeOf } from '@siglab/core';
import { stacked } from '@siglab/datasets';
import { peakOf } from '@siglab/dsp';
import { guidedLoss, type Knowledge } from '@siglab/losses';
import { uNet } from '@siglab/models';
import type { Scope, tf } from '@siglab/nn';
import { z } from 'zod';
import { Predictor, type TrainingContext, untrackedContext } from '../training/index.ts';
import { examplesOf, mapExample, type Signal } from './examples.ts';
import { checkGuidedMemory, guidedSchema, type GuidedSettings } from './settings.ts';
import { trainGuided } from './train.ts';

/** A signal scaled by its peak is mostly far below 1, so the branches start there too. */
const outputGain = 0.1;

/**
 * The paper's framework (Fig. 3) on one mixture, [height, width] or [height, width, components].
 * It scales the mixture into ±1, fits a U-Net with a branch for each source, and scales them back.
 */
export async function separateWithKnowledge(
  mixture: Signal,
  knowledge: Knowledge,
  settings: z.input<typeof guidedSchema> = {},
  context: TrainingContext = untrackedContext(),
): Promise<Signal[]> {
  const guided = checked(settings);
  const { weight, channels, patch, training } = guided;
  checkShape(mixture);
  checkGuidedMemory(mixture.shape, knowledge.sources, guided);
  const { example, peak } = await scaledExample(mixture, knowledge, context);
  const network = (scope: Scope, image: tf.Tensor4D) =>
    uNet(scope, image, { channels, branches: knowledge.sources, outputGain });
  const loss = guidedLoss((estimates, known) => knowledge.loss(estimates, known), weight);
  const task = { network, loss, examples: [example], patch };
  const weights = await trainGuided(task, training, context);

  const predictor = new Predictor(network, { ...context.engine, batch: 1 });
  const branches = await predictor
    .predict(weights, stacked([example.mixture]))
    .finally(() => predictor.dispose());
  return branches.map(({ values }) => ({
    shape: mixture.shape,
    values: values.map((value) => value * peak),
  }));
}

function checked(settings: z.input<typeof guidedSchema>): GuidedSettings {
  const { data, error } = guidedSchema.safeParse(settings);
  if (error) throw new BadInputError(z.prettifyError(error));
  return data;
}

function checkShape({ shape, values }: Signal): void {
  if ([2, 3].includes(shape.length) && sizeOf(shape) === values.length) return;
  throw new BadInputError(
    `The mixture has the shape [${shape.join(', ')}] and ${values.length} values. ` +
      'Give [height, width] or [height, width, components], with a value for each place.',
  );
}

/** The known signals share the mixture's scale, and are within the reach of tanh too. */
async function scaledExample(mixture: Signal, knowledge: Knowledge, context: TrainingContext) {
  const [example] = await examplesOf([mixture], knowledge, context);
  if (!example) throw new BadInputError('The knowledge has no representation of this mixture.');
  const peak = Math.max(...[mixture, ...example.known].map(({ values }) => peakOf(values)));
  if (!(peak > 0 && peak < Infinity)) {
    throw new BadInputError(
      `The peak of the mixture and its knowledge is ${peak}. Give finite values, not all zero.`,
    );
  }
  const [height, width, components = 1] = mixture.shape;
  const scaled = ({ values }: Signal) => ({
    shape: [height, width, components],
    values: values.map((value) => value / peak),
  });
  return { example: mapExample(example, scaled), peak };
}
