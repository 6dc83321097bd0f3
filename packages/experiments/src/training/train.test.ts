import { Random } from '@siglab/core';
import { batchNorm, dense, dropout } from '@siglab/nn';
import { expect, test } from 'vitest';
import { Predictor, train, trainingSchema } from './index.ts';

const engine = { backend: 'eager', threads: 1 };
const column = (values) => ({ shape: [values.length, 1], values: Float32Array.from(values) });

function batch(step) {
  const random = Random.fromSeed(step);
  const x = Array.from({ length: 8 }, () => random.normal());
  return { x: column(x), y: column(x.map((value) => 3 * value - 1)) };
}

const fitting =
  (network) =>
  (scope, { x, y }) =>
    network(scope, x).sub(y).square().mean();
const line = (scope, x) => dense(scope, x, 1);

async function run({ network = line, scores, checkpoint, task, ...settings }) {
  const [history, checkpoints, validated] = [[], [], []];
  const context = {
    random: Random.fromSeed(1),
    engine,
    progress: async () => {},
    ranOn() {},
    log: (step, values) => history.push({ step, ...values }),
    checkpoint: () => ({ saved: checkpoint, saveIfDue: (encode) => checkpoints.push(encode()) }),
  };
  const validate = (weights) => {
    validated.push(weights);
    return scores ? scores[history.length] : validated.length;
  };
  const best = await train(
    { objective: fitting(network), batch, validate, ...task },
    trainingSchema.parse(settings),
    context,
  );
  return { best, history, checkpoints, validated };
}

test('it learns a line, which the predictor then draws over a ragged last batch', async () => {
  const { best } = await run({ steps: 200, learningRate: 0.2 });
  const predictor = new Predictor((scope, x) => [line(scope, x)], { ...engine, batch: 2 });
  const [{ shape, values }] = await predictor.predict(best, column([0, 1, 2, 3, 4]));
  expect(shape).toEqual([5, 1]);
  expect([...values]).toEqual([-1, 2, 5, 8, 11].map((y) => expect.closeTo(y, 2)));
});

test('the cosine schedule rises to its peak and falls through half of it', async () => {
  const { history } = await run({ steps: 10, warmUp: 0.2, learningRate: 1 });
  const rates = history.map(({ learningRate }) => learningRate);
  expect([rates[0], rates[1], rates[6]]).toEqual([0.5, 1, 0.5]);
  expect(rates[9]).toBeCloseTo(0.0381, 4);
});

test('it halves after two poor epochs, stops after `patience`, and keeps the best', async () => {
  const scores = [1, 0, 2, 2, 0, 0, 0, 0, 9, 9];
  const { best, history, validated } = await run({
    scores,
    steps: 20,
    schedule: 'halving',
    learningRate: 1,
    patience: 5,
  });
  expect(history.map(({ learningRate }) => learningRate)).toEqual([1, 1, 1, 1, 1, 0.5, 0.5, 0.25]);
  expect(best).toEqual(validated[2]);
  expect(best).not.toEqual(validated[3]);
});

test('resuming gives the same bits, with dropout, batch norm and halving', async () => {
  const network = (scope, x) => {
    const hidden = batchNorm(scope.child('norm'), dense(scope.child('hidden'), x, 4));
    return line(scope, dropout(scope.child('dropout'), hidden, 0.3));
  };
  const settings = { network, steps: 17, epochs: 6, schedule: 'halving' };
  const scores = [1, 0, 0, 0, 0, 0];
  const whole = await run({ ...settings, scores });
  const resumed = await run({
    ...settings,
    scores: scores.slice(4),
    checkpoint: whole.checkpoints[3],
  });
  expect(resumed.history).toEqual(whole.history.slice(4));
  expect(resumed.best).toEqual(whole.best);
  expect(resumed.checkpoints.at(-1)).toEqual(whole.checkpoints.at(-1));
  await expect(run({ ...settings, steps: 18, checkpoint: whole.checkpoints[3] })).rejects.toThrow(
    /trained with {"steps":17/,
  );
});

test('a loss or a score that is not finite fails the run and names the step', async () => {
  const spoilt = (step) => ({
    ...batch(step),
    ...(step === 6 && { y: column(Array(8).fill(NaN)) }),
  });
  await expect(run({ steps: 20, task: { batch: spoilt } })).rejects.toThrow(/NaN at step 7,/);
  await expect(run({ steps: 20, scores: [1, NaN] })).rejects.toThrow(/NaN after step 4\./);
});
