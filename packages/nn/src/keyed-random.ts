import { type NdArray, Random, sizeOf } from '@siglab/core';
import { tf } from './tensorflow.ts';

/** The greatest prime whose square fits in an int32, so that every backend computes exactly. */
const prime = 46337;
const rounds = 5;

export const keyShape = [rounds];

/** A key for one step, as an input of that step. */
export function randomKey(random: Random): NdArray<Int32Array> {
  return { shape: keyShape, values: new Int32Array(rounds).map(() => random.integer(prime)) };
}

/**
 * Uniform between 0 and 1, reaching neither, as a pure function of the key, the name and the
 * element's index. The index is enciphered by a Feistel network that squares modulo the prime.
 */
export function keyedUniform(key: tf.Tensor, name: string, shape: number[]): tf.Tensor {
  const modulus = tf.scalar(prime, 'int32');
  const salt = tf.tensor1d(randomKey(Random.fromSeed(0).stream(name)).values);
  const index = tf.range(0, sizeOf(shape), 1, 'int32').reshape(shape);
  let [left, right] = [tf.floorDiv(index, modulus), tf.mod(index, modulus)];
  for (const roundKey of tf.unstack(key.add(salt).mod(modulus))) {
    const offset = right.sub(roundKey);
    [left, right] = [right, offset.mul(offset).add(left).mod(modulus)];
  }
  return tf
    .cast(right, 'float32')
    .add(0.5)
    .mul(1 / prime);
}
