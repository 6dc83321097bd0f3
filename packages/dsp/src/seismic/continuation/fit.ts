/** Learns the well from its traces, by coordinate ascent on their likelihood. */
import { medianOf } from '../../spectra/summaries.ts';
import { ratesAround } from '../moveout.ts';
import { smoothed } from '../spectra.ts';
import { fuse, observe } from './beliefs.ts';
import { fitRock, fitSlack, mostContrast } from './fit-gap.ts';
import { type Evidence, fitGainAndLateness, fitNoise, variancesRatio } from './fit-receiver.ts';
import type { Smoother } from './smoother.ts';
import { within } from './sparse-step.ts';
import { firstSlack, type Gap, type Rock, slackAt } from './well.ts';

/** These sweeps find the level of the noise, before anything else is fitted. */
const noiseSweeps = 2;
/** Reflections wait for these, or they would explain the first guess's errors as up-going waves. */
const slopeSweeps = 3;
/** The least slack falls to this, so that the rock is fitted broadly before it is fitted finely. */
const lastSlack = 1e-6;
/** Beside the peak. Weaker frequencies, which the record's ends disturb, do not steer the fit. */
const leastSignal = 3e-3;

interface Stage {
  readonly reflects: boolean;
  readonly leastSlack: number;
}

/** Changes the smoother's well and the spectra of its slice. */
export function fitWell(smoother: Smoother, sweeps: number): void {
  const { well, slice } = smoother;
  const power = slice.signal.slice();
  for (let sweep = 0; sweep < noiseSweeps; sweep++) fitNoiseSpectrum(smoother, sweepDown(smoother));
  for (let sweep = 1; sweep <= sweeps; sweep++) {
    fitSignalSpectrum(smoother, power);
    const leastSlack = firstSlack * (lastSlack / firstSlack) ** (sweep / sweeps);
    fitNoiseSpectrum(smoother, sweepDown(smoother, { reflects: sweep > slopeSweeps, leastSlack }));
    removeContrastTrend(well.gaps);
  }
}

/** Each receiver and gap is fitted to all the traces, and the next sees what was changed. */
function sweepDown(smoother: Smoother, stage?: Stage): Evidence {
  const { well, slice } = smoother;
  const evidence = { seen: slice.noise.map(() => 0), expected: slice.noise.map(() => 0) };
  const [below, usual] = [smoother.fromBelow(), usualRocks(well.gaps)];
  const above = smoother.unread(0);
  const [waves, predicted, tension] = [above.slice(), above.slice(), above.slice()];
  well.receivers.forEach((receiver, i) => {
    const gap = i > 0 ? well.gaps[i - 1] : undefined;
    waves.set(above);
    if (gap) smoother.carryDown(waves, gap);
    predicted.set(waves);
    fuse(predicted, below[i], tension);
    if (stage) fitGainAndLateness(receiver, smoother.read(i), predicted, slice);
    fitNoise(receiver, smoother.read(i), predicted, evidence);

    const reading = smoother.read(i);
    if (gap && stage) {
      fuse(waves, observe(below[i], reading), tension);
      if (gap.metres > 0) fitRock(gap, usual[i - 1], { waves, tension }, slice, stage.reflects);
      fitSlack(gap, tension, slice.signal, slackAt(receiver, stage.leastSlack));
    }
    if (gap) smoother.carryDown(above, gap);
    observe(above, reading);
  });
  return evidence;
}

function fitNoiseSpectrum({ slice: { noise } }: Smoother, evidence: Evidence): void {
  const [seen, expected] = [smoothed(evidence.seen, 2), smoothed(evidence.expected, 2)];
  noise.forEach((power, k) => (noise[k] = power * variancesRatio(seen[k], expected[k])));
}

function fitSignalSpectrum({ well, slice: { signal, noise } }: Smoother, power: Float64Array) {
  const share = medianOf(Float64Array.from(well.receivers, (it) => it.noise / it.level));
  const least = leastSignal * Math.max(...power);
  power.forEach((total, k) => (signal[k] = Math.max(total - share * noise[k], least)));
}

/** Rock is usually like that around it, and holds no boundary. */
function usualRocks(gaps: Gap[]): Rock[] {
  const lengths = gaps.map(({ metres }) => metres);
  const [delays, downGrowths, upGrowths] = (['delay', 'downGrowth', 'upGrowth'] as const).map(
    (name) =>
      ratesAround(
        gaps.map(({ rock }) => rock[name]),
        lengths,
      ),
  );
  return lengths.map((metres, i) => ({
    delay: delays[i] * metres,
    skew: 0,
    downGrowth: downGrowths[i] * metres,
    upGrowth: upGrowths[i] * metres,
    contrast: 0,
  }));
}

/** A steady run of contrasts fits the traces as well as spreading does, but leaks D into U. */
function removeContrastTrend(gaps: Gap[]): void {
  const contrasts = gaps.map(({ rock }) => rock.contrast);
  const trend = ratesAround(
    contrasts,
    gaps.map(({ metres }) => Math.sign(metres)),
  );
  gaps.forEach(({ rock, metres }, i) => {
    if (metres === 0) return;
    rock.contrast = within(rock.contrast - trend[i], mostContrast);
    rock.downGrowth += trend[i];
    rock.upGrowth += trend[i];
  });
}
