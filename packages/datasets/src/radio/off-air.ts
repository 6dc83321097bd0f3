import { BadInputError, sha256 } from '@siglab/core';
import { openAudio, readChannels } from '@siglab/formats';
import { type DataFile, type DataSet, readDataFile } from '../data-set.ts';

/** BPSK telemetry as audio from an SSB receiver, with Doppler drift and silence between packets. */
export const downlinks = {
  picsat: {
    carrierHz: 1463,
    baud: 1200,
    checksum: '41d9eb1fb24b2c1c637f161a44c738576853cbf5396d959c38eff218ddf0fabd',
  },
  pwsat2: {
    carrierHz: 1453,
    baud: 1200,
    checksum: '017910fff961278abb9b0ea97c9302e5740940bb5226008e3de8c2353fb8180a',
  },
  kr01: {
    carrierHz: 1479,
    baud: 1200,
    checksum: 'ecac61b9ae06d5cd1f5a07facb478da4723b1a5f748ec42c6d7f9ff1acc5148e',
  },
  itasat1: {
    carrierHz: 1605,
    baud: 1200,
    checksum: '1c49a48abd75ebb465e7a0051de040253ffe21ffe70947be436a11d1cbfa49d5',
  },
  entrysat: {
    carrierHz: 12_500,
    baud: 9600,
    checksum: 'bfe9d5f08228e3c588da0e68be6259b3c3961e11f667d566c8a9bb30b3fe4c2f',
  },
  fmn1: {
    carrierHz: 12_344,
    baud: 9600,
    checksum: '409d59e46792972c312bff50d59615b03248defe471b883fe10dd56c097f27b1',
  },
};
export type Downlink = keyof typeof downlinks;

function fileOf(name: string, { checksum }: { checksum: string }): DataFile<string> {
  return {
    names: [`${name}.wav`],
    limitMegabytes: 2,
    decode(bytes, path) {
      if (sha256(bytes) === checksum) return path;
      throw new BadInputError(`${path} does not have the checksum of the ${name} recording.`);
    },
  };
}

export const offAir: DataSet = {
  name: 'radio',
  description: 'Six off-air recordings of BPSK downlinks from small satellites (4.5 MB)',
  credit: 'Daniel Estévez and the contributors to satellite-recordings',
  source:
    'https://raw.githubusercontent.com/daniestevez/satellite-recordings/952ddfe53f62a150c53559249c83370630254cab/',
  files: Object.entries(downlinks).map(([name, downlink]) => fileOf(name, downlink)),
};

export function readDownlink(name: Downlink) {
  const audio = openAudio(readDataFile(offAir, fileOf(name, downlinks[name])));
  return { ...downlinks[name], sampleRateHz: audio.sampleRateHz, audio: readChannels(audio)[0] };
}
