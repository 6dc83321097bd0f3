import { distinct } from '@siglab/core';
import { deepShipDemonDigest, type LabelledSpectrum, readDeepShipDemon } from '@siglab/datasets';
import type { DataSource, Item } from '../../../study.ts';

export interface SpectraData extends DataSource {
  classes: string[];
  spectra: LabelledSpectrum[];
  amplitudes: Float32Array[];
  /** One for each spectrum, which is a whole recording. */
  segments: Item[];
  caption: string;
}

let read: Pick<SpectraData, 'spectra' | 'amplitudes'> | undefined;

/** Every trial in a process gets the same arrays, so that what is derived from them is derived once. */
export function spectraData(task: 'deepship' | 'shaft'): SpectraData {
  const fresh = readDeepShipDemon();
  read ??= { spectra: fresh, amplitudes: fresh.map(({ amplitudes }) => amplitudes) };
  const spectra = read.spectra.filter(
    ({ shaftHz }) => task === 'deepship' || shaftHz !== undefined,
  );
  return {
    name: 'DeepShip DEMON spectra',
    digest: deepShipDemonDigest,
    classes: distinct(spectra.map(({ label }) => label)),
    spectra,
    amplitudes: read.amplitudes,
    segments: spectra.map(({ label }, group) => ({ label, group })),
    caption: `Split by recording: ${spectra.length} recordings. Their vessels are unknown, so one may be on both sides.`,
  };
}
