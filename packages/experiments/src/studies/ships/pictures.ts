/** The arrays behind the study's figures. */
import type { NdArray } from '@siglab/core';
import type { TrialContext } from '../../study.ts';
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
