import {
  type RadioSeparation,
  separateRadio,
  type SeparateRadioOptions,
} from '../tools/separate-radio.ts';
import type { RadioSource } from '../tools/separate-radio/stream-record.ts';
import { type OutputFlags, print } from './output.ts';
import { supervise } from './supervise.ts';

const headlines: Record<RadioSeparation['verdict'], string> = {
  separated: 'Separated two sources.',
  single: 'Found a single carrier, and no second one.',
  unlocked:
    'There is a signal, but the receiver did not lock on it, so no symbols were written. It may be ' +
    'too noisy, or not PSK or QAM. Check --sps and --modulations, or leave them out.',
  noise: 'Found only noise: no carrier stands out, so no symbols were written.',
};

export async function separateRadioFile(flags: OutputFlags & SeparateRadioOptions): Promise<void> {
  const result = await supervise(({ monitor, signal }) => {
    const bar = monitor.started('separate radio');
    const progress = (share: number) => bar.progress('percent', Math.floor(100 * share), 100);
    return separateRadio({ ...flags, signal, progress });
  });
  const { verdict, sources, lockedShare, ambiguities, outputs } = result;
  const lines = [
    headlines[verdict] +
      (sources.length > 0 ? ` In lock for ${(100 * lockedShare).toFixed(1)}% of the capture.` : ''),
    ...sources.map(describe),
    ...ambiguities,
    ...outputs.map((output) => `Wrote ${output}`),
  ];
  print(flags, result, lines.join('\n'));
  if (flags.json && verdict !== 'separated') console.error(headlines[verdict]);
  if (verdict === 'unlocked') process.exitCode = 1;
}

function describe(it: RadioSource): string {
  const short = (value: number, digits = 6) => Number(value.toPrecision(digits));
  const place =
    it.symbolRateHz === null || it.carrierHz === null
      ? `${short(it.samplesPerSymbol)} samples a symbol, offset ${it.offsetCyclesPerSymbol.toFixed(4)} cycles a symbol`
      : `${short(it.symbolRateHz)} symbols a second at ${it.carrierHz.toFixed(1)} Hz`;
  return `Source ${it.source}: ${it.symbols} ${it.modulation} symbols, ${place}, amplitude ${short(it.amplitude, 3)}, MER ${it.merDb.toFixed(1)} dB.`;
}
