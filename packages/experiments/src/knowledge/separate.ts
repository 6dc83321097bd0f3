import { BadInputError } from '@siglab/core';
import { peakOf, stacked } from '@siglab/datasets';
import { guidedLoss, type Knowledge } from '@siglab/losses';
import { uNet } from '@siglab/models';
import type { Scope, tf } from '@siglab/nn';
import { z } from 'zod';
import {
  Predictor,
  type TrainingContext,
  trainingSchema,
  untrackedContext,
} from '../training/index.ts';
import { examplesOf, mapExample, type Signal } from './examples.ts';
import { trainGuided } from './train.ts';

const side = z.int().min(4).max(100_000);

/** A study nests these in its config. */
export const guidedSchema = z.object({
  weight: z.number().min(0).max(1e9).default(1).describe('λ of eq. 17; 0 trains without knowledge'),
  channels: z
    .array(z.int().min(1).max(512))
    .min(1)
    .max(6)
    .default([16, 32])
    .describe('of each level of the U-Net, finest first'),
  patch: z
    .tuple([side, side])
    .default([512, 512])
    .describe('the height and width of the random windows that it learns from, at most'),
  training: trainingSchema
    .extend({
      batch: trainingSchema.shape.batch.unwrap().default(1).describe('windows in one step'),
      learningRate: trainingSchema.shape.learningRate
        .unwrap()
        .default(0.01)
        .describe("the schedule's peak"),
    })
    .prefault({}),
});
export type GuidedSettings = z.infer<typeof guidedSchema>;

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
  const { weight, channels, patch, training } = checked(settings);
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

/** The known signals share the mixture's scale, and are within the reach of tanh too. */
async function scaledExample(mixture: Signal, knowledge: Knowledge, context: TrainingContext) {
  if (mixture.shape.length < 2 || mixture.shape.length > 3) {
    throw new BadInputError(
      `The mixture has the shape [${mixture.shape.join(', ')}]. ` +
        'Give [height, width] or [height, width, components].',
    );
  }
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
