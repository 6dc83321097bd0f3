/** Records in and out: a file for each component, with a shot's traces after another's. */
import { BadInputError, zeros } from '@siglab/core';
import {
  type Component,
  type ElasticSurvey,
  entriesOf,
  type Field,
  type Sampling,
  type Shot,
  tracesOf,
} from '@siglab/datasets';
import { choose } from '@siglab/experiments';
import {
  encodeNpy,
  encodeSegy,
  filesNamed,
  formatOf,
  readNpy,
  readSegy,
  type Segy,
  segyField,
  segyMetres,
} from '@siglab/formats';
import { shown } from './checks.ts';
import { shotsOf } from './geometry.ts';
import { statedSampling, type SurveyOptions } from './setup.ts';
import type { SurveyFile } from './survey-file.ts';

const extensions = { segy: '.sgy', npy: '.npy' };

export function extensionOf(format = 'segy'): string {
  return extensions[choose('format', format === 'sgy' ? 'segy' : format, ['segy', 'npy'] as const)];
}

/** The one file of this name in a folder, in either format. */
export function fileIn(folder: string, name: string, remedy: string): string {
  const found = filesNamed(folder, [`${name}.sgy`, `${name}.segy`, `${name}.npy`]);
  if (found.length === 1) return found[0];
  throw new BadInputError(
    found.length > 1
      ? `${folder} holds both ${found.join(' and ')}. Keep one of them there.`
      : `There is no ${name}.sgy or ${name}.npy in ${folder}. ${remedy}`,
  );
}

/** [shots, receivers, samples] */
export function componentOf(records: Field, component: number): Field {
  const [shots, , receivers, samples] = records.shape;
  const result = zeros([shots, receivers, samples]);
  entriesOf(records).forEach((gather, shot) =>
    result.values.set(entriesOf(gather)[component].values, shot * receivers * samples),
  );
  return result;
}

const traceKinds: Record<Component, number> = { pressure: 11, vz: 12, vx: 14 };

export function encodeRecords(file: string, traces: Field, name: Component, survey: ElasticSurvey) {
  if (file.endsWith('.npy')) return encodeNpy(traces);
  const pairs = survey.shots.flatMap(({ sources: [source], receivers }, shot) =>
    receivers.map((receiver, at) => ({ source, receiver, shot, at })),
  );
  return encodeSegy({
    traces: { shape: [pairs.length, survey.steps], values: traces.values },
    intervalSeconds: survey.stepSeconds,
    fields: {
      traceKind: traceKinds[name],
      fieldRecord: pairs.map(({ shot }) => shot + 1),
      traceInRecord: pairs.map(({ at }) => at + 1),
      offset: pairs.map(({ source, receiver }) => receiver.xMetres - source.xMetres),
      sourceX: pairs.map(({ source }) => source.xMetres),
      sourceDepth: pairs.map(({ source }) => source.zMetres),
      receiverX: pairs.map(({ receiver }) => receiver.xMetres),
      receiverElevation: pairs.map(({ receiver }) => -receiver.zMetres),
    },
    text: [
      `siglab simulate: ${name} in ${name === 'pressure' ? 'Pa' : 'm/s'}; z is positive downward`,
      `source: ${survey.sourceKind}, ${survey.frequencyHz} Hz`,
    ],
  });
}

export interface RecordOptions extends SurveyOptions {
  /** The folder of `vx.sgy`, `vz.npy` and so on. By default the survey's, or else `records`. */
  records?: string;
}

/** A folder, or a file for each component. */
export function recordsIn(file: SurveyFile, options: RecordOptions) {
  return options.records ?? file.records ?? 'records';
}

/** The records, as [shots, components, receivers, samples], up to the survey's duration. */
export function readRecords(file: SurveyFile, options: RecordOptions) {
  const place = recordsIn(file, options);
  const shots = shotsOf(file);
  const sources = file.components.map((name) => {
    const remedy = `Name the records' folder with --records, or list only the recorded components in ${file.path}.`;
    const path = typeof place === 'string' ? fileIn(place, name, remedy) : place[name];
    if (!path) throw new BadInputError(`${file.path} gives no records.${name}. ${remedy}`);
    return readComponent(path, file, shots, options);
  });
  const [{ sampling, path }] = sources;
  const records = zeros([shots.length, sources.length, shots[0].receivers.length, sampling.steps]);
  const gathers = entriesOf(records).map(entriesOf);
  sources.forEach((source, component) => {
    if (describe(source.sampling) !== describe(sampling)) {
      throw new BadInputError(
        `${source.path} has ${describe(source.sampling)}, and ${path} ${describe(sampling)}. Give them one sampling.`,
      );
    }
    const traces = tracesOf(source.traces);
    gathers
      .flatMap((gather) => tracesOf(gather[component]))
      .forEach((trace, at) => trace.set(traces[at].subarray(0, sampling.steps)));
  });
  return { records, sampling, sources };
}

const describe = ({ steps, stepSeconds }: Sampling) => `${steps} samples, ${stepSeconds} s apart`;

function readComponent(path: string, file: SurveyFile, shots: Shot[], options: SurveyOptions) {
  const segy = formatOf(path) === 'npy' ? undefined : readSegy(path);
  const traces = segy?.traces ?? readNpy(path);
  const samples = traces.shape.at(-1) ?? 0;
  const wanted = [shots.length, shots[0].receivers.length];
  if (![wanted.join(), `${wanted[0] * wanted[1]}`].includes(traces.shape.slice(0, -1).join())) {
    throw new BadInputError(
      `${path} is ${traces.shape.join(' × ')}, but ${file.path} has ${wanted[0]} shots of ` +
        `${wanted[1]} receivers. Give ${wanted[0] * wanted[1]} traces, a shot after another, with time as the last axis.`,
    );
  }
  const broken = traces.values.findIndex((value) => !Number.isFinite(value));
  if (broken >= 0) {
    throw new BadInputError(
      `Trace ${1 + Math.floor(broken / samples)} of ${path} holds ${traces.values[broken]}. Fill a dead trace with zeros.`,
    );
  }
  if (segy) checkHeaders(segy, file, shots, options);

  const stated = statedSampling(file);
  const isStated = segy?.intervalSeconds ?? file.sampleInterval;
  if (!isStated && Math.abs(samples - stated.steps) > 1) {
    throw new BadInputError(
      `${path} has ${samples} samples and no interval, and ${file.path} implies ${describe(stated)}. Give its sampleInterval.`,
    );
  }
  const stepSeconds = segy?.intervalSeconds ?? stated.stepSeconds;
  const wantedSteps = Math.round(file.duration / stepSeconds);
  const steps = samples > wantedSteps + 1 ? wantedSteps : samples;
  return { path, segy, traces, sampling: { stepSeconds, steps } };
}

function checkHeaders(segy: Segy, file: SurveyFile, shots: Shot[], { monitor }: SurveyOptions) {
  const delayMs = segyField(segy, 'delayMs').find(Boolean);
  if (delayMs) {
    throw new BadInputError(
      `${segy.path} starts ${delayMs} ms after the shot. Pad or cut its traces to start at 0.`,
    );
  }
  const sourceX = segyMetres(segy, 'sourceX');
  const stated = segyMetres(segy, 'receiverX').map((x, at) => Math.abs(x - sourceX[at]));
  const ours = shots.flatMap(({ sources: [source], receivers }) =>
    receivers.map(({ xMetres }) => Math.abs(xMetres - source.xMetres)),
  );
  const at = stated.findIndex((metres, at) => Math.abs(metres - ours[at]) > file.model.spacing / 2);
  if (at < 0 || !stated.some(Boolean)) return;
  monitor?.notify(
    `Trace ${at + 1} of ${segy.path} is ${shown(stated[at])} m from its shot by its header, and ` +
      `${shown(ours[at])} m by ${file.path}, which is used. Check the order of the shots and receivers.`,
  );
}
