import { createRequire } from 'node:module';
import util from 'node:util';
import { checkDevice, defaultDevice, type Device } from '@siglab/compute';
import { BadInputError } from '@siglab/core';
import { tf } from '../tensorflow.ts';

/**
 * The first three compile a step. `tensorflow` runs it on libtensorflow, one operation at a time,
 * and `eager` on stock TensorFlow.js, which is slow and the oracle for the others.
 */
export const backends = ['native', 'portable', 'cuda', 'tensorflow', 'eager'] as const;
export type Backend = (typeof backends)[number];

export const defaultBackend = (): Backend => defaultDevice();

export const compiles = (backend: Backend): backend is Device =>
  backend !== 'tensorflow' && backend !== 'eager';

/** Where kernels that are not TensorFlow.js run, such as the elastic propagator's. */
export const deviceOf = (backend = defaultBackend()): Device =>
  compiles(backend) ? backend : defaultDevice();

/** Throws a `BadInputError` that says what is missing, if the backend cannot run here. */
export function checkBackend(backend: Backend): void {
  if (compiles(backend)) checkDevice({ device: backend });
  if (backend === 'tensorflow') loadTensorFlow();
}

const binding = '@tensorflow/tfjs-node-gpu';

function loadTensorFlow(): void {
  tf.backend();
  const previous = tf.getBackend();
  const gradients = tf
    .getKernelsForBackend('cpu')
    .flatMap((it) => tf.getGradient(it.kernelName) ?? []);
  // The binding still calls these two, which Node 23 removed.
  Object.assign(util, {
    isNullOrUndefined: (value: unknown) => value === null || value === undefined,
    isArray: Array.isArray,
  });
  try {
    createRequire(import.meta.url)(binding);
  } catch (error) {
    const cause = error instanceof Error ? error.message.split('\n')[0] : '';
    throw new BadInputError(
      `The tensorflow backend needs ${binding}, which does not load (${cause}). ` +
        'Install it beside siglab, or leave out --backend.',
    );
  } finally {
    // It makes itself the default, and its own copy of TensorFlow.js undoes our mended gradients.
    void tf.setBackend(previous);
    gradients.forEach(tf.registerGradient);
  }
}
