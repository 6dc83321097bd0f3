// A whole study: a small network takes the noise off sine tones.
//   siglab reproduce ./examples/denoise.ts
import { conv2d, defineStudy, digestOf, logMseLoss, type OnHost, Predictor, psnrDb } from 'siglab';
import { type Random, type Scope, tf, train, trainingSchema, type Weights, z, zeros } from 'siglab';

const samples = 64;

const config = z.object({
  noise: z.number().min(0).max(10).default(0.3).describe("the noise's standard deviation"),
  kernel: z.int().min(1).max(63).default(15).describe("each convolution's length"),
  training: trainingSchema.prefault({}),
});

/** Both are [count, samples, 1, 1]. */
function tones(count: number, noise: number, random: Random) {
  const clean = zeros([count, samples, 1, 1]);
  for (let tone = 0; tone < count; tone++) {
    const [speed, phase] = [random.uniform(0.1, 0.5), random.uniform(0, 2 * Math.PI)];
    for (let t = 0; t < samples; t++)
      clean.values[tone * samples + t] = Math.sin(speed * t + phase);
  }
  const noisy = { ...clean, values: clean.values.map((x) => x + noise * random.normal()) };
  return { clean, noisy };
}

function denoiser(scope: Scope, noisy: tf.Tensor4D, kernel: number): tf.Tensor4D {
  const hidden = conv2d(scope.child('in'), noisy, { channels: 8, kernel: [kernel, 1] }).tanh();
  return conv2d(scope.child('out'), hidden, { channels: 1, kernel: [kernel, 1] });
}

export default defineStudy({
  name: 'denoise',
  title: 'Taking the noise off sine tones',
  config,
  profiles: {
    quick: { seeds: 3, settings: { training: { steps: 200, learningRate: 0.01 } } },
    standard: { seeds: 5, settings: { training: { steps: 2000, learningRate: 0.01 } } },
    paper: { seeds: 10, settings: { training: { steps: 20_000 } } },
  },
  metrics: { psnrDb: { label: 'PSNR (dB)', better: 'higher', leastEffect: 0.2 } },
  data: ({ noise }) => ({ name: 'generated tones', digest: digestOf({ samples, noise }) }),
  generated: true,

  async trial({ noise, kernel, training }, context) {
    const { random, engine } = context;
    const network = (scope: Scope, noisy: tf.Tensor4D) => denoiser(scope, noisy, kernel);
    const predictor = new Predictor(network, { ...engine, batch: 128 });
    const score = async (weights: OnHost<Weights>, stream: string) => {
      const { clean, noisy } = tones(128, noise, random.stream(stream));
      const [estimate] = await predictor.predict(weights, noisy);
      return psnrDb(estimate.values, clean.values);
    };
    try {
      const weights = await train<Record<'clean' | 'noisy', tf.Tensor4D>>(
        {
          objective: (scope, { clean, noisy }) => logMseLoss(network(scope, noisy), clean).mean(),
          batch: (step) => tones(training.batch, noise, random.stream('training', step)),
          validate: (weights) => score(weights, 'validation'),
        },
        training,
        context,
      );
      return { psnrDb: await score(weights, 'test') };
    } finally {
      predictor.dispose();
    }
  },

  tables: {
    reach: {
      title: 'How far the network looks',
      rows: { short: { settings: { kernel: 3 } }, long: { settings: { kernel: 15 } } },
      claims: {
        reach: { statement: 'A longer kernel helps.', better: 'long', than: 'short', on: 'psnrDb' },
      },
      figures: [{ kind: 'curves', title: 'Learning', history: 'validation', label: 'PSNR (dB)' }],
    },
  },
});
