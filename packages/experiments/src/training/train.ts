import type { OnHost, Weights } from '@siglab/nn';
import type { TrialContext } from '../study.ts';
import { decodeCheckpoint, encodeCheckpoint } from './checkpoint.ts';
import { afterEpoch, learningRateAt, unstarted } from './schedule.ts';
import type { TrainingSettings } from './settings.ts';
import { compileTrainer, type Lesson } from './trainer.ts';

export interface TrainingTask<Batch> extends Lesson<Batch> {
  /** Scores weights on validation data, never on test data. Higher is better. Without it, the last are kept. */
  validate?: (weights: OnHost<Weights>, steps: number) => number | Promise<number>;
}

export type TrainingContext = Pick<
  TrialContext,
  'random' | 'engine' | 'progress' | 'log' | 'ranOn' | 'checkpoint'
>;

/**
 * The training loop of every study. It gives the weights that scored best, and logs the histories
 * `loss`, `learningRate` and `validation` after each epoch. Resumed from one of its checkpoints, it
 * gives the same bits as if it had never stopped.
 */
export async function train<Batch>(
  task: TrainingTask<Batch>,
  settings: TrainingSettings,
  context: TrainingContext,
): Promise<OnHost<Weights>> {
  const checkpoint = context.checkpoint();
  const resumed = checkpoint.saved && decodeCheckpoint(checkpoint.saved, settings);
  const { compiled, learn } = compileTrainer(task, settings, context);
  const epochSteps = Math.ceil(settings.steps / settings.epochs);
  try {
    if (resumed) compiled.setState(resumed.state);
    let standing = resumed?.standing ?? unstarted;
    let best = resumed?.best ?? weightsOf(compiled.getState());
    while (standing.steps < settings.steps && standing.epochsSinceBest < settings.patience) {
      const end = Math.min(settings.steps, standing.steps + epochSteps);
      let totalLoss = 0;
      for (let step = standing.steps; step < end; step++) {
        totalLoss += learn(step, learningRateAt(step, settings, standing));
        await context.progress('training', step + 1, settings.steps);
      }
      context.ranOn(compiled.backend);

      const state = compiled.getState();
      const validation = await task.validate?.(weightsOf(state), end);
      if (task.validate && !Number.isFinite(validation)) {
        throw new Error(
          `The validation score is ${validation} after step ${end}. Lower the learning rate, or check the data.`,
        );
      }
      const learningRate = learningRateAt(end - 1, settings, standing);
      const point = { loss: totalLoss / (end - standing.steps), learningRate };
      context.log(end, validation === undefined ? point : { ...point, validation });
      standing = afterEpoch(standing, end, validation ?? end);
      if (standing.epochsSinceBest === 0) best = weightsOf(state);
      checkpoint.saveIfDue(() => encodeCheckpoint({ standing, state, best }, settings));
    }
    return best;
  } finally {
    compiled.dispose();
  }
}

function weightsOf({ parameters, statistics }: OnHost<Weights>): OnHost<Weights> {
  return { parameters, statistics };
}
