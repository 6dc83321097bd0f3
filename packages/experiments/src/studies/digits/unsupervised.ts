import { BadInputError } from '@siglab/core';
import { type DigitImage, entriesOf } from '@siglab/datasets';
import { compile, type OnHost, type tf, type Weights } from '@siglab/nn';
import { batchOf, examplesOf } from '../../knowledge/examples.ts';
import { type GuidedBatch, trainGuided } from '../../knowledge/train.ts';
import type { TrialContext } from '../../study.ts';
import type { DigitsConfig } from './config.ts';
import { exemplarKnowledge } from './exemplars.ts';
import type { Images } from './overlays.ts';
import type { DigitsParts } from './parts.ts';
import type { Separate } from './separator.ts';

/** All that the paper's method is given. No true source is among it. */
export interface Observations {
  exemplars: DigitImage[][];
  training: Images;
  validation: Images;
}

/** The paper's method: rebuild each mixture from branches that resemble its exemplars. */
export async function trainWithKnowledge(
  observed: Observations,
  { network, loss, separate }: DigitsParts & { separate: Separate },
  config: DigitsConfig,
  context: TrialContext,
): Promise<OnHost<Weights>> {
  const { weight, epsilon, delta } = config.knowledge;
  const knowledge = weight > 0 ? exemplarKnowledge(observed.exemplars, config.knowledge) : {};
  const withKnowledge = async (images: Images) => {
    const examples = await examplesOf(entriesOf(images), knowledge, context);
    if (examples.length > 0) return examples;
    throw new BadInputError(
      `No mixture has exemplars within knowledge.epsilon = ${epsilon} that differ by ` +
        `knowledge.delta = ${delta}. Raise epsilon or lower delta.`,
    );
  };
  const examples = await withKnowledge(observed.training);
  const validation = batchOf(await withKnowledge(observed.validation));

  const judge = compile(
    (_state, estimates: tf.Tensor[], { known, mixtures }: GuidedBatch) => ({
      output: loss(estimates, known, mixtures).mean<tf.Scalar>(),
    }),
    {},
    context.engine,
  );
  const validate = async (weights: OnHost<Weights>, steps: number) => {
    const estimates = await separate(weights, validation.mixtures);
    const [validationLoss] = judge.run(estimates, validation).values;
    context.log(steps, { validationLoss });
    return -validationLoss;
  };
  return trainGuided({ network, loss, examples, validate }, config.training, context).finally(() =>
    judge.dispose(),
  );
}
