/** The paper's Figures 8 to 12, and the arrays that they are drawn from. */
import {
  type ElasticModel,
  type ElasticSurvey,
  entriesOf,
  type Field,
  mapped,
  type Point,
} from '@siglab/datasets';
import { peakOf } from '@siglab/dsp';
import type { Figure, TrialContext } from '../../study.ts';
import type { ElasticConfig } from './config.ts';
import type { Waves } from './separation.ts';
import { inversionSurvey, wellSurvey } from './surveys.ts';

export function saveModels(
  context: TrialContext,
  config: ElasticConfig,
  truth: ElasticModel,
  model: ElasticModel,
): void {
  const { shots, rows, spacingMetres } = inversionSurvey(config);
  const [separated] = wellSurvey(config).shots;
  const span = [0, (rows - 1) * spacingMetres];
  const axes = { x: span, y: span };
  const marked = (label: string) => (it: Point) => ({ x: it.xMetres, y: it.zMetres, label });
  const marks = [
    ...shots.flatMap(({ sources }) => sources).map(marked('inverted shots')),
    ...separated.sources.map(marked('separated shot')),
    { x: separated.receivers[0].xMetres, label: 'well' },
  ];
  for (const name of ['vp', 'vs', 'density'] as const) {
    context.saveArray(`true-${name}`, truth[name], { ...axes, marks });
  }
  for (const name of ['vp', 'vs'] as const) context.saveArray(name, model[name], axes);
}

/** The vertical component, as a share of the gather's peak. */
export function saveGathers(
  context: TrialContext,
  { rows, spacingMetres, steps, stepSeconds }: ElasticSurvey,
  gather: Field,
  real: Waves,
  found: Waves,
): void {
  const axes = { x: [0, (rows - 1) * spacingMetres], y: [0, steps * stepSeconds] };
  const peak = peakOf(gather.values);
  const save = (name: string, waves: Field) =>
    context.saveArray(name, entriesOf(mapped(waves, (value) => value / peak))[1], axes);
  save('gather', gather);
  for (const name of ['p', 's'] as const) {
    save(`true-${name}`, real[name]);
    save(name, found[name]);
    save(
      `${name}-error`,
      mapped(found[name], (value, at) => value - real[name].values[at]),
    );
  }
}

const section = { kind: 'heat', x: 'distance (m)', y: 'depth (m)', toScale: true } as const;
const velocities = { vp: 'Vp', vs: 'Vs' };

export const modelAndSurvey: Figure = {
  ...section,
  title: 'Figure 8: the true model and the survey',
  colour: 'm/s or kg/m³',
  ownScales: true,
  panels: Object.entries({ ...velocities, density: 'density' }).map(([name, label]) => ({
    label,
    row: 'initial',
    array: `true-${name}`,
  })),
};

export function invertedModels(title: string, rows: string[]): Figure[] {
  return Object.entries(velocities).map(([array, label]) => ({
    ...section,
    title: `${title}: ${label}`,
    colour: `${label} (m/s)`,
    clip: 0.02,
    panels: [
      { label: 'truth', row: rows[0], array: `true-${array}` },
      ...rows.map((row) => ({ label: row, row, array })),
    ],
  }));
}

export const inversionCurves: Figure[] = [
  {
    kind: 'curves',
    title: "Misfit, in each iteration's own band",
    history: 'misfit',
    label: 'unexplained share',
    x: 'iteration',
    logY: true,
  },
  {
    kind: 'curves',
    title: 'Vp against the truth, which steers nothing',
    history: 'vpSnrDb',
    label: 'Vp SNR (dB)',
    x: 'iteration',
  },
];

function gathers(title: string, row: string, arrays: Record<string, string>): Figure {
  return {
    kind: 'heat',
    title,
    x: 'receiver depth (m)',
    y: 'time (s)',
    colour: 'vz, share of the peak',
    diverging: true,
    transposed: true,
    range: [-0.15, 0.15],
    panels: Object.entries(arrays).map(([label, array]) => ({ label, row, array })),
  };
}

const results = { P: 'p', S: 's', 'error in P': 'p-error', 'error in S': 's-error' };

export const separatedWaves: Figure[] = [
  gathers('The gather in the well, and its true parts', 'knowledge alone', {
    gather: 'gather',
    P: 'true-p',
    S: 'true-s',
  }),
  gathers('Figure 10: the knowledge, modelled in the inverted model', 'knowledge alone', results),
  gathers('Figure 11: the network with that knowledge', 'inverted model', results),
  gathers('Figure 12: the network with no knowledge', 'no knowledge', results),
];
