import type { Modulation } from '@siglab/dsp';
import type { Claim, Table } from '../../../study.ts';
import type { RadioConfig } from '../config.ts';
import {
  againstSnr,
  classical,
  knownChannel,
  learningCurves,
  mixture,
  networks,
  overAllSnrs,
  type RadioRow,
  slow,
  trends,
} from './methods.ts';

type RadioTable = Table<RadioConfig>;
type Pair = [Modulation, Modulation];

const qpsk: Pair = ['QPSK', 'QPSK'];

/** What these tables share, so that a network which is in several is trained once. */
function comparison(modulations?: Pair) {
  const frames = { ...overAllSnrs, validation: 8, enoughErrors: 300 };
  const sized = (steps: number, test: number) => ({
    settings: {
      shareTraining: true,
      frames: { ...frames, test },
      network: { channels: 64 },
      training: { steps, epochs: 4 },
    },
  });
  return {
    metrics: ['siSnrDb', 'ber'],
    settings: { signal: { protocol: 'fixed', modulations }, loss: 'split' },
    profiles: {
      quick: sized(1500, 32),
      standard: sized(5000, 256),
      paper: {
        settings: { shareTraining: true, frames: { ...frames, validation: 256, test: 20_000 } },
      },
    },
  } satisfies Partial<RadioTable>;
}

const claim = (statement: string, than: string, on = 'siSnrDb', better = 'paper'): Claim => ({
  statement,
  better,
  than,
  on,
  note: "On our reconstruction of the paper's network, baselines and signals.",
});

const { improved, paper, ...baselines } = networks;
const everyMethod = { mixture, ...classical, ...networks, 'known channel': knownChannel };
const equalBudgets = 'Every network learns from the same frames, at SNRs from 10 to 22 dB.';

function snrTable(modulations: Pair, claims: RadioTable['claims']): RadioTable {
  return {
    ...comparison(modulations),
    title: `${modulations.join(' + ')} against SNR, fixed protocol`,
    caption: equalBudgets,
    rows: againstSnr(everyMethod),
    baseline: 'paper',
    claims,
    figures: trends('SNR', 'SNR (dB)'),
  };
}

const otherPairs: Pair[] = [
  ['BPSK', 'BPSK'],
  ['8PSK', '8PSK'],
  ['16QAM', '16QAM'],
  ['64QAM', '64QAM'],
  ['BPSK', 'QPSK'],
  ['QPSK', '8PSK'],
  ['8PSK', '16QAM'],
];

const pairRows = otherPairs.flatMap((modulations) =>
  Object.entries({ mixture, paper, improved }).map(([name, row]) => [
    `${name}, ${modulations.join(' + ')}`,
    { ...row, settings: { ...row.settings, signal: { modulations } } },
  ]),
);

const paperWith = (changes: Partial<RadioConfig['network']>, note?: string): RadioRow => ({
  ...paper,
  settings: { ...paper.settings, network: { unit: 'paper', ...changes } },
  note,
});

const depthRows = [1, 2].flatMap((blocks) =>
  [1, 2, 3].map((units) => [
    `N = ${blocks}, R = ${units}`,
    { ...paperWith({ blocks, units }), series: `N = ${blocks}`, at: units },
  ]),
);

export const fixedTables: Record<string, RadioTable> = {
  'like-pairs': snrTable(qpsk, {
    'beats-psp': claim(
      'The network makes fewer errors than per-survivor processing.',
      'PSP',
      'ber',
    ),
    'beats-particle-filter': claim(
      'The network makes fewer errors than a particle filter.',
      'particle filter',
      'ber',
    ),
    'beats-sic': claim(
      'The network makes fewer errors than successive cancellation.',
      'SIC',
      'ber',
    ),
    ...Object.fromEntries(
      Object.keys(baselines).map((name) => [
        `beats-${name.toLowerCase()}`,
        claim(`The network separates better than ${name} on the same budget.`, name),
      ]),
    ),
  }),
  'unlike-pairs': {
    ...snrTable(['QPSK', '16QAM'], {
      'separates-unlike-pairs': claim(
        'The network also separates two different modulations.',
        'mixture',
      ),
    }),
    includedIn: slow,
  },
  modulations: {
    ...comparison(),
    title: 'Other pairs of modulations, fixed protocol',
    caption: equalBudgets,
    includedIn: ['paper'],
    rows: Object.fromEntries(pairRows),
  },
  attention: {
    ...comparison(qpsk),
    title: 'The parts of the attention unit, fixed protocol',
    metrics: ['siSnrDb', 'ber', 'parameters'],
    includedIn: slow,
    rows: {
      paper,
      'no large kernel': paperWith({ largeKernel: false }, 'Without the dilated convolution.'),
      'original context': paperWith({ positionTerm: false }, 'Without the position term.'),
      'no context': paperWith({ context: false }, 'The large-kernel block alone.'),
    },
    claims: {
      'large-kernel-helps': claim('The large kernel improves the separation.', 'no large kernel'),
      'context-helps': claim('The global context block improves the separation.', 'no context'),
      'position-term-helps': claim(
        'The position term improves on the original context block.',
        'original context',
      ),
    },
    figures: [learningCurves],
  },
  depth: {
    ...comparison(qpsk),
    title: 'N blocks of R units, fixed protocol',
    metrics: ['siSnrDb', 'ber', 'parameters'],
    includedIn: slow,
    rows: Object.fromEntries(depthRows),
    baseline: 'N = 1',
    claims: {
      'depth-helps': claim('Stacking blocks improves the separation.', 'N = 1', 'siSnrDb', 'N = 2'),
    },
    figures: trends('depth', 'units in a block, R').slice(0, 1),
  },
  'size-and-speed': {
    ...comparison(qpsk),
    title: 'Size and speed, fixed protocol',
    caption: 'A frame has 256 symbols of each source.',
    metrics: ['parameters', 'frameMs', 'siSnrDb', 'ber'],
    settings: { ...comparison(qpsk).settings, timed: true },
    includedIn: slow,
    rows: { ...classical, ...networks, 'known channel': knownChannel },
    baseline: 'paper',
    claims: {
      'cheaper-than-psp': claim(
        'The network takes less time than per-survivor processing.',
        'PSP',
        'frameMs',
      ),
    },
  },
};
