import { invert, type InvertOptions } from '../tools/elastic/invert.ts';
import { separateElastic, type SeparateElasticOptions } from '../tools/elastic/separate.ts';
import { simulate, type SimulateOptions } from '../tools/elastic/simulate.ts';
import { type OutputFlags, percent, print } from './output.ts';
import { supervise } from './supervise.ts';

const wrote = ({ outputs }: { outputs: string[] }) => outputs.map((path) => `Wrote ${path}`);

export async function simulateSurvey(flags: OutputFlags & SimulateOptions): Promise<void> {
  const result = await supervise((watch) => simulate({ ...flags, ...watch }));
  const { shots, receivers, samples, sampleInterval } = result;
  const size = `Shots: ${shots}, each of ${receivers} receivers × ${samples} samples, every ${sampleInterval} s`;
  print(flags, result, [size, ...wrote(result)].join('\n'));
}

export async function invertSurvey(flags: OutputFlags & InvertOptions): Promise<void> {
  const result = await supervise((watch) => invert({ ...flags, ...watch }));
  const lines = [`Run ${result.runId}`, `Left unexplained: ${percent(result.misfit)}`];
  print(flags, result, [...lines, ...wrote(result)].join('\n'));
}

export async function separateSurvey(flags: OutputFlags & SeparateElasticOptions): Promise<void> {
  const result = await supervise((watch) => separateElastic({ ...flags, ...watch }));
  const fit = `Left unexplained by the model: ${percent(result.misfit)}`;
  print(flags, result, [fit, ...wrote(result)].join('\n'));
}
