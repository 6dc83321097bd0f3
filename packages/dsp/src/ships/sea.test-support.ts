/** Sea noise and propellers, made without the product's generators. */
import { Random } from '@siglab/core';

const turn = 2 * Math.PI;

function lowPassed(values, cornerHz, rateHz) {
  const share = 1 - Math.exp((-turn * cornerHz) / rateHz);
  let held = 0;
  return values.map((value) => (held += share * (value - held)) / Math.sqrt(share / 2));
}

const white = (length, random) => new Float32Array(length).map(() => random.normal());

/** Each changes white noise. */
export const seas = {
  white: (noise) => noise,
  coloured: (noise, rateHz, random) => lowPassed(noise, random.uniform(10, 500), rateHz),
  swell(noise, rateHz, random) {
    const [hz, depth] = [random.uniform(0.05, 0.5), random.uniform(0.3, 0.9)];
    return noise.map((value, n) => value * (1 + depth * Math.sin((turn * hz * n) / rateHz)));
  },
  gusts(noise, rateHz, random) {
    const hz = 0.1 * 30 ** random.uniform();
    const level = lowPassed(white(noise.length, random), hz, rateHz);
    const smooth = lowPassed(level, hz, rateHz);
    const depth = random.uniform(0.2, 0.7) * Math.sqrt((turn * hz) / rateHz);
    return noise.map((value, n) => value * Math.exp(depth * smooth[n]));
  },
  snaps(noise, rateHz, random) {
    const count = (0.3 * 300 ** random.uniform() * noise.length) / rateHz;
    const seconds = 0.0005 * 20 ** random.uniform();
    for (let snap = 0; snap < count; snap++) {
      const [start, size] = [random.integer(noise.length), 3 * 30 ** random.uniform()];
      for (let n = 0; n < 5 * seconds * rateHz && start + n < noise.length; n++) {
        noise[start + n] += size * random.normal() * Math.exp(-n / (seconds * rateHz));
      }
    }
    return noise;
  },
  hum(noise, rateHz, random) {
    const [hz, size] = [random.uniform(20, 60), 0.1 * 30 ** random.uniform()];
    const tone = (n, k) => Math.sin((turn * k * hz * n) / rateHz + k * k) / k;
    return noise.map((value, n) =>
      [1, 2, 3, 4, 5, 7].reduce((sum, k) => sum + size * tone(n, k), value),
    );
  },
};

/** With `ship`, the broadband noise is a propeller's, and the sea acts on that. */
export function seaOf(kind, seconds, rateHz, seed, ship) {
  const random = Random.fromSeed(seed).stream(kind);
  const noise = white(Math.round(seconds * rateHz), random);
  return seas[kind](ship ? modulated(noise, rateHz, ship) : noise, rateHz, random);
}

/** Modulates some noise. `depths` gives the depth at each multiple of the shaft rate. */
export function modulated(noise, rateHz, { shaftHz, depths, drift = 0 }) {
  const lines = Object.entries(depths).map(([order, depth]) => [Number(order), depth]);
  let phase = 0;
  return noise.map((value, n) => {
    phase += (turn * shaftHz * (1 + drift * ((2 * n) / noise.length - 1))) / rateHz;
    return value * lines.reduce((sum, [k, depth]) => sum + depth * Math.cos(k * phase + k), 1);
  });
}

export const streamOf = (sampleRateHz, ...channels) => ({
  sampleRateHz,
  channels: channels.length,
  samples: channels[0].length,
  *blocks() {
    for (let at = 0; at < channels[0].length; at += 30_000) {
      yield channels.map((channel) => channel.subarray(at, at + 30_000));
    }
  },
});
