/**
 * A trained network in place of the blind receiver. It sees one frame at a time, and knows no
 * order.
 */
import { BadInputError } from '@siglab/core';
import {
  type Block,
  type Capture,
  type Detuner,
  flawless,
  joined,
  type Knowledge,
  lagProduct,
  receiveStream,
  type Survey,
  tuned,
} from '@siglab/dsp';
import { engineOf, networkSeparator } from '@siglab/experiments';
import { openSignal, readInputFile } from '@siglab/formats';
import type { Job } from '../separate-radio.ts';
import { captureOf } from './capture.ts';
import { waveformFile } from './outputs.ts';

type Network = ReturnType<typeof networkSeparator>;

const frameSymbols = 256;
/** Frames overlap by this much, to match their sources and to drop their poor ends. */
const overlapSymbols = 64;
const framesAtOnce = 8;
/** Two outputs more alike than this are one carrier twice. */
const mostLikeness = 0.6;
/** A balance beyond this, about 1 dB, tells two sources apart. */
const clearBalance = 0.1;

/** Loads a model. The result separates a capture into waveforms, and then demodulates those. */
export function networkStage(path: string, job: Job, knowledge: Knowledge) {
  const { options, signal, drafts } = job;
  const network = networkSeparator(readInputFile(path, 500), path, {
    ...engineOf(options),
    signal: options.signal,
  });
  const { modulations } = network.config.signal;
  if (
    knowledge.modulations &&
    knowledge.modulations.toSorted().join() !== modulations.toSorted().join()
  ) {
    throw new BadInputError(
      `${path} separates ${modulations.join(' + ')}, not ${knowledge.modulations.join(' + ')}. ` +
        'Leave out --model, or give one for those modulations.',
    );
  }
  return async (found: Survey): Promise<Iterable<Block>> => {
    const tuning = tuningFor(network, found, signal.path);
    const files = drafts.sources.map(({ waveform }) => waveformFile(waveform, signal, tuning));
    const frames = separateFrames(
      network,
      tuned(captureOf(signal).blocks(), tuning),
      files.map((it) => it.detuner),
    );
    try {
      for await (const done of frames)
        await job.pause(Math.min((done * tuning.step) / signal.samples, 1));
    } finally {
      network.dispose();
    }
    for (const file of files) file.close();
    const waveforms = drafts.sources.map(({ waveform }) =>
      captureOf(openSignal(`${waveform}.sigmf-meta`)),
    );
    return demodulateBoth(waveforms, found, modulations);
  };
}

/** The tuning that gives a network the samples a symbol that it was trained on. */
function tuningFor({ config }: Network, { tuning, periodChoices }: Survey, file: string) {
  const { samplesPerSymbol, secondSamplesPerSymbol = samplesPerSymbol } = config.signal;
  const [periods] = periodChoices;
  const ratio = Math.max(...periods) / Math.min(...periods);
  if (Math.abs((ratio * samplesPerSymbol) / secondSamplesPerSymbol - 1) > 0.02) {
    throw new BadInputError(
      `The symbol rates in ${file} are in the ratio ${ratio.toFixed(3)}, and the model was trained on ` +
        `${(secondSamplesPerSymbol / samplesPerSymbol).toFixed(3)}. Give --sps, or leave out --model.`,
    );
  }
  const step = (tuning.step * Math.min(...periods)) / samplesPerSymbol;
  return { ...tuning, step: Math.abs(step - 1) < 1e-9 ? 1 : step };
}

/** Separates a stream frame by frame into two others. Yields how many samples are done. */
export async function* separateFrames(
  network: Network,
  blocks: Iterable<Float32Array>,
  outputs: Detuner[],
) {
  const { samplesPerSymbol } = network.config.signal;
  const [length, overlap] = [frameSymbols, overlapSymbols].map((it) => 2 * it * samplesPerSymbol);
  let tails: Float32Array[] | undefined;
  let [done, balance] = [0, 0];
  for (const frames of batchesOf(blocks, length, overlap)) {
    const values = new Float32Array(framesAtOnce * length);
    frames.forEach((frame, at) => values.set(frame, at * length));
    const pairs = await network.separate({ shape: [framesAtOnce, length / 2, 2], values });
    for (const pair of pairs.slice(0, frames.length)) {
      const waveforms = inOrderOf(tails, balance, distinct(pair.map(({ waveform }) => waveform)));
      balance += (balanceOf(waveforms) - balance) / (tails ? 8 : 1);
      waveforms.forEach((waveform, at) => {
        waveform.set(tails?.[at].subarray(0, overlap / 2) ?? []);
        outputs[at].push(waveform.subarray(0, -overlap));
      });
      tails = waveforms.map((waveform) => waveform.slice(-overlap));
    }
    yield (done += (frames.length * (length - overlap)) / 2);
  }
  outputs.forEach((output, at) => {
    output.push(tails?.[at] ?? new Float32Array(0));
    output.pause();
  });
}

/** Overlapping frames, a few at a time. The last one may be short. */
function* batchesOf(blocks: Iterable<Float32Array>, length: number, overlap: number) {
  let held: Float32Array = new Float32Array(0);
  let frames: Float32Array[] = [];
  for (const block of blocks) {
    held = joined([held, block], Float32Array);
    for (; held.length > length; held = held.subarray(length - overlap)) {
      if (frames.push(held.subarray(0, length)) < framesAtOnce) continue;
      yield frames;
      frames = [];
    }
  }
  yield [...frames, held];
}

/** |Σ ā b|, and a's power if b is a. */
const likeness = (a: Float32Array, b: Float32Array) => Math.hypot(...lagProduct(a, b, 0));

function distinct([one, other]: Float32Array[]): Float32Array[] {
  const isOne =
    likeness(one, other) > mostLikeness * Math.sqrt(likeness(one, one) * likeness(other, other));
  return isOne ? [one.map((value, at) => value + other[at]), other.map(() => 0)] : [one, other];
}

/** From 1 if the first has all the power to −1 if the second has. */
function balanceOf(waveforms: Float32Array[]): number {
  const [one, other] = waveforms.map((it) => likeness(it, it));
  return (one - other) / (one + other) || 0;
}

/**
 * The order that keeps a clear balance of late, or else carries on the last frame's, or at first
 * has the stronger one first. A frame with lost samples in it says little of the next one's order.
 */
function inOrderOf(
  tails: Float32Array[] | undefined,
  balance: number,
  [one, other]: Float32Array[],
): Float32Array[] {
  const ratio = balanceOf([one, other]) / balance;
  if (Math.abs(balance) > clearBalance && Math.abs(Math.abs(ratio) - 1) < 0.4)
    return ratio > 0 ? [one, other] : [other, one];
  const score = (a: Float32Array, b: Float32Array) =>
    tails ? likeness(tails[0], a) + likeness(tails[1], b) : likeness(a, a);
  return score(one, other) >= score(other, one) ? [one, other] : [other, one];
}

/** Demodulates each separated waveform alone, and gives the blocks of both in order of time. */
function* demodulateBoth(
  waveforms: Capture[],
  found: Survey,
  modulations: Network['config']['signal']['modulations'],
) {
  const tuning = { ...found.tuning, ...flawless };
  const streams = waveforms.map((it) =>
    receiveStream(tuned(it.blocks(), tuning), { ...found, modulations, count: 1 })[
      Symbol.iterator
    ](),
  );
  const current: (Block | undefined)[] = streams.map((stream) => stream.next().value);
  const endOf = (at: number) => current[at]?.span.to ?? Infinity;
  for (let from = 0; ;) {
    const stream = endOf(0) <= endOf(1) ? 0 : 1;
    const block = current[stream];
    if (!block) return;
    const locked = [0, 1].filter((at) => current[at]?.state === 'locked');
    const isBusy = current.some((it) => it?.state === 'unlocked');
    yield {
      span: { from, to: (from = block.span.to) },
      state: locked.length > 0 ? 'locked' : isBusy ? 'unlocked' : 'noise',
      streams: locked,
      deliveries: block.deliveries.map((delivery) => ({ ...delivery, stream })),
    } satisfies Block;
    current[stream] = streams[stream].next().value;
  }
}
