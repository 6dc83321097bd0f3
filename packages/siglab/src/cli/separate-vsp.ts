import { BadInputError, distinct, toFigures } from '@siglab/core';
import { separateVsp, type SeparateVspOptions } from '../tools/separate-vsp.ts';
import { type OutputFlags, percent, print } from './output.ts';

type Lists = 'velocities' | 'angles';
type Flags = OutputFlags & Omit<SeparateVspOptions, Lists> & Partial<Record<Lists, string>>;
type Gather = Awaited<ReturnType<typeof separateVsp>>['gathers'][number];

const listedGathers = 12;

export async function separateVspFile(flags: Flags): Promise<void> {
  const angles = flags.angles?.split(',').map(Number);
  const result = await separateVsp({ ...flags, angles, velocities: speedsIn(flags.velocities) });
  const { gathers, samples, intervalSeconds, energy } = result;
  const unlisted = gathers.length - listedGathers;
  const lines = [
    `${samples} samples, ${toFigures(1000 * intervalSeconds, 6)} ms apart`,
    ...gathers.slice(0, listedGathers).map(describe),
    ...(unlisted > 0 ? [`and ${unlisted} more gathers, which --json lists`] : []),
    ...result.notes,
    `Energy: ${percent(energy.down)} down-going, ${percent(energy.up)} up-going, ${percent(energy.rest)} neither`,
    ...Object.values(result.outputs).map((output) => `Wrote ${output}`),
  ];
  if (energy.up > energy.down) {
    console.error(
      'The up-going field is the stronger, which is rare. If the depths are in reverse, the fields are swapped: an NPY and --dz take the shallowest trace first.',
    );
  }
  print(flags, result, lines.join('\n'));
}

function speedsIn(list?: string): number[] | undefined {
  const speeds = list?.split(',').map(Number);
  if (!speeds || speeds.every((speed) => speed >= 100 && speed < Infinity)) return speeds;
  throw new BadInputError(
    `--velocities is ${list}. Give speeds in m/s, from 100, as in 1800,2600.`,
  );
}

function describe({ name, traces, dead, levels, depthMetres, spacingMetres }: Gather): string {
  const span = (ends: number[]) => distinct(ends.map((end) => toFigures(end, 6))).join(' to ');
  return (
    `${name && `${name}: `}${traces} traces${dead > 0 ? ` (${dead} dead)` : ''} at ${levels} levels, ` +
    `${span(depthMetres)} m deep and ${span(spacingMetres)} m apart`
  );
}
