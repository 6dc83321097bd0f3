/** Real signals have no truth, so a recording demodulated alone stands in for it. */
import { BadInputError, digestOf, type Random } from '@siglab/core';
import { type Downlink, downlinks, readDownlink } from '@siglab/datasets';
import {
  asComplex,
  type Capture,
  flawless,
  joined,
  meanPower,
  receiveStream,
  shiftFrequency,
  survey,
  tuned,
} from '@siglab/dsp';
import { z } from 'zod';
import type { DataSource, Table, TrialContext } from '../../../study.ts';
import type { RadioConfig } from '../config.ts';

const names = ['picsat', 'pwsat2', 'kr01', 'itasat1', 'entrysat', 'fmn1'] satisfies Downlink[];
const haveOneRate = ([one, other]: Downlink[]) =>
  one !== other && downlinks[one].baud === downlinks[other].baud;

export const offAirSchema = z
  .tuple([z.enum(names), z.enum(names)])
  .refine(haveOneRate, 'Name two different recordings of one symbol rate.')
  .optional()
  .describe('two real recordings, which the blind receiver separates in place of generated frames');

const apartDb = 2;
const samplesPerSymbol = 5;
/** The longest packets' middles are this many symbols apart at most. */
const mostStagger = 200;

const pairs = names
  .flatMap((one, at) => names.slice(at + 1).map((other): [Downlink, Downlink] => [one, other]))
  .filter(haveOneRate);

export const offAirTable: Table<RadioConfig> = {
  title: 'Two real satellite downlinks on one carrier',
  caption:
    `Each pair is moved to one carrier, ${apartDb} dB apart, with their longest packets overlapping. The seed ` +
    'draws which is stronger, their timing and their phases. Agreement is the share of the bits in all of ' +
    'a recording’s packets, demodulated alone, that its separated stream repeats: the worse of the two. A ' +
    'missing bit counts as wrong, and the stream and its polarity are settled once a packet.',
  metrics: ['agreement', 'overlap'],
  settings: { method: 'blind' },
  includedIn: ['standard', 'paper'],
  rows: Object.fromEntries(pairs.map((offAir) => [offAir.join(' + '), { settings: { offAir } }])),
};

export function offAirData(pair: readonly Downlink[]): DataSource {
  const checksums = pair.map((name) => readDownlink(name).checksum);
  return { name: 'off-air recordings of satellite downlinks', digest: digestOf(checksums) };
}

/** Symbols with no gap between them: when each peaks, in samples, and where it lies. */
interface Packet {
  times: number[];
  points: number[];
}

export function offAirTrial(pair: readonly Downlink[], context: TrialContext) {
  const { mixture, references } = offAirMixture(pair, context.random.stream('mixing'));
  const streams = receiveBpsk(mixture);
  streams.forEach((packets, at) => {
    const values = Float32Array.from(packets.flatMap(({ points }) => points));
    context.saveArray(`constellation-${at + 1}`, { shape: [values.length / 2, 2], values });
  });
  const overlaps = references.map((packets, at) => {
    const times = packets.flatMap((packet) => packet.times);
    const isShared = (time: number) =>
      references[1 - at].some((it) => time >= it.times[0] && time <= lastOf(it));
    return times.filter(isShared).length / times.length;
  });
  return {
    agreement: Math.min(...references.map((packets) => agreementOf(packets, streams))),
    overlap: (overlaps[0] + overlaps[1]) / 2,
  };
}

const lastOf = ({ times }: Packet) => times[times.length - 1];

/**
 * The sum of two recordings at baseband, [samples, 2], and each one's packets as they lie in it.
 */
export function offAirMixture(pair: readonly Downlink[], random: Random) {
  const parts = pair.map((name) => {
    const values = basebandOf(name);
    const [packets] = receiveBpsk(values, 1);
    if (packets.length === 0)
      throw new BadInputError(`The ${name} recording does not lock by itself.`);
    const longest = packets.reduce((best, it) => (it.times.length > best.times.length ? it : best));
    const [first, last] = [longest.times[0], lastOf(longest)].map(Math.round);
    const stagger = random.integer(mostStagger * samplesPerSymbol);
    return {
      values,
      packets,
      middle: ((first + last) >> 1) + stagger,
      power: meanPower(values.subarray(2 * first, 2 * last)),
    };
  });
  const middle = Math.max(...parts.map((it) => it.middle));
  const mixture = new Float32Array(
    Math.max(...parts.map((it) => 2 * (middle - it.middle) + it.values.length)),
  );
  const weaker = random.integer(2);
  const references = parts.map(({ values, packets, power, ...own }, at) => {
    const delay = middle - own.middle;
    const gain = 10 ** (at === weaker ? -apartDb / 20 : 0) / Math.sqrt(power);
    shiftFrequency(values, 0, random.uniform());
    values.forEach((value, n) => (mixture[2 * delay + n] += gain * value));
    return packets.map(({ times, points }) => ({
      times: times.map((time) => time + delay),
      points,
    }));
  });
  return { mixture, references };
}

function basebandOf(name: Downlink): Float32Array {
  const { audio, sampleRateHz, carrierHz, baud } = readDownlink(name);
  // Two steps, since the first one's narrow band is what shuts out the audio's negative
  // frequencies.
  const narrow = tuned([asComplex(audio)], {
    ...flawless,
    centre: carrierHz / sampleRateHz,
    step: sampleRateHz / baud / 2.5,
  });
  const wide = tuned([joined([...narrow], Float32Array)], {
    ...flawless,
    centre: 0,
    step: 2.5 / samplesPerSymbol,
  });
  return joined([...wide], Float32Array);
}

/** The packets of each of two streams, by the receiver of `separate radio`. */
export function receiveBpsk(values: Float32Array, count?: 1): Packet[][] {
  const capture: Capture = { samples: values.length / 2, isReal: false, blocks: () => [values] };
  const modulations = ['BPSK', 'BPSK'] as const;
  const found = survey(capture, { modulations, symbolRates: [1 / samplesPerSymbol] });
  const streams: Packet[][] = [[], []];
  if (!found) return streams;
  for (const { deliveries } of receiveStream(tuned([values], found.tuning), {
    ...found,
    modulations,
    count,
  })) {
    for (const { stream, source, points } of deliveries) {
      const last = streams[stream].at(-1);
      const gap = source.time.values[0] * found.tuning.step - (last ? lastOf(last) : -Infinity);
      if (gap > 2 * samplesPerSymbol) streams[stream].push({ times: [], points: [] });
      streams[stream]
        .at(-1)
        ?.times.push(...source.time.values.map((time) => time * found.tuning.step));
      streams[stream].at(-1)?.points.push(...points);
    }
  }
  return streams;
}

/**
 * The share of a recording's bits that the streams repeat, with one stream and one sign a packet.
 */
export function agreementOf(references: Packet[], streams: Packet[][]): number {
  const agreed = references.map((packet) =>
    Math.max(...streams.flatMap((it) => countsBySign(packet, it))),
  );
  return (
    agreed.reduce((a, b) => a + b) / references.reduce((sum, { times }) => sum + times.length, 0)
  );
}

function countsBySign(packet: Packet, stream: Packet[]): number[] {
  const times = stream.flatMap((it) => it.times);
  const points = stream.flatMap((it) => it.points);
  const counts = [0, 0];
  let at = 0;
  packet.times.forEach((time, k) => {
    while (times[at] < time - samplesPerSymbol / 2) at++;
    const product =
      times[at] < time + samplesPerSymbol / 2 ? points[2 * at] * packet.points[2 * k] : 0;
    if (product !== 0) counts[Number(product > 0)]++;
  });
  return counts;
}
