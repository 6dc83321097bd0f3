import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { BadInputError, getOrMake } from '@siglab/core';
import {
  type Block,
  type Knowledge,
  Rebuilder,
  receiveStream,
  type Survey,
  survey,
  tuned,
} from '@siglab/dsp';
import type { TrialOptions } from '@siglab/experiments';
import type { Signal } from '@siglab/formats';
import { withOutputs } from './outputs.ts';
import { ambiguitiesOf } from './separate-radio/ambiguities.ts';
import { BlockLog, type BlockRun } from './separate-radio/block-log.ts';
import { captureOf, checkSampleType, openCapture } from './separate-radio/capture.ts';
import { type CarrierOptions, knowledgeOf } from './separate-radio/knowledge.ts';
import {
  constellationPicture,
  outputsIn,
  type RadioOutputs,
  sigmfFiles,
  waveformFile,
} from './separate-radio/outputs.ts';
import { type RadioSource, StreamRecord } from './separate-radio/stream-record.ts';

export interface SeparateRadioOptions
  extends CarrierOptions, Pick<TrialOptions, 'backend' | 'threads' | 'signal'> {
  /** SigMF, raw I/Q, WAV, FLAC or NPY. */
  file: string;
  /** The folder to write to. */
  out: string;
  /** How raw samples are stored, such as cu8. By default the file's extension says. */
  type?: string;
  /** The sample rate in hertz, where the file has none. */
  rate?: number;
  /** The path of a model from `siglab run radio`, which then does the separating. */
  model?: string;
  /**
   * Whether to write `source-1` and `source-2`, which take 8 bytes a sample each. They are by
   * default.
   */
  waveforms?: boolean;
  force?: boolean;
  /** Is told, as it goes, what share of the capture is done. */
  progress?: (share: number) => void;
}

export interface RadioSeparation {
  /** Two sources; one carrier only; a signal that would not lock; or no signal. */
  verdict: 'separated' | 'single' | 'unlocked' | 'noise';
  sources: RadioSource[];
  blocks: BlockRun[];
  /** The share of the capture in lock. */
  lockedShare: number;
  ambiguities: string[];
  /** The receiver's flaws that were found and taken out. The image is relative to the signal. */
  corrections: { dcOffset: readonly number[]; imageDb: number | null };
  outputs: string[];
}

/** What the stages of one separation share. */
export interface Job {
  readonly options: SeparateRadioOptions;
  readonly signal: Signal;
  readonly drafts: RadioOutputs;
  /** Reports progress, and lets an interruption through. */
  pause(share: number): Promise<void>;
}

/**
 * Separates two carriers on one frequency into waveforms, symbols and bits, in a fixed amount of
 * memory.
 */
export async function separateRadio(options: SeparateRadioOptions): Promise<RadioSeparation> {
  const { file, out, force } = options;
  const signal = openCapture(file, { sampleType: options.type, sampleRateHz: options.rate });
  const knowledge = knowledgeOf(options, signal);
  const { paths, report } = outputsIn(out);
  const inputs = [file, ...sigmfFiles(file.replace(/\.sigmf-(meta|data)$/i, '')), options.model];
  return withOutputs({ paths, inputs, force }, async (draftOf) => {
    const pause = async (share: number) => {
      options.progress?.(share);
      await setImmediate();
      options.signal?.throwIfAborted();
    };
    const job = { options, signal, drafts: outputsIn(dirname(draftOf(report))), pause };
    const result = await separate(job, knowledge);
    // Misread bytes may keep their signs, and so pass for poor carriers.
    if (result.sources.every(({ merDb }) => merDb < 12)) checkSampleType(signal);
    writeFileSync(job.drafts.report, `${JSON.stringify({ version: 1, ...result }, null, 2)}\n`);
    return { ...result, outputs: paths.filter((path) => existsSync(draftOf(path))) };
  });
}

async function separate(job: Job, knowledge: Knowledge): Promise<Omit<RadioSeparation, 'outputs'>> {
  const { options, signal, drafts } = job;
  const withNetwork =
    options.model === undefined
      ? undefined
      : (await import('./separate-radio/network.ts')).networkStage(options.model, job, knowledge);
  const found = survey(captureOf(signal), knowledge);
  if (found?.periodChoices.length === 0) throw noSymbolRate(signal, found);

  const log = new BlockLog(drafts.blocks, signal.samples);
  const blocks = found && (await (withNetwork?.(found) ?? withReceiver(job, found, knowledge)));
  const sources = found && blocks ? await record(job, found, blocks, log) : [];
  log.add(
    signal.samples,
    log.runs.at(-1)?.state ?? 'noise',
    log.runs.at(-1)?.sources.map((it) => it - 1) ?? [],
  );
  log.flush();
  drafts.sources.forEach(({ waveform }, at) => {
    const isWanted = options.waveforms !== false && sources.some(({ source }) => source === at + 1);
    if (!isWanted) for (const path of sigmfFiles(waveform)) rmSync(path, { force: true });
  });

  const samplesIn = (state: BlockRun['state']) =>
    log.runs.reduce((sum, run) => sum + (run.state === state ? run.samples : 0), 0);
  const image = Math.hypot(...(found?.tuning.image ?? []));
  return {
    verdict: ([samplesIn('unlocked') > 0 ? 'unlocked' : 'noise', 'single', 'separated'] as const)[
      sources.length
    ],
    sources,
    blocks: log.runs,
    lockedShare: samplesIn('locked') / signal.samples,
    ambiguities: ambiguitiesOf(sources),
    corrections: {
      dcOffset: found?.tuning.offset ?? [0, 0],
      imageDb: image > 0 ? 20 * Math.log10(image) : null,
    },
  };
}

function noSymbolRate(signal: Signal, { width }: Survey): BadInputError {
  checkSampleType(signal);
  return new BadInputError(
    `No symbol rate shows in ${signal.path}: it may be too short, or hold only noise. Its strongest band ` +
      `is as wide as about ${(1 / width).toPrecision(3)} samples a symbol would be. Give --sps or --symbol-rate.`,
  );
}

/** The blind receiver's blocks. Each source's waveform is rebuilt from its symbols on the way. */
function* withReceiver(
  { options, signal, drafts }: Job,
  found: Survey,
  { modulations }: Knowledge,
): Generator<Block> {
  const files = new Map<number, { rebuilder: Rebuilder; close(): void }>();
  const open = (stream: number) => {
    const { detuner, close } = waveformFile(drafts.sources[stream].waveform, signal, found.tuning);
    return { rebuilder: new Rebuilder(detuner), close };
  };
  const samples = tuned(captureOf(signal).blocks(), found.tuning);
  for (const block of receiveStream(samples, { ...found, modulations })) {
    for (const { stream, source } of options.waveforms === false ? [] : block.deliveries) {
      getOrMake(files, stream, () => open(stream)).rebuilder.add(source);
    }
    yield block;
  }
  for (const { rebuilder, close } of files.values()) {
    rebuilder.finish();
    close();
  }
}

/** Writes each block's lock, and each source's symbols, bits and picture. */
async function record(job: Job, { tuning }: Survey, blocks: Iterable<Block>, log: BlockLog) {
  const { signal, drafts } = job;
  const records = new Map<number, StreamRecord>();
  for (const { span, state, streams, deliveries } of blocks) {
    log.add(span.to * tuning.step, state, streams);
    for (const delivery of deliveries) {
      const { stream } = delivery;
      getOrMake(records, stream, () => new StreamRecord(drafts.sources[stream], tuning)).add(
        delivery,
      );
    }
    await job.pause(log.position / signal.samples);
  }
  const sources: RadioSource[] = [];
  for (const [stream, written] of [...records].sort(([a], [b]) => a - b)) {
    const { summary, points } = written.close(signal.sampleRateHz);
    const label = `Source ${stream + 1}: ${summary.modulation}`;
    writeFileSync(drafts.sources[stream].picture, await constellationPicture(label, points));
    sources.push({ source: stream + 1, ...summary });
  }
  return sources;
}
