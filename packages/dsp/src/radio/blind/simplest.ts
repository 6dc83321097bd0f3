/**
 * Hard decisions and a free channel can prop each other up in a wrong answer: tracks that wander
 * can carry one source over into the other, or follow wrong symbols, and still leave only noise.
 * The right answer then needs a simpler channel, so simpler channels get the chance to beat a fit.
 */
import { type Baseband, spanOf } from '../model/baseband.ts';
import { descriptionLength, type Fit, fitOf } from '../model/fit.ts';
import { refit } from '../model/refit.ts';
import { plainResponse } from '../model/response.ts';
import { longestPeriod, over, periodOf, type Source } from '../model/source.ts';
import { grow, lockedWidth, overlapSymbols, polish } from './growth.ts';
import type { Outline } from './starts.ts';

/** A steady channel is no rival to a fit if it leaves this many times the residual. */
const hopeless = { overall: 1.6, atBest: 1.35 };
/** In nats a sample. */
const benefitOfDoubt = 0.005;

export function simplest(signal: Baseband, fit: Fit, outline: Outline): Fit {
  return plainer(signal, regrown(signal, fit, outline), outline);
}

/** If any track wanders, the sources are sought again, outward from their steadiest part. */
function regrown(signal: Baseband, fit: Fit, outline: Outline): Fit {
  const tracks = fit.sources.flatMap(({ time, phase, level }) => [time, phase, level]);
  if (tracks.every(({ wander }) => wander.value === 0)) return fit;
  const whole = spanOf(signal);
  const samples = whole.to - whole.from;
  const length = Math.max(samples / 4, 3 * overlapSymbols * longestPeriod(fit.sources));
  const steadiest = [0, 1, 2, 3, 4, 5, 6]
    .map((place) => {
      const from = whole.from + (place * (samples - length)) / 6;
      const part = fit.sources.map((source) => over(source, { from, to: from + length }));
      return steadied(signal, part, outline);
    })
    .reduce((a, b) => (b.noisePower < a.noisePower ? b : a));
  if (steadiest.noisePower > hopeless.atBest * fit.noisePower) return fit;
  const care = { width: lockedWidth(fit.sources), isSteady: true };
  const rival = polish(signal, grow(signal, steadiest, whole, care), true);
  return better(rival, fit) === fit ? fit : polish(signal, rival);
}

/** Plain pulses and steady carriers throughout. */
function plainer(signal: Baseband, fit: Fit, outline: Outline): Fit {
  const plain = fit.sources.map((source) => ({
    ...source,
    response: plainResponse(outline.rollOff ?? source.response.rollOff),
  }));
  const steady = steadied(signal, plain, outline);
  if (steady.noisePower > hopeless.overall * fit.noisePower) return fit;
  return better(polish(signal, steady, true), fit);
}

/** The same symbols, on tracks that run straight and at the nominal rates. */
function steadied(signal: Baseband, sources: Source[], { periods }: Outline): Fit {
  const onTime = sources.map((source) => {
    const [period] = periods.toSorted(
      (a, b) => Math.abs(a - periodOf(source)) - Math.abs(b - periodOf(source)),
    );
    return { ...source, time: { ...source.time, firstSlope: period, lastSlope: period } };
  });
  return refit(signal, fitOf(signal, onTime), true);
}

function better(simple: Fit, fit: Fit): Fit {
  return descriptionLength(simple) < descriptionLength(fit) + benefitOfDoubt ? simple : fit;
}
