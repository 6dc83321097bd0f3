/** What a hydrophone hears of a generated ship, and of the sea. */
import type { Random } from '@siglab/core';
import type { Cavitation, Pass } from './fleet.ts';

export interface Clip {
  seconds: number;
  sampleRateHz: number;
}

const turn = 2 * Math.PI;
const pointsInTurn = 1024;
/** Range and speed change slowly, so they are held for this many samples. */
const heldSamples = 32;
const sine = Float32Array.from({ length: pointsInTurn }, (_, at) =>
  Math.sin((turn * at) / pointsInTurn),
);

/** A pass with the sea behind it. The sea alone has an RMS of about 0.01. */
export function passingShip(pass: Pass, clip: Clip, random: Random): Float32Array {
  const { closestMetres, startMetres, metresPerSecond, sourceDb } = pass;
  const source = radiated(pass, clip, random.stream('ship'));
  const heard = seaNoise(clip, random.stream('sea'));
  const echo = Math.round(pass.echoSeconds * clip.sampleRateHz);
  let gain = 0;
  let openness = 0;
  let muffled = 0;
  for (let at = 0; at < heard.length; at++) {
    if (at % heldSamples === 0) {
      const along = startMetres + (metresPerSecond * at) / clip.sampleRateHz;
      const range = Math.hypot(closestMetres, along) / 100;
      // Shallow water spreads sound as 15 log r, and its bed takes the highest frequencies first.
      gain = seaRms * 10 ** (sourceDb / 20) * range ** -0.75;
      openness = smoothing(8000 / Math.sqrt(range), clip);
    }
    muffled += openness * (source[at] - (at < echo ? 0 : 0.5 * source[at - echo]) - muffled);
    heard[at] += gain * muffled;
  }
  return heard;
}

const seaRms = 0.01;

/** Wind noise that rises and falls with the swell, and the snaps of shrimp. */
export function seaNoise(clip: Clip, random: Random): Float32Array {
  const sea = peakedNoise(random.uniform(200, 700), clip, random);
  const [swell, swellHz, start] = [
    random.uniform(0, 0.2),
    random.uniform(0.08, 0.25),
    random.uniform(),
  ];
  for (let at = 0; at < sea.length; at++) {
    sea[at] *= seaRms * (1 + swell * lookUp(sine, start + (swellHz * at) / clip.sampleRateHz));
  }
  const snapSamples = Math.ceil(0.001 * clip.sampleRateHz);
  for (let snaps = random.uniform(0, 2) * clip.seconds; snaps >= 1; snaps--) {
    const [first, size] = [random.integer(sea.length), seaRms * random.uniform(1, 6)];
    for (let at = first; at < Math.min(sea.length, first + snapSamples); at++) {
      sea[at] += size * random.normal();
    }
  }
  return sea;
}

/** Modulated cavitation and machinery tones, at the ship. */
function radiated(pass: Pass, clip: Clip, random: Random): Float32Array {
  const { blades, cavitation, tones } = pass.vessel;
  const turns = shaftTurns(pass, clip, random);
  const sound = new Float32Array(turns.length);
  for (const part of cavitation) {
    const noise = peakedNoise(part.peakHz, clip, random);
    const envelope = envelopeOverTurn(part, blades);
    for (let at = 0; at < sound.length; at++) sound[at] += noise[at] * lookUp(envelope, turns[at]);
  }
  for (const { order, level } of tones) {
    if (order * pass.shaftHz > 0.45 * clip.sampleRateHz) continue;
    for (let at = 0; at < sound.length; at++) sound[at] += level * lookUp(sine, order * turns[at]);
  }
  return sound;
}

/** How many times the shaft has turned by each sample. */
function shaftTurns({ shaftHz, drift }: Pass, clip: Clip, random: Random): Float64Array {
  const turns = new Float64Array(samplesIn(clip));
  const [wanderHz, start] = [random.uniform(0.02, 0.1), random.uniform()];
  let turned = random.uniform();
  for (let at = 0; at < turns.length; at++) {
    const wander = lookUp(sine, start + (wanderHz * at) / clip.sampleRateHz);
    turns[at] = turned += (shaftHz * (1 + drift * wander)) / clip.sampleRateHz;
  }
  return turns;
}

/** A pulse for each blade. Its harmonics keep their phases, so they are coupled. */
function envelopeOverTurn({ level, depth, sharpness }: Cavitation, blades: number[]): Float32Array {
  return sine.map((_, point) => {
    const passages = (point / pointsInTurn) * blades.length;
    const cosine = Math.cos(turn * passages);
    // The sum over k ≥ 1 of sharpnessᵏ⁻¹ cos kθ.
    const pulse = (cosine - sharpness) / (1 - 2 * sharpness * cosine + sharpness ** 2);
    const strength = blades[Math.round(passages) % blades.length];
    const trough = -1 / (1 + sharpness);
    return level * Math.max(0, 1 + depth * (trough + strength * (pulse - trough)));
  });
}

/** Noise of unit RMS whose spectrum rises to a peak, and then falls by 6 dB an octave. */
function peakedNoise(peakHz: number, clip: Clip, random: Random): Float32Array {
  const noise = new Float32Array(samplesIn(clip));
  const fast = smoothing(peakHz, clip);
  const slow = smoothing(peakHz / 2, clip);
  let smooth = 0;
  let rumble = 0;
  let energy = 0;
  for (let at = 0; at < noise.length; at++) {
    smooth += fast * (random.normal() - smooth);
    rumble += slow * (smooth - rumble);
    noise[at] = smooth - rumble;
    energy += noise[at] ** 2;
  }
  const scale = Math.sqrt(noise.length / energy);
  for (let at = 0; at < noise.length; at++) noise[at] *= scale;
  return noise;
}

/** The coefficient of a one-pole low-pass filter. */
function smoothing(cornerHz: number, { sampleRateHz }: Clip): number {
  return 1 - Math.exp((-turn * cornerHz) / sampleRateHz);
}

function lookUp(overOneTurn: Float32Array, turns: number): number {
  return overOneTurn[((turns - Math.floor(turns)) * pointsInTurn) | 0];
}

function samplesIn({ seconds, sampleRateHz }: Clip): number {
  return Math.round(seconds * sampleRateHz);
}
