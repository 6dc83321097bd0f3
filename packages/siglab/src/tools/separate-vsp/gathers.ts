/** Sorts a SEG-Y file's traces into gathers by their headers, or says why it cannot. */
import type { Segy } from '@siglab/formats';
import { componentsOf } from './components.ts';
import { depthsOf, facingDown, inDepthOrder } from './depths.ts';
import { type HeaderOptions, Headers } from './headers.ts';
import { shotsOf } from './shots.ts';

export function segyGathers(segy: Segy, intervalSeconds: number, options: HeaderOptions) {
  const headers = new Headers(segy, options);
  check(headers);
  const depths = depthsOf(headers);
  const shots = shotsOf(headers, depths);
  const gathers = shots.flatMap((shot, at) =>
    componentsOf(headers, depths, shot)
      .map(({ name, group }) => ({
        name: [shots.length > 1 && `shot ${at + 1}`, name].filter(Boolean).join(', '),
        ...inDepthOrder(headers, depths, group),
      }))
      .filter(({ traces }) => traces.length > 0),
  );
  const { usable, notes } = headers;
  const { traces } = segy.layout;
  if (usable.length < traces) {
    notes.add(
      `Left out, as marked dead or auxiliary: ${traces - usable.length} of the ${traces} traces.`,
    );
  }
  const upright = depths ? facingDown(headers, gathers, intervalSeconds) : gathers;
  return { gathers: upright, notes: [...notes] };
}

function check(headers: Headers): void {
  const { dz, depthByte, componentByte, components } = headers.options;
  if (dz !== undefined && depthByte !== undefined) {
    throw headers.refusal('Give --dz or --depth-byte, not both.');
  }
  if (components !== undefined && componentByte !== undefined) {
    throw headers.refusal('Give --components or --component-byte, not both.');
  }
  if (components !== undefined && !(Number.isInteger(components) && components >= 1)) {
    throw headers.refusal(`--components is ${components}. Give a whole number from 1.`);
  }
  if (headers.usable.length === 0) {
    throw headers.refusal('Every trace is marked dead or auxiliary in bytes 29–30.');
  }
}
