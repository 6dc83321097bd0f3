import { getOrMake } from '@siglab/core';
import { bitsIn, type Modulation } from '../constellation.ts';
import { type Baseband, lagProduct } from '../model/baseband.ts';
import type { Fit } from '../model/fit.ts';
import { plainResponse, withEcho } from '../model/response.ts';
import { type Source, steadySource, toleranceOf } from '../model/source.ts';
import { contest, type Manner } from './contest.ts';
import { type Outline, type Start, startsFor } from './starts.ts';

/**
 * Each doubt that a search entertains makes it less likely to lock, so the rounds take them in turn.
 * `echo` is sought in some rounds only if the signal's correlation hints at one.
 */
type Turn = Omit<Manner, 'echo'> & { echo?: boolean | 'if hinted' };
const opening: Turn[] = [
  {},
  { offsets: true },
  { echo: 'if hinted' },
  { offsets: true },
  { echo: 'if hinted' },
  { offsets: true, drift: true },
  { echo: true },
  { offsets: true, echo: true },
];
const thereafter: Turn[] = [
  { echo: true },
  { echo: 'if hinted' },
  { echo: true },
  { offsets: true, echo: 'if hinted' },
  { echo: true },
  { echo: true },
  { echo: true },
  { offsets: true, drift: true },
];

/** Successive places in a signal are this far apart, which spreads any number of them evenly. */
const goldenStep = 0.381966;

/** Runs contests on one signal, and remembers which guesses and places have been tried. */
export class Trials {
  private readonly rankings = new Map<string, ReturnType<typeof startsFor>>();
  private readonly queues = new Map<string, Iterator<Start, never>>();
  private readonly meanEcho: number[];
  private tried = 0;

  constructor(
    private readonly signal: Baseband,
    private readonly outline: Outline,
  ) {
    this.meanEcho = correlationAt(signal, Math.round(outline.periods[0]));
  }

  /** One round for sources of these modulations, in either order. Later rounds try more guesses. */
  round(modulations: readonly Modulation[], round: number, bar: number): Fit | undefined {
    const turn = opening.at(round) ?? thereafter[round % thereafter.length];
    const echo = turn.echo === 'if hinted' ? Math.hypot(...this.meanEcho) > 0.1 : turn.echo;
    const starts = this.queueFor(modulations, { ...turn, echo });
    const orders =
      new Set(modulations).size > 1 ? [modulations, modulations.toReversed()] : [modulations];
    const length = Math.min(4 * 2 ** (round >> 1), 32) / orders.length;
    const guesses = Array.from({ length }, () => starts.next().value).flatMap((start) =>
      orders.map((order) => sourcesAt(start, order, echo ? this.meanEcho : undefined)),
    );
    return this.among(guesses, bar, { ...turn, echo });
  }

  /** One contest among given guesses. */
  among(guesses: (readonly Source[])[], bar: number, manner: Manner = {}): Fit | undefined {
    const entrants = guesses.map((sources) => ({
      sources,
      place: (0.5 + this.tried++ * goldenStep) % 1,
    }));
    return contest(this.signal, entrants, { ...manner, noisePower: this.outline.noisePower, bar });
  }

  private queueFor(modulations: readonly Modulation[], { offsets = false, echo = false }: Manner) {
    const count = modulations.length;
    const bits = bitsIn(modulations);
    // The denser the mixture, the less a search that fails says against its guess.
    const certainty = (echo ? 18 : 45) / Math.max(bits, 4) ** 2;
    return getOrMake(this.queues, [...modulations, offsets, echo].join(), () => {
      const ranking = getOrMake(this.rankings, `${count} ${offsets}`, () =>
        startsFor(this.signal, this.outline, count, offsets),
      );
      return ranking(1.4 * Math.sqrt(toleranceOf(bits)), certainty);
    });
  }
}

function sourcesAt(start: Start, modulations: readonly Modulation[], echo?: number[]): Source[] {
  const plain = plainResponse(start.rollOff);
  const response = echo ? withEcho(plain, 1, echo) : plain;
  return start.occupants.map(({ cyclesPerSample, ...occupant }, at) =>
    steadySource({
      ...occupant,
      modulation: modulations[at],
      response,
      phase: 0,
      radiansPerSymbol: 2 * Math.PI * cyclesPerSample * occupant.period,
    }),
  );
}

/** A Nyquist pulse has no correlation at a lag of one symbol, so what is there is the echoes' mean. */
function correlationAt({ values }: Baseband, lag: number): number[] {
  const [power] = lagProduct(values, values, 0);
  return lagProduct(values, values, lag).map((part) => part / power);
}
