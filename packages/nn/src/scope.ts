import { checkFitsMachine } from '@siglab/compute';
import { BadInputError, getOrMake, type NdArray, type Random, sizeOf } from '@siglab/core';
import { type FromHost, type OnHost, toTensors, withoutComputing } from './compiler/index.ts';
import { keyedUniform, keyShape } from './keyed-random.ts';
import type { NamedTensors } from './named.ts';
import { tf } from './tensorflow.ts';

/** All that a model remembers. Gradients move the parameters; layers move the statistics. */
export interface Weights {
  parameters: NamedTensors;
  statistics: NamedTensors;
}

/** A network, or a network with its loss: a function of a scope and of tensors. */
export type Model<Input, Output> = (scope: Scope, input: Input) => Output;

/** Draws the starting value of one element. */
export type Initialiser = (random: Random) => number;

type Shape<R extends tf.Rank> = tf.ShapeMap[R];

/** What the scopes of one pass through a model share. */
interface Pass {
  read(kind: keyof Weights, path: string, shape: number[], initialiser: Initialiser): tf.Tensor;
  readonly statistics: NamedTensors;
  /** Present in training alone. */
  readonly key?: tf.Tensor;
}

/** A layer's own corner of a model's weights. Layers that are given one scope share weights. */
export class Scope {
  constructor(
    private readonly pass: Pass,
    private readonly names: readonly (string | number)[] = [],
  ) {}

  get training(): boolean {
    return this.pass.key !== undefined;
  }

  child(...names: (string | number)[]): Scope {
    return new Scope(this.pass, [...this.names, ...names]);
  }

  /** A tensor that is learnt. */
  parameter<R extends tf.Rank>(name: string, shape: Shape<R>, start: Initialiser): tf.Tensor<R> {
    return tf.reshape(this.pass.read('parameters', this.path(name), shape, start), shape);
  }

  /** A tensor that the layer itself keeps up to date, with `updateStatistic`. */
  statistic<R extends tf.Rank>(name: string, shape: Shape<R>, start: Initialiser): tf.Tensor<R> {
    return tf.reshape(this.pass.read('statistics', this.path(name), shape, start), shape);
  }

  updateStatistic(name: string, value: tf.Tensor): void {
    this.pass.statistics[this.path(name)] = value;
  }

  /** Uniform between 0 and 1, fixed by the step's key and this scope's path. */
  uniform(shape: number[]): tf.Tensor {
    if (!this.pass.key) throw new Error(`${this.path('uniform')} may draw only in training.`);
    return keyedUniform(this.pass.key, this.path('uniform'), shape);
  }

  private path(name: string): string {
    return [...this.names, name].join('.');
  }
}

/** A weight and Adam's two moments: at the start, in the engine, read back and in a checkpoint. */
const copiesInTraining = 16;

/** The starting weights of a model. Each tensor is drawn from the stream that its path names. */
export function initialise<Input>(
  model: Model<Input, unknown>,
  example: NoInfer<FromHost<Input>>,
  random: Random,
): OnHost<Weights> {
  const wanted = new Map<string, Parameters<Pass['read']>>();
  const read: Pass['read'] = (...asked) => {
    const [, , shape] = getOrMake(wanted, `${asked[0]}/${asked[1]}`, () => asked);
    return tf.scalar(0).broadcastTo(shape);
  };
  withoutComputing(() => {
    const key = tf.zeros(keyShape, 'int32');
    model(new Scope({ read, statistics: {}, key }), toTensors<Input>(example));
  });
  const count = [...wanted.values()].reduce((sum, [, , shape]) => sum + sizeOf(shape), 0);
  checkFitsMachine(4 * copiesInTraining * count);
  const weights: OnHost<Weights> = { parameters: {}, statistics: {} };
  for (const [kind, path, shape, initialiser] of wanted.values()) {
    weights[kind][path] = draw(shape, initialiser, random.stream(path));
  }
  return weights;
}

function draw(shape: number[], initialiser: Initialiser, random: Random): NdArray {
  return { shape, values: new Float32Array(sizeOf(shape)).map(() => initialiser(random)) };
}

/** Runs a model and changes nothing. Given a key, it runs in training mode. */
export function apply<Input, Output>(
  model: Model<Input, Output>,
  weights: Weights,
  input: Input,
  key?: tf.Tensor,
): { output: Output; statistics: NamedTensors } {
  const statistics = { ...weights.statistics };
  const read: Pass['read'] = (kind, path, shape) => {
    const tensor = weights[kind][path];
    if (tensor && tf.util.arraysEqual(tensor.shape, shape)) return tensor;
    throw new BadInputError(
      `The model needs ${path} of shape [${shape.join(', ')}], but the weights hold ` +
        `${tensor ? `[${tensor.shape.join(', ')}]` : 'none'}. ` +
        'Use weights that were trained with the same settings.',
    );
  };
  return { output: model(new Scope({ read, statistics, key }), input), statistics };
}
