/**
 * Two QPSK carriers as a cheap receiver records them, and a check of what is separated from that.
 */
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '@siglab/core';
import {
  constellations,
  decide,
  flawless,
  joined,
  modulate,
  pulseReach,
  shiftFrequency,
  tuned,
} from '@siglab/dsp';
import { openSignal } from '@siglab/formats';
import type { RadioSeparation } from '@siglab/siglab';

export const cheap = {
  sampleRateHz: 2.4e6,
  symbolRateHz: 250e3,
  offCentreHz: 20e3,
  clockError: 50e-6,
};
const [snrDb, fullScale, dcSpike, imbalance] = [18, 4, 0.06, 0.05];
const channels = [
  { amplitude: 1, delaySymbols: 0.15, offsetCyclesPerSymbol: 0.0006 },
  { amplitude: 0.8, delaySymbols: 0.55, offsetCyclesPerSymbol: -0.0003 },
];
const samplesPerSymbol = (cheap.sampleRateHz / cheap.symbolRateHz) * (1 + cheap.clockError);
/** The sources are made at this many samples a symbol, and so many symbols at a time. */
const [ownSamples, chunkSymbols] = [4, 2048];

export interface Truth {
  /** Each source's, from `pulseReach` before the capture. */
  sent: Int32Array[];
  /** Where in the file samples are missing, and how many. */
  drops: { at: number; count: number }[];
}

/** Writes unsigned 8-bit I/Q, and loses up to a few thousand samples so many times on the way. */
export function writeCheapCapture(
  path: string,
  symbols: number,
  dropCount: number,
  seed = 1,
): Truth {
  const random = Random.fromSeed(seed);
  const chunks = Math.ceil(symbols / chunkSymbols);
  const sent = channels.map(() =>
    new Int32Array(chunks * chunkSymbols + 2 * pulseReach).map(() => random.integer(4)),
  );
  const deviation =
    Math.hypot(...channels.map((it) => it.amplitude)) * 10 ** (-snrDb / 20) * Math.SQRT1_2;
  const tuning = { ...flawless, centre: 0, step: ownSamples / samplesPerSymbol };
  const drops: Truth['drops'] = [];
  let [made, written] = [0, 0];
  writeFileSync(path, '');
  for (const block of tuned(mixtureOf(sent, chunks), tuning)) {
    const step = cheap.offCentreHz / cheap.sampleRateHz;
    shiftFrequency(block, step, (step * made) % 1);
    made += block.length / 2;
    const bytes = new Uint8ClampedArray(block.length);
    for (let at = 0; at < block.length; at += 2) {
      const i = block[at] + deviation * random.normal();
      const q = block[at + 1] + deviation * random.normal();
      bytes[at] = 127.5 * (1 + dcSpike + ((1 + imbalance) * i) / fullScale);
      bytes[at + 1] = 127.5 * (1 - dcSpike + (q + imbalance * i) / fullScale);
    }
    const isDue =
      drops.length < dropCount &&
      written > ((drops.length + 1) * symbols * samplesPerSymbol) / (dropCount + 2);
    const count = isDue ? Math.min(1 + random.integer(4000), block.length / 2) : 0;
    if (isDue) drops.push({ at: written, count });
    appendFileSync(path, new Uint8Array(bytes.buffer).subarray(2 * count));
    written += block.length / 2 - count;
  }
  return { sent, drops };
}

function* mixtureOf(sent: Int32Array[], chunks: number): Generator<Float32Array> {
  for (let first = 0; first < chunks * chunkSymbols; first += chunkSymbols) {
    const [one, other] = channels.map((channel, source) => {
      const waveform = new Float32Array(2 * ownSamples * chunkSymbols);
      const phaseRadians = source + 2 * Math.PI * channel.offsetCyclesPerSymbol * first;
      const link = {
        samplesPerSymbol: ownSamples,
        rollOff: 0.35,
        channel: { ...channel, phaseRadians },
      };
      modulate(
        sent[source].subarray(first, first + chunkSymbols + 2 * pulseReach),
        { ...link, modulation: 'QPSK' },
        waveform,
      );
      return waveform;
    });
    yield one.map((value, at) => value + other[at]);
  }
}

/**
 * Source 1 is held against the first that was sent throughout, so a swap would make three symbols
 * in four wrong. Only each stretch's turn is settled by the truth: its place comes from the report.
 */
export function scoreSeparation(
  { sources }: RadioSeparation,
  folder: string,
  { sent, drops }: Truth,
) {
  const { points } = constellations.QPSK;
  const turned = [0, 1, 2, 3].map((quarters) => {
    const moved = points.slice();
    shiftFrequency(moved, 0, quarters / 4);
    return decide(moved, 'QPSK');
  });
  let [symbols, errors] = [0, 0];
  sources.forEach(({ source, stretches }) => {
    const blocks = [...openSignal(join(folder, `symbols-${source}.npy`)).blocks()];
    const found = joined(
      blocks.map(([block]) => decide(block, 'QPSK')),
      Uint8Array,
    );
    for (const { firstSymbol, firstSample, symbols: count } of stretches) {
      const lost = drops.reduce(
        (sum, drop) => sum + (drop.at < firstSample + 8 * samplesPerSymbol ? drop.count : 0),
        0,
      );
      const first =
        pulseReach +
        Math.round((firstSample + lost) / samplesPerSymbol - channels[source - 1].delaySymbols);
      const own = found.subarray(firstSymbol, firstSymbol + count);
      const wrong = turned.map((to) =>
        own.reduce((sum, it, k) => sum + Number(to[it] !== sent[source - 1][first + k]), 0),
      );
      symbols += count;
      errors += Math.min(...wrong);
    }
  });
  const sentCount =
    2 *
    (sent[0].length -
      2 * pulseReach -
      drops.reduce((sum, it) => sum + it.count, 0) / samplesPerSymbol);
  return { symbolErrorRate: errors / symbols, recoveredShare: symbols / sentCount };
}
