/** The study's figures, and the arrays that they are drawn from. */
import type { NdArray } from '@siglab/core';
import type { Figure, TrialContext } from '../../study.ts';
import type { ShipsConfig } from './config.ts';
import type { Example } from './lesson.ts';
import type { Recognised } from './recogniser.ts';
import { tSne } from './t-sne.ts';

type Tested = Example & Recognised;

const mostEmbedded = 300;

export function savePictures(
  tested: Tested[],
  names: string[],
  { features, embed }: ShipsConfig,
  context: TrialContext,
): void {
  const { maxModulationHz, bins } = features;
  const saveSpectra = (name: string, array: NdArray<Float32Array>) => {
    const [points, channels] = array.shape;
    const [firstHz, pointHz] = [maxModulationHz / bins, maxModulationHz / points];
    const x = [(firstHz + pointHz) / 2, maxModulationHz - (pointHz - firstHz) / 2];
    context.saveArray(name, array, { x, y: [1, channels] });
  };
  const { input, spectralWeights } = clearest(tested);
  saveSpectra('input', input);
  if (spectralWeights) saveSpectra('attention', spectralWeights);
  if (embed) context.saveArray('embedding', mapOf(tested, context), { names });
}

export function matrixOf(rows: number[][]): NdArray<Float32Array> {
  return { shape: [rows.length, rows[0].length], values: Float32Array.from(rows.flat()) };
}

/** The segment of the first class whose lines stand out most. */
function clearest(tested: Tested[]): Tested {
  const strength = ({ input }: Tested) => input.values.reduce((sum, value) => sum + value ** 4, 0);
  const [{ one }] = tested
    .map((one) => ({ one, strength: strength(one) }))
    .sort((a, b) => a.one.label - b.one.label || b.strength - a.strength);
  return one;
}

function mapOf(tested: Tested[], { random }: TrialContext): NdArray<Float32Array> {
  const shown = random.stream('shown').shuffled(tested).slice(0, mostEmbedded);
  const map = tSne(
    shown.map(({ embedding }) => embedding),
    random.stream('t-SNE'),
  );
  return matrixOf(shown.map(({ label }, at) => [map[2 * at], map[2 * at + 1], label]));
}

export const panels = (array: string, rows: string[]) =>
  rows.map((row) => ({ label: row, row, array }));

export function confusions(title: string, rows: string[]): Figure[] {
  return ['segments', 'recordings'].map((unit) => ({
    kind: 'confusion',
    title: `${title} of ${unit}, over all folds`,
    panels: panels(`confusion-${unit}`, rows),
  }));
}

const spectra = { kind: 'heat', x: 'modulation frequency (Hz)', transposed: true } as const;

export const segmentFigures: Figure[] = [
  {
    ...spectra,
    title: "A segment's envelope spectra, above its 3/2-D spectra (Fig. 2)",
    y: 'channel',
    colour: 'log(1 + power / median)',
    panels: panels('input', ['paper']),
  },
  {
    ...spectra,
    title: "R-CISAM's weights for that segment (Fig. 10)",
    y: 'channel',
    colour: 'weight',
    panels: panels('attention', ['paper']),
  },
];

export const deepFeatures = (rows: string[]): Figure => ({
  kind: 'scatter',
  title: 'The deep features of test segments (Fig. 7)',
  x: 't-SNE 1',
  y: 't-SNE 2',
  panels: panels('embedding', rows),
});

export const innerScores: Figure = {
  kind: 'lines',
  title: 'Cross-validation within the first training fold',
  x: 'q',
  y: 'macro-F1 on held-out vessels',
  panels: panels('tuning', ['paper']),
};
