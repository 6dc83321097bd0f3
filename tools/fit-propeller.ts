/** Fits the estimator behind `siglab demon` to all the labelled spectra, and stores its weights. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readDeepShipDemon } from '@siglab/datasets';
import { fitPropeller } from '@siglab/experiments';
import { format, resolveConfig } from 'prettier';

const path = join(import.meta.dirname, '../packages/dsp/src/ships/propeller/weights.json');
const rounded = Object.entries(fitPropeller(readDeepShipDemon())).map(([name, weights]) => [
  name,
  Array.from(weights, (weight: number) => Number(weight.toFixed(3))),
]);
const json = JSON.stringify({ version: 1, ...Object.fromEntries(rounded) });
writeFileSync(path, await format(json, { ...(await resolveConfig(path)), filepath: path }));
