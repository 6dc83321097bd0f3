import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { BadInputError, reasonOf } from '@siglab/core';
import { z } from 'zod';
import { widthOf } from '../numbers.ts';
import { sampleTypeNamed, usualSampleTypes } from '../signals/raw.ts';
import { interleavedBlocks, mostChannels, type Signal } from '../signals/signal.ts';
import { sigmfFiles } from './files.ts';
import type { Stretch } from './tar.ts';

const count = z.int().min(0).default(0);
const captureSchema = z.object({
  'core:sample_start': count,
  'core:header_bytes': count,
  'core:frequency': z.number().nullish(),
});
const metaSchema = z.object({
  global: z.object({
    'core:datatype': z.string(),
    'core:sample_rate': z.number().positive().nullish(),
    'core:num_channels': z.int().min(1).max(mostChannels).default(1),
    'core:offset': count,
    'core:trailing_bytes': count,
    'core:dataset': z.string().optional(),
  }),
  captures: z.array(captureSchema).default([]),
});

const mostMetaMegabytes = 100;

/** `path` is an archive, either of a recording's two files, or the stem that they share. */
export function openSigmf(path: string): Signal {
  const files = sigmfFiles(path);
  const meta = parseMeta(files.meta);
  const { global } = meta;
  const sampleType = sampleTypeNamed(global['core:datatype']);
  if (!sampleType) {
    throw new BadInputError(
      `${files.meta.name} has the unknown core:datatype "${global['core:datatype']}". ` +
        `Correct it to one such as ${usualSampleTypes}.`,
    );
  }
  const { name, complex, type } = sampleType;
  const channels = global['core:num_channels'];
  const sampleBytes = channels * widthOf(type) * (complex ? 2 : 1);

  const captures = meta.captures.length > 0 ? meta.captures : [captureSchema.parse({})];
  captures.sort((a, b) => a['core:sample_start'] - b['core:sample_start']);
  // Some writers count from the start of a series of files, and others from that of this one.
  const offset =
    captures[0]['core:sample_start'] < global['core:offset'] ? 0 : global['core:offset'];
  const starts = captures.map((capture) => capture['core:sample_start'] - offset);

  const data = files.data(global['core:dataset']);
  const headerBytes = captures.reduce((sum, capture) => sum + capture['core:header_bytes'], 0);
  const bytes = Math.max(0, data.size - headerBytes - global['core:trailing_bytes']);
  const samples = bytes / sampleBytes;
  const refusal = (cause: string) =>
    new BadInputError(
      `${path} ${cause}. Check its core:datatype (${name}), and that its data is not cut off.`,
    );
  if (bytes === 0) throw refusal('holds no samples');
  if (!Number.isInteger(samples)) {
    throw refusal(`has ${bytes} bytes, which is not a whole number of ${sampleBytes}-byte samples`);
  }
  const lastStart = starts[starts.length - 1];
  if (lastStart > samples) {
    throw refusal(`has ${samples} samples, but a capture starts at sample ${lastStart}`);
  }

  function* blocks() {
    let start = data.start;
    const read = (samplesInRun: number) => {
      const stored = {
        file: data.file,
        start,
        count: (samplesInRun * sampleBytes) / widthOf(type),
      };
      start += samplesInRun * sampleBytes;
      return interleavedBlocks({ ...stored, type }, { channels, complex });
    };
    yield* read(starts[0]);
    for (const [at, capture] of captures.entries()) {
      start += capture['core:header_bytes'];
      yield* read((starts[at + 1] ?? samples) - starts[at]);
    }
  }
  return {
    path,
    format: 'sigmf',
    sampleType: name,
    channels,
    samples,
    complex,
    sampleRateHz: global['core:sample_rate'] ?? undefined,
    captures: captures.map((capture, at) => ({
      startSample: starts[at],
      frequencyHz: capture['core:frequency'] ?? undefined,
    })),
    blocks,
  };
}

function parseMeta({ file, name, start, size }: Stretch) {
  const refusal = (cause: string) =>
    new BadInputError(`${name} is not valid SigMF metadata: ${cause}. Correct it.`);
  if (size > mostMetaMegabytes * 1e6) {
    throw refusal(`it has ${Math.ceil(size / 1e6)} MB (limit ${mostMetaMegabytes} MB)`);
  }
  const text = legacyHookDecode(file.read(start, size));
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw refusal(`it is not JSON in UTF-8 (${reasonOf(error).replace(/\s+/g, ' ')})`);
  }
  const { data, error } = metaSchema.safeParse(json);
  if (data) return data;
  const [{ path, message }] = error.issues;
  throw refusal(`${path.join('.') || 'the whole'}: ${message}`);
}
