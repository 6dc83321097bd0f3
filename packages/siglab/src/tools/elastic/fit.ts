/** How modelled records compare with recorded ones. */
import { BadInputError } from '@siglab/core';
import { dot, entriesOf, type Field, tracesOf, trustIn } from '@siglab/datasets';
import { shown } from './checks.ts';
import type { Setup } from './setup.ts';

/** Of these shots' records, away from the sources: energies, and the product of the two. */
export function compare({ survey }: Setup, recorded: Field, modelled: Field, shots: number[]) {
  const sums = { recorded: 0, modelled: 0, product: 0 };
  shots.forEach((shot, at) => {
    const trust = trustIn(survey, shot);
    const ours = tracesOf(entriesOf(modelled)[at]);
    tracesOf(entriesOf(recorded)[shot]).forEach((trace, index) => {
      if (trust[index % trust.length] < 1 || !trace.some(Boolean)) return;
      sums.recorded += dot(trace, trace);
      sums.modelled += dot(ours[index], ours[index]);
      sums.product += dot(trace, ours[index]);
    });
  });
  return sums;
}

/** Velocities cannot make up for a source of the wrong strength or sign. */
export function checkSource({ file }: Setup, sums: ReturnType<typeof compare>): void {
  const gain = Math.sqrt(sums.recorded / sums.modelled);
  const likeness = sums.product / Math.sqrt(sums.recorded * sums.modelled);
  const fault =
    gain > 4 || gain < 1 / 4
      ? `are ${shown(gain)} times as strong as the modelled ones`
      : likeness < -0.5 && `are opposite to the modelled ones (correlation ${shown(likeness)})`;
  if (!fault || file.trustsSource) return;
  throw new BadInputError(
    `The records ${fault}. Add "inversion: {estimateSource: true}" to ${file.path}, ` +
      'or give the real source.wavelet. If the source is right as it is, set estimateSource to false.',
  );
}
