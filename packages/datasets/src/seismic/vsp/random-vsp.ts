import { type Random, zeros } from '@siglab/core';
import type { Threads, VspGather, Wavefields } from '@siglab/dsp';
import { z } from 'zod';
import { meanSquareOf, tracesOf } from '../fields.ts';
import { ricker } from '../propagator/wavelet.ts';
import { lowPassed, whiteNoise } from '../traces.ts';
import { type Layer, planeWaveFields } from './layered.ts';

/** A gather with the fields that were added to make it. */
export interface KnownVsp extends Wavefields {
  readonly gather: VspGather;
}

const share = z.number().min(0).max(0.5);
const range = (least: number, most: number) =>
  z.tuple([z.number().min(least).max(most), z.number().min(least).max(most)]);

export const layeredVspSchema = z.object({
  traces: z.int().min(8).max(4000).default(160).describe('receivers in the well'),
  samples: z.int().min(256).max(8192).default(1000).describe('in each trace'),
  intervalSeconds: z.number().min(1e-4).max(4e-3).default(1e-3).describe('between samples'),
  spacingMetres: z.number().min(0.1).max(50).default(5).describe('between receivers'),
  frequencyHz: range(5, 100).default([30, 50]).describe("the range of the Ricker wavelet's peak"),
  bedMetres: range(2, 5000).default([80, 260]).describe("the range of the layers' thickness"),
  contrast: share.default(0.08).describe("the most that a layer's speed departs from the trend"),
  surfaceReflection: range(0, 1).default([0.3, 1]).describe('its range; 1 is a free surface'),
  snrDb: z
    .number()
    .min(-20)
    .max(200)
    .default(200)
    .describe("the record over noise that fills the wavelet's band"),
  gainError: share.default(0).describe("the standard deviation of the receivers' gains"),
  dead: share.default(0).describe('the share of traces that record nothing'),
  mistimed: share.default(0).describe('the share of traces that are early or late'),
  mistimingSeconds: z.number().min(0).max(0.02).default(0.002).describe('by at most this'),
});
export type LayeredVspSettings = z.infer<typeof layeredVspSchema>;

const firstDepthMetres = 100;

/** A zero-offset VSP in random layers. Both fields have their receivers' gains and timing. */
export function randomVsp(
  settings: LayeredVspSettings,
  random: Random,
  options?: Threads,
): KnownVsp {
  const { traces, samples, intervalSeconds, spacingMetres } = settings;
  const depthsMetres = Array.from(
    { length: traces },
    (_, i) => firstDepthMetres + i * spacingMetres,
  );
  const layers = randomLayers(settings, depthsMetres[traces - 1] + 500, random.stream('layers'));
  const shot = random.stream('shot');
  const frequencyHz = shot.uniform(...settings.frequencyHz);
  const receivers = depthsMetres.map((depthMetres, i) => ({
    depthMetres,
    ...faultsOf(settings, random.stream('receiver', i)),
  }));
  const { up, down } = planeWaveFields(
    {
      layers,
      surfaceReflection: shot.uniform(...settings.surfaceReflection),
      wavelet: ricker(frequencyHz, intervalSeconds, samples).values,
      intervalSeconds,
      receivers,
    },
    options,
  );

  const recorded = zeros(down.shape);
  const { values } = recorded;
  for (let at = 0; at < values.length; at++) values[at] = down.values[at] + up.values[at];
  const white = whiteNoise(recorded.shape, random.stream('noise'));
  const noise = lowPassed(white, 3 * frequencyHz * intervalSeconds, 4);
  tracesOf(noise).forEach((trace, i) => receivers[i].gain || trace.fill(0));
  const gain = Math.sqrt(
    meanSquareOf(values) / meanSquareOf(noise.values) / 10 ** (settings.snrDb / 10),
  );
  for (let at = 0; at < values.length; at++) values[at] += gain * noise.values[at];
  return { gather: { traces: recorded, intervalSeconds, depthsMetres }, up, down };
}

function faultsOf(
  { gainError, dead, mistimed, mistimingSeconds }: LayeredVspSettings,
  random: Random,
) {
  const [gain, late] = [1 + gainError * random.normal(), mistimingSeconds * random.uniform(-1, 1)];
  return {
    gain: random.uniform() < dead ? 0 : gain,
    lateSeconds: random.uniform() < mistimed ? late : 0,
  };
}

/** Speeds scatter about a trend that rises with depth, and densities about Gardner's rule. */
function randomLayers({ bedMetres, contrast }: LayeredVspSettings, bottom: number, random: Random) {
  const [surface, gradient] = [random.uniform(1700, 2300), random.uniform(0.6, 1.4)];
  const layers: Layer[] = [];
  for (let topMetres = 0; topMetres < bottom; topMetres += random.uniform(...bedMetres)) {
    const trend = Math.min(surface + gradient * topMetres, 5000);
    const vp = trend * (1 + random.uniform(-contrast, contrast));
    layers.push({ topMetres, vp, density: 310 * vp ** 0.25 * random.uniform(0.97, 1.03) });
  }
  return layers;
}
