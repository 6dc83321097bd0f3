// A user's study with every kind of table and figure, and with text that must stay text.
import { defineStudy, MissingDataError, z } from 'siglab';

export const hostile = '=1+1 <script>alert("&")</script> | $x_1^2$ \\input{a} 50% [b](c)';

const filled = (shape, valueAt) => ({
  shape,
  values: Float32Array.from({ length: shape[0] * shape[1] }, (_, at) =>
    valueAt(Math.floor(at / shape[1]), at % shape[1]),
  ),
});

function saveArrays({ saveArray, random }) {
  const ricker = (time) => (1 - 2 * time ** 2) * Math.exp(-(time ** 2));
  const wave = (trace, at) =>
    ricker((at - 60 - 4 * trace) / 9) - ricker((at - 700 + 4 * trace) / 9) / 3;
  saveArray('section', filled([80, 900], wave), { x: [0, 395], y: [0, 0.899] });
  saveArray(
    'model',
    filled([30, 40], (row, column) => 1500 + 300 * Math.floor((row + column / 5) / 8)),
    {
      x: [0, 390],
      y: [0, 290],
      marks: [
        { x: 100, y: 0, label: 'source' },
        { x: 200, y: 150, label: hostile },
        { y: 250, label: 'base' },
      ],
    },
  );
  saveArray(
    'spectrum',
    filled([2, 5000], (line, at) => 1 + line + (at % 1000 === 500 ? 30 : Math.sin(at / 99) ** 2)),
    {
      x: [0, 50],
      names: ['low band', hostile],
      marks: [
        { x: 5, label: '1×' },
        { x: 15, label: '3×' },
      ],
    },
  );
  const names = ['cargo', 'tug', hostile];
  saveArray(
    'confusion',
    filled([3, 3], (truth, guess) => (truth === guess ? 9 : truth)),
    { names },
  );
  const point = (at, field) =>
    field === 2 ? at % 3 : 3 * (at % 3) * (1 - field) + random.normal();
  saveArray('features', filled([60, 3], point), { names });
}

const panels = (array) => ['plain', hostile].map((row) => ({ label: row, row, array }));
const receivers = { cancelling: 0.1, joint: 0.35 };

export default defineStudy({
  name: 'gallery',
  title: hostile,
  paper: { citation: 'Nobody (2020).', departures: [{ what: hostile, why: 'It gives no sizes.' }] },
  config: z.object({
    skill: z.number().default(0.1),
    snrDb: z.number().optional(),
    source: z.string().default('generated'),
  }),
  profiles: { quick: { seeds: 3 }, standard: { seeds: 3 }, paper: { seeds: 3 } },
  metrics: {
    scoreDb: { label: 'score (dB)', better: 'higher', leastEffect: 0.5 },
    ber: { label: 'BER', better: 'lower', leastEffect: 0, bounds: ['berLow', 'berHigh'] },
    share: { label: hostile, better: 'higher', leastEffect: 0.01 },
  },
  data({ source }) {
    if (source === 'real') throw new MissingDataError('The recordings are not here.', 'mnist');
    return { name: 'generated tones', digest: 'tones', vessels: 6 };
  },
  caption: (_, { vessels }) => `Split by vessel: ${vessels} vessels.`,
  metricsOfData: () => ({
    'recall.tug': { label: 'recall of tugs', better: 'higher', leastEffect: 0 },
  }),
  items: ({ vessels }) => Array.from({ length: 2 * vessels }, (_, at) => ({ group: at % vessels })),
  async trial({ skill, snrDb }, context) {
    if (snrDb === undefined) {
      saveArrays(context);
      for (const step of [1, 2, 3]) context.log(step, { misfit: 10 ** (-skill * step) });
      return {
        scoreDb: 20 * skill,
        'recall.tug': 0.75,
        share: skill > 0.2 ? context.items.scored.length / 12 : undefined,
      };
    }
    const errors = Math.round(
      1e5 * 10 ** (-skill * snrDb) * (1 + skill * context.random.uniform()),
    );
    return { ber: errors / 1e5, berLow: (0.8 * errors) / 1e5, berHigh: (1.2 * errors + 3) / 1e5 };
  },
  tables: {
    exact: {
      title: hostile,
      deterministic: true,
      metrics: ['scoreDb', 'share'],
      rows: {
        plain: { settings: { skill: 0.1 }, published: { scoreDb: 1.875 } },
        [hostile]: { settings: { skill: 0.4 } },
        costly: { settings: { skill: 0.9 }, includedIn: ['paper'] },
      },
      publishedIn: 'Table 2.',
      claims: { exact: { statement: hostile, better: hostile, than: 'plain', on: 'scoreDb' } },
      figures: [
        {
          kind: 'heat',
          title: 'Models',
          panels: panels('model'),
          x: 'x (m)',
          y: 'depth (m)',
          colour: 'Vp (m/s)',
          toScale: true,
        },
        {
          kind: 'heat',
          title: hostile,
          panels: panels('section'),
          x: 'depth (m)',
          y: 'time (s)',
          colour: 'velocity (m/s)',
          diverging: true,
          clip: 0.01,
          transposed: true,
        },
        {
          kind: 'lines',
          title: 'Spectra',
          panels: panels('spectrum').slice(0, 1),
          x: 'frequency (Hz)',
          y: 'level',
          logY: true,
        },
        {
          kind: 'scatter',
          title: 'Features',
          panels: panels('features'),
          x: 't-SNE 1',
          y: 't-SNE 2',
        },
        {
          kind: 'curves',
          title: 'Misfit',
          history: 'misfit',
          label: 'misfit',
          x: 'iteration',
          logY: true,
        },
      ],
    },
    folded: {
      title: 'Cross-validated',
      seeds: 1,
      folds: 3,
      metrics: ['scoreDb', 'recall.*'],
      rows: { plain: { settings: {} } },
      figures: [{ kind: 'confusion', title: 'Confusion', panels: panels('confusion') }],
    },
    snr: {
      title: 'BER against SNR',
      metrics: ['ber'],
      rows: Object.fromEntries(
        Object.entries(receivers).flatMap(([series, skill]) =>
          [4, 10, 16, 22].map((at) => [
            `${series}, ${at} dB`,
            { series, at, settings: { skill, snrDb: at } },
          ]),
        ),
      ),
      claims: {
        joint: {
          statement: 'Joint detection errs less.',
          better: 'joint',
          than: 'cancelling',
          on: 'ber',
          ours: true,
        },
      },
      figures: [{ kind: 'trend', title: 'BER', metric: 'ber', x: 'SNR (dB)', logY: true }],
    },
    real: {
      title: 'On recordings',
      settings: { source: 'real' },
      rows: { plain: { settings: {} }, deft: { settings: { skill: 0.3 } } },
      claims: {
        real: { statement: 'It works at sea.', better: 'deft', than: 'plain', on: 'scoreDb' },
      },
    },
    further: {
      title: 'More',
      includedIn: [],
      metrics: ['scoreDb'],
      seeds: 1,
      rows: { plain: { settings: {} } },
    },
  },
});
