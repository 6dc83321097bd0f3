import { constellations } from '@siglab/dsp';
import type { RadioSource } from './stream-record.ts';

/** What no blind receiver can know, in sentences. */
export function ambiguitiesOf(sources: readonly RadioSource[]): string[] {
  if (sources.length === 0) return [];
  const turns = sources.map(({ source, modulation, stretches }) => {
    const degrees = 360 / constellations[modulation].symmetry;
    const effect =
      modulation === 'BPSK' ? 'so its bits may be inverted' : 'which relabels its bits';
    const where =
      stretches.length > 1
        ? `, by a different one in each of its ${stretches.length} stretches. Symbols may be missing between stretches`
        : '';
    return `Source ${source}'s phase is ambiguous: it may be turned by a multiple of ${degrees}°, ${effect}${where}.`;
  });
  const isAlike = sources.length === 2 && sources[0].modulation === sources[1].modulation;
  const doubts = sources.map(({ stretches }) => stretches.filter((it) => it.mayBeSwapped));
  const [doubtful] = doubts.sort((a, b) => b.length - a.length);
  return [
    ...turns,
    ...(doubtful.length > 0
      ? [
          `The sources are too alike to be told apart after ${doubtful.length} of the breaks, the first at ` +
            `sample ${Math.round(doubtful[0].firstSample)}. They may change places at each stretch that the report marks mayBeSwapped.`,
        ]
      : []),
    ...(isAlike
      ? ['The order is a convention: source 1 is the first to be heard, or else the stronger.']
      : []),
    "The bits follow siglab's Gray mapping, and start at no particular place in a frame. A known preamble or differential coding settles the turn.",
  ];
}
