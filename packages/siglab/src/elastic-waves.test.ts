import { expect, test } from 'vitest';
import { elasticPropagator, elasticWaves, ricker, tf } from './index.ts';

test('TensorFlow.js differentiates a loss on elastic records', () => {
  const at = (xMetres, zMetres) => ({ xMetres, zMetres });
  const waves = elasticWaves(
    elasticPropagator(
      {
        ...{ rows: 16, columns: 20, spacingMetres: 10, stepSeconds: 1.5e-3, steps: 150 },
        ...{ frequencyHz: 15, highestVp: 3000, boundaryCells: 6 },
        ...{ sourceKind: 'explosion', components: ['pressure'] },
        shots: [at(33, 12), at(150, 60)].map((it) => ({ sources: [it], receivers: [at(90, 140)] })),
      },
      { backend: 'portable', threads: 1 },
    ),
  );
  const [vp, vs, density] = [2500, 1400, 2100].map((it, seed) =>
    tf.randomUniform([16, 20], it, 1.1 * it, 'float32', seed + 1),
  );
  const tensors = [vp, vs, density, tf.tensor(ricker(15, 1.5e-3, 150).values)];
  const loss = (...inputs) =>
    waves(...inputs)
      .square()
      .sum();
  const { value, grads } = tf.valueAndGrads(loss)(tensors);
  const slopes = grads.map((it, i) => it.mul(tensors[i]).sum().arraySync());

  // Pressure is proportional to the wavelet, and to a factor on all densities.
  for (const i of [2, 3]) expect(slopes[i] / value.arraySync()).toBeCloseTo(2, 3);
  for (const i of [0, 1]) {
    const scaled = (factor) => loss(...tensors.with(i, tensors[i].mul(factor))).arraySync();
    expect(slopes[i] / ((scaled(1.002) - scaled(0.998)) / 0.004)).toBeCloseTo(1, 2);
  }
});
