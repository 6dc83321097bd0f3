/** Generated ships: kinds whose ranges overlap, vessels drawn from a kind, and passes of a vessel. */
import { Random } from '@siglab/core';
import { z } from 'zod';

type Range = readonly [low: number, high: number];

interface Kind {
  shaftHz: Range;
  blades: number[];
  /** How much the blades differ from one another, which is what puts lines at the shaft rate. */
  wear: Range;
  depth: Range;
  cavitationHz: Range;
  gearRatio: Range;
  cylinders: number[];
}

// prettier-ignore
const kinds: Record<string, Kind> = {
  ferry:     { shaftHz: [4, 10],    blades: [4, 4, 5],    wear: [0.05, 0.3], depth: [0.3, 0.6],  cavitationHz: [150, 600],  gearRatio: [2.5, 4],   cylinders: [8, 12, 16] },
  motorboat: { shaftHz: [9, 30],    blades: [2, 3, 3, 4], wear: [0.1, 0.5],  depth: [0.25, 0.6], cavitationHz: [350, 1200], gearRatio: [1.5, 2.5], cylinders: [3, 4, 6] },
  cargo:     { shaftHz: [1.2, 3],   blades: [4, 5, 6],    wear: [0.1, 0.4],  depth: [0.4, 0.8],  cavitationHz: [50, 250],   gearRatio: [1, 4],     cylinders: [6, 7, 8] },
  fishing:   { shaftHz: [3.5, 8],   blades: [3, 3, 4],    wear: [0.3, 0.8],  depth: [0.3, 0.7],  cavitationHz: [120, 500],  gearRatio: [3, 5],     cylinders: [4, 6] },
  tug:       { shaftHz: [2.3, 4.5], blades: [3, 4, 4],    wear: [0.1, 0.5],  depth: [0.5, 0.9],  cavitationHz: [100, 400],  gearRatio: [4, 7],     cylinders: [8, 12, 16] },
};

export const fleetSchema = z.object({
  vessels: z
    .array(z.int().min(3).max(2000))
    .min(2)
    .max(Object.keys(kinds).length)
    .default([40, 24, 16, 12, 8])
    .describe(`how many of each class: ${Object.keys(kinds).join(', ')}`),
  passes: z.int().min(1).max(20).default(2).describe('recordings of each vessel'),
  seconds: z.number().min(1).max(600).default(12).describe('the length of a recording'),
  seed: z.int().min(0).default(0).describe('another seed is another fleet'),
});
export type FleetSettings = z.infer<typeof fleetSchema>;

/** Noise that peaks at one frequency and swells as each blade passes through the hull's wake. */
export interface Cavitation {
  peakHz: number;
  level: number;
  /** Of the modulation at the blade rate, from 0 to 1. */
  depth: number;
  /** Each harmonic of the blade rate is this much of the one before. */
  sharpness: number;
}

export interface Vessel {
  name: string;
  kind: string;
  /** At cruising speed. */
  shaftHz: number;
  /** How strongly each blade cavitates, about 1. */
  blades: number[];
  /** Sheet cavitation on the blades, and the tip vortex higher up. */
  cavitation: Cavitation[];
  /** Machinery tones, at multiples of the shaft rate. */
  tones: { order: number; level: number }[];
}

/** One recording's worth of a vessel going by. */
export interface Pass {
  vessel: Vessel;
  shaftHz: number;
  /** The share by which the shaft rate wanders. */
  drift: number;
  closestMetres: number;
  /** The distance along the track from the closest point, when the recording starts. */
  startMetres: number;
  metresPerSecond: number;
  /** The ship's noise over the sea's, at 100 m. */
  sourceDb: number;
  /** The delay of the surface's reflection. */
  echoSeconds: number;
}

/** Every pass of every vessel. A larger fleet of the same seed begins with the same vessels. */
export function fleetPasses({ vessels, passes, seed }: FleetSettings): Pass[] {
  const root = Random.fromSeed(seed).stream('fleet');
  return Object.keys(kinds).flatMap((kind, at) =>
    Array.from({ length: vessels[at] ?? 0 }, (_, number) => {
      const random = root.stream(kind, number);
      const vessel = drawVessel(kind, `${kind} ${number + 1}`, random);
      return Array.from({ length: passes }, (_, pass) => drawPass(vessel, random.stream(pass)));
    }).flat(),
  );
}

function drawVessel(kind: string, name: string, random: Random): Vessel {
  const ranges = kinds[kind];
  const within = (range: Range) => logUniform(range, random);
  const oneOf = (choices: number[]) => choices[random.integer(choices.length)];
  const [wear, peakHz] = [within(ranges.wear), within(ranges.cavitationHz)];
  const cavitation = (peakHz: number, level: number) => ({
    peakHz,
    level,
    depth: within(ranges.depth),
    sharpness: random.uniform(0.2, 0.6),
  });
  // A four-stroke engine fires each cylinder once in two turns.
  const firingOrder = (within(ranges.gearRatio) * oneOf(ranges.cylinders)) / 2;
  const loudness = within([0.05, 0.4]);
  return {
    name,
    kind,
    shaftHz: within(ranges.shaftHz),
    blades: Array.from({ length: oneOf(ranges.blades) }, () => 1 + wear * random.uniform(-1, 1)),
    cavitation: [cavitation(peakHz, 1), cavitation(peakHz * within([2, 5]), within([0.2, 0.8]))],
    tones: [1, 2, 3, 4, 5].map((harmonic) => ({
      order: harmonic * firingOrder,
      level: (loudness * within([0.3, 1.5])) / Math.sqrt(harmonic),
    })),
  };
}

function drawPass(vessel: Vessel, random: Random): Pass {
  const throttle = random.uniform(0.85, 1.1);
  return {
    vessel,
    shaftHz: vessel.shaftHz * throttle,
    drift: logUniform([0.001, 0.008], random),
    closestMetres: logUniform([80, 800], random),
    startMetres: random.uniform(-300, 200),
    metresPerSecond: 6 * throttle,
    sourceDb: random.uniform(8, 16),
    echoSeconds: random.uniform(0.0005, 0.004),
  };
}

function logUniform([low, high]: Range, random: Random): number {
  return low * (high / low) ** random.uniform();
}
