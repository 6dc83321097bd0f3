// A fourth kind of knowledge, symmetry, takes three textures apart without seeing any of them.
//   siglab reproduce ./examples/three-sources.ts
import { defineStudy, digestOf, guidedSchema, type Knowledge, psnrDb, type Random } from 'siglab';
import { separateWithKnowledge, tf, z, zeros } from 'siglab';

const side = 32;

/** Each texture is unchanged by its own shift, in pixels down and across. */
const shifts = [
  [0, 1],
  [1, 0],
  [1, 1],
];

const symmetry: Knowledge = {
  sources: shifts.length,
  loss: (estimates) => tf.addN(estimates.map((estimate, i) => change(estimate, shifts[i]))),
};

/** [batch, side, side, 1] to [batch]. */
function change(image: tf.Tensor, [down, across]: number[]): tf.Tensor {
  const size = [-1, side - down, side - across];
  const shifted = image.slice([0, down, across], size);
  return shifted
    .sub(image.slice([0, 0, 0], size))
    .abs()
    .mean([1, 2, 3]);
}

function texture([down, across]: number[], random: Random): Float32Array {
  const [speed, phase] = [random.uniform(0.6, 1.4), random.uniform(0, 2 * Math.PI)];
  return zeros([side, side]).values.map((_, at) => {
    const stripe = Math.floor(at / side) * across - (at % side) * down;
    return Math.sin(speed * stripe + phase) / 3;
  });
}

const budget = (steps: number) => ({ guided: { channels: [12], training: { steps, batch: 1 } } });

export default defineStudy({
  name: 'three-sources',
  title: 'Three textures, told apart by their symmetries',
  config: z.object({ guided: guidedSchema.prefault({}) }),
  profiles: {
    quick: { seeds: 3, settings: budget(400) },
    standard: { seeds: 5, settings: budget(2000) },
    paper: { seeds: 10, settings: budget(10_000) },
  },
  metrics: { psnrDb: { label: 'worst PSNR (dB)', better: 'higher', leastEffect: 0.5 } },
  data: () => ({ name: 'generated textures', digest: digestOf({ side, shifts }) }),
  generated: true,

  async trial({ guided }, context) {
    const sources = shifts.map((shift, i) => texture(shift, context.random.stream('texture', i)));
    const values = sources.reduce((sum, source) => sum.map((value, at) => value + source[at]));
    const mixture = { shape: [side, side], values };
    const estimates = await separateWithKnowledge(mixture, symmetry, guided, context);
    return { psnrDb: Math.min(...estimates.map(({ values }, i) => psnrDb(values, sources[i]))) };
  },

  tables: {
    symmetry: {
      title: 'What symmetry adds',
      rows: { 'no knowledge': { settings: { guided: { weight: 0 } } }, symmetry: { settings: {} } },
      claims: {
        helps: { statement: 'It helps.', better: 'symmetry', than: 'no knowledge', on: 'psnrDb' },
      },
    },
  },
});
