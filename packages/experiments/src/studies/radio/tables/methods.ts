import type { Figure, Profile, Row, Settings } from '../../../study.ts';
import type { RadioConfig } from '../config.ts';

export type RadioRow = Row<RadioConfig>;

/** For the two profiles that have minutes. The `paper` profile trains as the paper does. */
export const tuned = (settings: Settings<RadioConfig>) => ({ quick: settings, standard: settings });

const network = (
  settings: Settings<RadioConfig>,
  learningRate: number,
  note: string,
): RadioRow => ({
  settings: { method: 'network', ...settings },
  profiles: tuned({ training: { learningRate } }),
  note,
});

/** Each has the learning rate that suited it best on the `fixed` protocol. */
export const networks = {
  GRU: network(
    { architecture: 'gru' },
    0.01,
    'Two bidirectional GRUs, which draw the sources directly.',
  ),
  'Conv-TasNet': network(
    { architecture: 'conv-tasnet' },
    0.01,
    'Non-causal, with I and Q as two channels.',
  ),
  DPRNN: network({ architecture: 'dprnn' }, 0.01, 'Dual-path LSTMs, with I and Q as two channels.'),
  paper: network(
    { architecture: 'attention', network: { unit: 'paper' } },
    0.03,
    'Our reading of the published network.',
  ),
  improved: network(
    { architecture: 'attention', network: { unit: 'improved' } },
    0.015,
    'One PReLU more in each unit.',
  ),
};

export const mixture: RadioRow = {
  settings: { method: 'mixture' },
  note: 'No separation: the matched filter alone.',
};

/** A search costs far more a frame than a network, so it gets a smaller budget of frames. */
const search = (method: RadioConfig['method'], frames: number, note: string): RadioRow => ({
  settings: { method },
  profiles: { quick: { frames: { test: frames / 8 } }, standard: { frames: { test: frames } } },
  note,
});

export const classical = {
  SIC: search('sic', 128, 'Successive interference cancellation, told the channel.'),
  PSP: search('psp', 128, 'Per-survivor processing, told the channel at the start of the frame.'),
  'particle filter': search('particles', 128, 'Told the channel at the start of the frame.'),
};

export const blindReceiver = search('blind', 64, 'Model-based, and told nothing of the channel.');
export const knownChannel = search(
  'joint',
  256,
  'The bound: joint detection, told the whole channel.',
);

/** A row for each method at each value of a setting. The `quick` profile takes the outermost values. */
export function against(
  values: number[],
  methods: Record<string, RadioRow>,
  point: (value: number) => { label: string; frames: Settings<RadioConfig['frames']> },
): Record<string, RadioRow> {
  const rows = Object.entries(methods).flatMap(([series, row]) =>
    values.map((at, index) => {
      const { label, frames } = point(at);
      const isInner = index > 0 && index < values.length - 1;
      const settings = { ...row.settings, frames };
      const own = { ...row, ...(isInner && { includedIn: slow }), series, at, settings };
      return [`${series}, ${label}`, own] as const;
    }),
  );
  return Object.fromEntries(rows);
}

export const slow: readonly Profile[] = ['standard', 'paper'];

export const againstSnr = (methods: Record<string, RadioRow>) =>
  against([10, 14, 18, 22], methods, (testSnrDb) => ({
    label: `${testSnrDb} dB`,
    frames: { testSnrDb },
  }));

/** Both metrics against a setting. */
export const trends = (name: string, x: string): Figure[] => [
  { kind: 'trend', title: `SI-SNR against ${name}`, metric: 'siSnrDb', x },
  { kind: 'trend', title: `BER against ${name}`, metric: 'ber', x, logY: true },
];

export const learningCurves: Figure = {
  kind: 'curves',
  title: 'Learning curves',
  history: 'validation',
  label: 'validation SI-SNR (dB)',
};

export const constellations = (source: number, rows: string[]): Figure => ({
  kind: 'scatter',
  title: `Source ${source} at the receiver, before and after separation`,
  x: 'in-phase',
  y: 'quadrature',
  panels: rows.map((row) => ({ label: row, row, array: `constellation-${source}` })),
});

/** One network serves every SNR of the paper's range, and every table that tests it. */
export const overAllSnrs = { trainingSnrDb: 16, trainingSnrSpreadDb: 6 };
