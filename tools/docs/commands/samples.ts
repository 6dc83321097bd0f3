/** Small generated files of each kind that a user has. `size` multiplies the work in one. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Random } from '@siglab/core';
import {
  digitSide,
  fieldOf,
  fleetPasses,
  fleetSchema,
  layeredVspSchema,
  loadDigits,
  passingShip,
  randomVsp,
} from '@siglab/datasets';
import { shiftFrequency } from '@siglab/dsp';
import {
  encodeNpy,
  encodePng,
  encodeSegy,
  encodeWav,
  openSignal,
  readChannels,
  SigmfWriter,
} from '@siglab/formats';
import { stringify } from 'yaml';
import { cheap, writeCheapCapture } from '../../bench/radio/cheap-capture.ts';

function write(path: string, contents: string | NodeJS.ArrayBufferView): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
}

/** Five vessels of each of two classes. */
const passes = fleetPasses(fleetSchema.parse({ vessels: [5, 5], passes: 1 }));

/** Five seconds of a passing ship. */
export function recording(path: string, size = 1, vessel = 0): void {
  const clip = { seconds: 5 * size, sampleRateHz: 11_025 };
  const pass = { ...passes[vessel], closestMetres: 80, startMetres: 0 };
  const channels = [passingShip(pass, clip, Random.fromSeed(vessel))];
  write(path, encodeWav({ ...clip, channels, type: 'int16' }));
}

/** A folder for each class. Gives each file's path and class. */
export function labelledRecordings(folder: string, size = 1): string[][] {
  return passes.map(({ vessel: { kind } }, at) => {
    const path = join(folder, kind, `${at}.wav`);
    recording(path, size, at);
    return [path, kind];
  });
}

export function manifest(path: string): void {
  const rows = [['file', 'label'], ...labelledRecordings(`${path} recordings`)];
  write(path, rows.map((row) => `${row.join(',')}\n`).join(''));
}

export function shipsEar(folder: string): void {
  const ids = [16, 18, 19, 20, 22, 21, 26, 27, 33, 39];
  ids.forEach((id, at) => recording(join(folder, `${id}__10_07_13_boat${id}.wav`), 1, at));
}

function vspOf(size: number) {
  const settings = {
    traces: Math.round(24 * size),
    spacingMetres: Math.max(5 / size, 0.1),
    samples: 401,
  };
  return randomVsp(layeredVspSchema.parse(settings), Random.fromSeed(0)).gather;
}

export const vspArray = (path: string, size = 1) => write(path, encodeNpy(vspOf(size).traces));

export function vspSegy(path: string, size = 1): void {
  const { traces, intervalSeconds, depthsMetres } = vspOf(size);
  const receiverElevation = Array.from(depthsMetres, (depth) => -depth);
  write(path, encodeSegy({ traces, intervalSeconds, fields: { receiverElevation } }));
}

/** Two QPSK carriers, as unsigned 8-bit I/Q. */
export function rawCapture(path: string, size = 1): void {
  writeCheapCapture(path, 8192 * size, 0);
}

export function sigmfCapture(path: string, size = 1): void {
  const base = path.replace(/\.sigmf-\w+$/, '');
  rawCapture(`${base}.cu8`, size);
  const writer = new SigmfWriter(base, { sampleRateHz: cheap.sampleRateHz });
  for (const [iq] of openSignal(`${base}.cu8`).blocks()) writer.write(iq);
  writer.close();
}

/** The same as a receiver's audio: 1200 symbols a second, on a carrier of 1500 Hz. */
export function audioCapture(path: string): void {
  rawCapture(`${path}.cu8`);
  const [iq] = readChannels(openSignal(`${path}.cu8`));
  const sampleRateHz = (1200 * cheap.sampleRateHz) / cheap.symbolRateHz;
  shiftFrequency(iq, 1500 / sampleRateHz - cheap.offCentreHz / cheap.sampleRateHz, 0);
  write(path, encodeWav({ channels: [iq.filter((_, at) => at % 2 === 0)], sampleRateHz }));
}

/** Raw float32, of Marmousi-II's shape. */
export const rawModel = (path: string) => write(path, new Float32Array(1701 * 351).fill(2500));

/** A 3 over an 8. */
export function overlay(path: string, size = 1): void {
  const [three, eight] = loadDigits('auto', [3, 8]).splits.map(({ exemplars }) => exemplars[0]);
  const side = Math.round(10 * digitSide * Math.sqrt(size));
  const placeOf = (pixel: number) => Math.floor((pixel * digitSide) / side);
  const image = fieldOf([side, side], (row, column) => {
    const at = placeOf(row) * digitSide + placeOf(column);
    return (three[at] + eight[at]) / 2;
  });
  write(path, encodePng(image));
}

/** Two layers, and two shots along a line that grows with the size. */
export function survey(path: string, size = 1): void {
  const columns = Math.round(36 * size);
  const layers = [
    { top: 0, vp: 2400, vs: 1350, density: 2200 },
    { top: 140, vp: 3000, vs: 1700, density: 2200 },
  ];
  const contents = {
    model: { spacing: 10, rows: 30, columns, layers },
    source: { frequency: 15 },
    shots: { x: [50, 10 * columns - 60], z: 10 },
    receivers: { x: { from: 0, to: 10 * (columns - 1), step: 20 }, z: 10 },
    duration: 0.36,
    boundaryCells: 10,
    inversion: { bands: 1, iterations: 2 },
  };
  write(path, stringify(contents));
}
