/**
 * Envelope spectra of made-up propellers. DeepShip's are all slow and faint, so these teach the
 * estimator the rest: fast shafts, clean lines, short clips, and shaft lines far below the blades'.
 */
import type { Random } from '@siglab/core';
import { type EnvelopeSpectrum, powerSpectrum } from '@siglab/dsp';

const rateHz = 409.6;
const topHz = 190;
const fftLength = 4096;
const pointsInTurn = 1024;
const usualBlades = [2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 7];

const between = (low: number, high: number, random: Random) =>
  low * (high / low) ** random.uniform();

export function madeSpectrum(random: Random) {
  const blades = usualBlades[random.integer(usualBlades.length)];
  const shaftHz = between(0.6, Math.min(45, (0.95 * topHz) / blades), random);
  const seconds = between(Math.max(4, 10 / shaftHz), 30, random);
  const length = Math.round(seconds * rateHz);
  const frameLength = Math.min(length, fftLength);
  // A line of this amplitude is just seen in noise of unit variance.
  const faint = (8 / Math.sqrt(frameLength)) * (frameLength / length) ** 0.35;
  // Some show no blade rate, and are not to be taken for the blades of a slower shaft.
  const isBare = random.integer(6) === 0;
  const harmonics = isBare
    ? fadingFrom(between(3, 30, random), random)
    : harmonicsOf(blades, shaftHz, random);
  const shape = overOneTurn(harmonics, random);
  const [drift, driftHz] = [between(0.0003, 0.012, random), between(0.01, 0.1, random)];
  const [stray, strayHz] = [
    random.integer(3) ? 0 : between(1, 5, random),
    between(5, topHz, random),
  ];

  let turns = 0;
  const envelope = new Float64Array(length).map((_, n) => {
    const time = (2 * Math.PI * n) / rateHz;
    turns += (shaftHz * (1 + drift * Math.sin(driftHz * time))) / rateHz;
    const lines = shape[Math.floor(turns * pointsInTurn) % pointsInTurn];
    return random.normal() + faint * (lines + stray * Math.sin(strayHz * time));
  });
  const binHz = rateHz / fftLength;
  const power = powerSpectrum(envelope, { frameLength, fftLength }).subarray(0, topHz / binHz);
  const spectrum: EnvelopeSpectrum = { power, binHz, resolutionHz: rateHz / frameLength };
  return { spectrum, shaftHz, blades: isBare ? undefined : blades };
}

const fadingFrom = (first: number, random: Random) =>
  Array.from({ length: 1 + random.integer(3) }, (_, k) => first * random.uniform(0.2, 0.5) ** k);

/** Amplitudes from the shaft line up, where 1 is a line that is just seen. */
function harmonicsOf(blades: number, shaftHz: number, random: Random): number[] {
  const blade = between(3, 40, random);
  const shaft = Math.max(blade * between(0.08, 1.5, random), 2);
  const [bladeFade, shaftFade] = [random.uniform(0.1, 0.7), random.uniform(0.3, 1)];
  const [lastShaftLine, missing] = [
    [1, 2, blades, 12, 24][random.integer(5)],
    random.uniform(0, 0.3),
  ];
  return Array.from({ length: Math.min(24, Math.floor(topHz / shaftHz)) }, (_, at) => {
    const k = at + 1;
    if (k % blades === 0) return blade * bladeFade ** (k / blades - 1);
    const isMissing =
      (k > 1 || (lastShaftLine > 7 && shaftFade > 0.8)) && random.uniform() < missing;
    if (k > lastShaftLine || isMissing) return 0;
    return k === 1
      ? shaft
      : Math.min(shaft, 0.7 * blade) * shaftFade ** at * random.uniform(0.6, 1.1);
  });
}

function overOneTurn(amplitudes: number[], random: Random): Float64Array {
  const shape = new Float64Array(pointsInTurn);
  amplitudes.forEach((amplitude, at) => {
    const phase = random.uniform();
    for (let n = 0; n < pointsInTurn && amplitude > 0.01; n++) {
      shape[n] += amplitude * Math.sin(2 * Math.PI * (((at + 1) * n) / pointsInTurn + phase));
    }
  });
  return shape;
}
