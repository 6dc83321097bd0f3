import { BadInputError } from '@siglab/core';
import type { DigitImage } from '@siglab/datasets';
import { compile, type OnHost, type tf, type Weights } from '@siglab/nn';
import type { TrialContext } from '../../study.ts';
import { train } from '../../training/index.ts';
import { closestPairSearch } from './closest-pair.ts';
import type { DigitsConfig } from './config.ts';
import { type Images, stack, unstack } from './overlays.ts';
import type { DigitsParts } from './parts.ts';
import type { Separate } from './separator.ts';

/** All that the paper's method is given. No true source is among it. */
export interface Observations {
  exemplars: DigitImage[][];
  training: Images;
  validation: Images;
}

/** A mixture and its knowledge: an exemplar for each digit, or none. */
interface Example {
  mixture: DigitImage;
  exemplars: DigitImage[];
}

interface Batch {
  mixtures: tf.Tensor4D;
  exemplars: tf.Tensor4D[];
}

type Knowledge = DigitsConfig['knowledge'];

/** The paper's method: rebuild each mixture from branches that resemble its exemplars. */
export async function trainWithKnowledge(
  observed: Observations,
  { network, loss, separate }: DigitsParts & { separate: Separate },
  config: DigitsConfig,
  context: TrialContext,
): Promise<OnHost<Weights>> {
  const { knowledge } = config;
  const withKnowledge = knowledgeFinder(observed.exemplars, knowledge, context);
  const examples = await withKnowledge(observed.training);
  const validation = batchOf(await withKnowledge(observed.validation));

  const meanLoss = (estimates: tf.Tensor[], { exemplars, mixtures }: Batch) =>
    loss(estimates, exemplars, mixtures).mean<tf.Scalar>();
  const judge = compile(
    (_state, estimates: tf.Tensor[], batch: Batch) => ({ output: meanLoss(estimates, batch) }),
    {},
    context.engine,
  );
  return train<Batch>(
    {
      objective: (scope, batch) => meanLoss(network(scope, batch.mixtures), batch),
      batch(step) {
        const random = context.random.stream('batches', step);
        const draw = () => examples[random.integer(examples.length)];
        return batchOf(Array.from({ length: config.training.batch }, draw));
      },
      async validate(weights, steps) {
        const estimates = await separate(weights, validation.mixtures);
        const [validationLoss] = judge.run(estimates, validation).values;
        context.log(steps, { validationLoss });
        return -validationLoss;
      },
    },
    config.training,
    context,
  ).finally(() => judge.dispose());
}

function batchOf(examples: Example[]) {
  return {
    mixtures: stack(examples.map(({ mixture }) => mixture)),
    exemplars: examples[0].exemplars.map((_, digit) =>
      stack(examples.map(({ exemplars }) => exemplars[digit])),
    ),
  };
}

/** Gives each mixture its exemplars, and drops those for which eq. 11 allows none. */
function knowledgeFinder(
  pools: DigitImage[][],
  { weight, epsilon, delta }: Knowledge,
  context: TrialContext,
): (mixtures: Images) => Promise<Example[]> {
  const closestPair =
    weight > 0 ? closestPairSearch(pools, delta) : () => ({ exemplars: [], unlikeness: 0 });
  return async (mixtures) => {
    const examples = [];
    for (const [at, mixture] of unstack(mixtures).entries()) {
      const { exemplars, unlikeness } = closestPair(mixture);
      if (unlikeness <= epsilon) examples.push({ mixture, exemplars });
      await context.progress('choosing exemplars', at + 1, mixtures.shape[0]);
    }
    if (examples.length > 0) return examples;
    throw new BadInputError(
      `No mixture has exemplars within knowledge.epsilon = ${epsilon} that differ by ` +
        `knowledge.delta = ${delta}. Raise epsilon or lower delta.`,
    );
  };
}
