import type { Modulation } from '@siglab/dsp';
import type { Settings, Table } from '../../../study.ts';
import type { RadioConfig } from '../config.ts';
import { blindReceiver, knownChannel, type RadioRow, slow } from './methods.ts';

type Signal = Settings<RadioConfig['signal']>;

const methods = Object.entries({ 'known channel': knownChannel, 'blind receiver': blindReceiver });

/** The blind receiver and its bound, on the same frames: so many in the `standard` profile. */
function bothMethods(signal: Signal, testSnrDb: number, frames: number): [string, RadioRow][] {
  const sized = (test: number) => ({ frames: { test } });
  return methods.map(([name, { settings }]) => [
    name,
    {
      settings: { ...settings, signal, frames: { testSnrDb } },
      profiles: { quick: sized(8), standard: sized(frames), paper: sized(20 * frames) },
    },
  ]);
}

/** Each pair's frames at each SNR. A frame that is hard to lock takes the receiver longest. */
const snrsDb = [10, 16, 22];
const pairs: [Modulation, Modulation, number[]][] = [
  ['BPSK', 'BPSK', [96, 48, 48]],
  ['QPSK', 'QPSK', [96, 96, 96]],
  ['QPSK', '8PSK', [96, 96, 96]],
  ['QPSK', '16QAM', [64, 64, 64]],
  ['16QAM', '16QAM', [8, 64, 64]],
];

const pairRows = pairs.flatMap(([first, second, frames]) =>
  snrsDb.flatMap((at, index) =>
    bothMethods({ modulations: [first, second] }, at, frames[index]).map(([method, row]) => {
      const series = `${first} + ${second}, ${method}`;
      return [`${series}, ${at} dB`, { ...row, series, at }];
    }),
  ),
);

function impaired(
  title: string,
  cases: Record<string, [Signal, frames: number]>,
): Table<RadioConfig> {
  const rows = Object.entries(cases).flatMap(([name, [signal, frames]]) =>
    bothMethods(signal, 22, frames).map(([method, row]) => [`${name}, ${method}`, row]),
  );
  return { ...common, title, rows: Object.fromEntries(rows) };
}

const common = {
  caption:
    'Compare the two methods within a case, where they share their frames. The bound is told the whole ' +
    'channel, and the blind receiver none of it. Frames that do not lock are counted.',
  settings: { signal: { protocol: 'blind' } },
  metrics: ['ber', 'siSnrDb'],
  includedIn: slow,
} satisfies Partial<Table<RadioConfig>>;

export const receiverTables: Record<string, Table<RadioConfig>> = {
  blind: {
    ...common,
    title: 'The model-based receiver and its bound, blind protocol',
    rows: Object.fromEntries(pairRows),
    figures: [
      { kind: 'trend', title: 'BER against SNR', metric: 'ber', x: 'SNR (dB)', logY: true },
    ],
  },
  echo: impaired('An echo of −15 dB, one symbol late, blind protocol', {
    'QPSK + QPSK': [{ modulations: ['QPSK', 'QPSK'], echoDb: -15 }, 96],
    '16QAM + 16QAM': [{ modulations: ['16QAM', '16QAM'], echoDb: -15 }, 32],
  }),
  impairments: impaired('QPSK + QPSK with other impairments, blind protocol', {
    'phase noise of 0.01 rad': [{ phaseNoiseRadians: 0.01 }, 32],
    'symbol rates 5 : 4': [{ secondSamplesPerSymbol: 10 }, 32],
  }),
};
