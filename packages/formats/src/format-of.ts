import { existsSync } from 'node:fs';
import { extname } from 'node:path';
import { BadInputError } from '@siglab/core';
import { InputFile } from './input-file.ts';
import { npyMagic } from './npy.ts';
import { sampleTypeOf } from './segy/layout.ts';
import { sigmfPart } from './sigmf/files.ts';
import { sampleTypeOfExtension } from './signals/raw.ts';
import { wavMagic } from './signals/wav.ts';

export type Format =
  'wav' | 'flac' | 'sigmf' | 'raw' | 'segy' | 'npy' | 'png' | 'idx' | 'safetensors' | 'csv';

const beginnings: [Format, RegExp][] = [
  ['wav', wavMagic],
  ['flac', /^fLaC/],
  ['npy', new RegExp(`^${npyMagic}`)],
  ['png', /^\x89PNG/],
];

const endings: [Format, RegExp][] = [
  ['wav', /\.wave?$/i],
  ['flac', /\.flac$/i],
  ['sigmf', /\.sigmf(-meta|-data)?$/i],
  ['segy', /\.se?gy$/i],
  ['npy', /\.np[yz]$/i],
  ['png', /\.png$/i],
  ['idx', /[.-]idx\d?([.-]ubyte)?(\.gz)?$/i],
  ['safetensors', /\.safetensors$/i],
  ['csv', /\.[ct]sv$/i],
];

/**
 * By a file's first bytes where they tell, and otherwise by its name, in any letter case.
 * `sampleType` is the user's word that the file has no header.
 */
export function formatOf(path: string, sampleType?: string): Format | undefined {
  // SigMF recordings go by the name that their two files share.
  if (!existsSync(path) && sigmfPart(path, 'meta')) return 'sigmf';
  const file = new InputFile(path);
  const beginning = file.text(0, 8);
  const format =
    beginnings.find(([, pattern]) => pattern.test(beginning))?.[0] ??
    endings.find(([, pattern]) => pattern.test(path))?.[0];

  if (sampleType !== undefined) {
    if (!format || extname(path).toLowerCase() === '.sigmf-data') return 'raw';
    throw new BadInputError(
      `${path} is ${format.toUpperCase()}, which states its own sample type. Leave out --type.`,
    );
  }
  if (format) return format;
  if (sampleTypeOfExtension(path)) return 'raw';
  // SEG-Y has no signature and comes under many names, but its text opens with a C or is blank.
  const textual = /^([C\xc3]| +$|@+$)/.test(beginning) || beginning === '\0'.repeat(8);
  return textual && sampleTypeOf(file) ? 'segy' : undefined;
}
