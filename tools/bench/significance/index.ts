import { type Benchmark, isChosen } from '../benchmark.ts';
import { callRates, predictedPower } from './rates.ts';
import type { Design } from './studies.ts';

const studies = 10_000;

const repeats = [
  { seeds: 3 },
  { seeds: 5 },
  { seeds: 10 },
  { seeds: 1, folds: 3 },
  { seeds: 1, folds: 5 },
  { seeds: 1, folds: 10 },
  { seeds: 1, folds: 20 },
  { seeds: 1, folds: 50 },
  { seeds: 3, folds: 5 },
];

/** A learner is least stable, and its folds most alike, where there is little to learn. */
const identical = [
  { learner: 'nearest-mean', separation: 0 },
  { learner: 'nearest-neighbour', separation: 0.5 },
  { learner: 'gradient-descent', separation: 0.5 },
] as const;

const different = { learner: 'nearest-mean', separation: 0.5, advantage: 0.6 } as const;

/** How often simulated studies call two methods different, when they are not and when they are. */
export const significance: Benchmark = async (options) =>
  [...identical, different]
    .flatMap((methods) => repeats.map((repeat): Design => ({ ...methods, ...repeat })))
    .filter((design) => isChosen(nameOf(design), options))
    .map((design) => {
      const name = nameOf(design);
      console.error(name);
      const start = performance.now();
      const rates = callRates(design, studies);
      const seconds = (performance.now() - start) / 1000;
      const power = design.advantage ? predictedPower(design, studies) : null;
      return { name, seconds, peer: null, peerSeconds: null, ratio: null, ...rates, power };
    });

function nameOf({ learner, advantage, seeds, folds }: Design): string {
  const repeat = folds ? `${seeds}x${folds}-folds` : `${seeds}-seeds`;
  return `significance/${repeat}/${advantage ? 'different' : learner}`;
}
