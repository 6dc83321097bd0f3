import type { Table } from '../../../study.ts';
import type { RadioConfig } from '../config.ts';
import {
  against,
  againstSnr,
  blindReceiver,
  constellations,
  knownChannel,
  learningCurves,
  mixture,
  networks,
  overAllSnrs,
  type RadioRow,
  slow,
  trends,
  tuned,
} from './methods.ts';

type RadioTable = Table<RadioConfig>;

/** A network needs a whole frame to find its channel, so the training frames are as long. */
function comparison(enoughErrors?: number) {
  const sized = (steps: number, validation: number, test: number) => ({
    settings: {
      shareTraining: true,
      frames: {
        ...overAllSnrs,
        trainingSymbols: 256,
        marginSymbols: 8,
        validation,
        test,
        enoughErrors,
      },
      network: { channels: 64 },
      training: { steps, epochs: 5 },
    },
  });
  return {
    metrics: ['siSnrDb', 'ber'],
    settings: { signal: { protocol: 'blind', modulations: ['QPSK', 'QPSK'] } },
    profiles: {
      quick: sized(300, 16, 64),
      standard: sized(1000, 64, 256),
      paper: sized(20_000, 256, 20_000),
    },
    includedIn: slow,
  } satisfies Partial<RadioTable>;
}

const unrolled = { architecture: 'unrolled', loss: 'complex' } as const;

const improved: RadioRow = {
  settings: { method: 'network', ...unrolled },
  profiles: tuned({ training: { learningRate: 0.005, weightDecay: 0 } }),
  note: 'Our unrolled receiver. Most of it is built-in structure; the alphabets and the factors of each stage are learnt.',
};

const { paper, 'Conv-TasNet': convTasNet, GRU, DPRNN } = networks;
const receivers = { 'blind receiver': blindReceiver, 'known channel': knownChannel };

function channelTable(
  name: string,
  x: string,
  values: number[],
  point: Parameters<typeof against>[2],
): RadioTable {
  return {
    ...comparison(300),
    title: `QPSK + QPSK against ${name}, blind protocol`,
    caption: 'The network is trained once, on the plain protocol. Only the test frames change.',
    rows: against(values, { improved, ...receivers }, point),
    baseline: 'known channel',
    figures: trends(name, x),
  };
}

export const blindTables: Record<string, RadioTable> = {
  'blind-networks': {
    ...comparison(),
    title: 'Networks on channels that they have never met, blind protocol',
    caption: 'Every network learns from the same frames, at SNRs from 10 to 22 dB.',
    metrics: ['siSnrDb', 'ber', 'parameters'],
    includedIn: undefined,
    rows: {
      mixture,
      // Unrolled over a whole frame, a recurrence takes minutes to compile.
      GRU: { ...GRU, includedIn: ['paper'] },
      DPRNN: { ...DPRNN, includedIn: ['paper'] },
      'Conv-TasNet': convTasNet,
      paper: { ...paper, includedIn: slow },
      untrained: {
        settings: { method: 'untrained', ...unrolled },
        note: 'Its starting weights, whose alphabets are random. With the right ones, the structure alone would separate.',
      },
      improved,
    },
    baseline: 'Conv-TasNet',
    claims: {
      'blind-network': {
        statement:
          'On unknown channels, the unrolled receiver beats Conv-TasNet on the same budget.',
        better: 'improved',
        than: 'Conv-TasNet',
        on: 'siSnrDb',
        ours: true,
        note: 'The budget is small, and Conv-TasNet is still improving when it ends.',
      },
    },
    figures: [constellations(2, ['mixture', 'Conv-TasNet', 'improved']), learningCurves],
  },
  'blind-snr': {
    ...comparison(300),
    title: 'QPSK + QPSK against SNR, blind protocol',
    rows: againstSnr({ mixture, 'Conv-TasNet': convTasNet, improved, ...receivers }),
    baseline: 'improved',
    figures: trends('SNR', 'SNR (dB)'),
  },
  'amplitude-ratio': channelTable(
    'amplitude ratio',
    "second source's amplitude over the first's",
    [0.3, 0.5, 0.8, 1],
    (ratio) => ({
      label: `ratio ${ratio}`,
      frames: { testAmplitudes: [1, ratio] },
    }),
  ),
  delay: channelTable('delay', 'gap between the delays (symbols)', [0, 0.05, 0.2, 0.5], (gap) => ({
    label: `gap ${gap}`,
    frames: { testDelayGapSymbols: gap },
  })),
  'frequency-offset': channelTable(
    'frequency offset',
    'gap between the carriers (cycles a symbol)',
    [0, 0.001, 0.002, 0.004],
    (gap) => ({
      label: `gap ${gap}`,
      frames: { testOffsetGapCyclesPerSymbol: gap },
    }),
  ),
};
