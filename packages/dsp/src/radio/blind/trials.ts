import { getOrMake, Random } from '@siglab/core';
import { bitsIn, type Modulation } from '../constellation.ts';
import { type Baseband, lagProduct } from '../model/baseband.ts';
import type { Fit } from '../model/fit.ts';
import { plainResponse, withEcho } from '../model/response.ts';
import { powerOf, type Source, steadySource, toleranceOf } from '../model/source.ts';
import { shifted } from '../model/track.ts';
import { contest, type Manner } from './contest.ts';
import { type Outline, type Start, startsFor } from './starts.ts';

/**
 * Each doubt that a search entertains makes it less likely to lock, so the rounds take them in
 * turn. `echo` is sought in some rounds only if there is a hint of one.
 */
type Turn = Pick<Manner, 'offsets' | 'drift'> & { echo?: boolean | 'if hinted' };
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

/** Two echoes of −14 dB can differ by this much. */
const widestEchoDifference = 0.4;

/** Successive places in a signal are this far apart, which spreads any number of them evenly. */
const goldenStep = 0.381966;

/** Runs contests on one signal, and remembers which guesses and places have been tried. */
export class Trials {
  private readonly rankings = new Map<string, ReturnType<typeof startsFor>>();
  private readonly queues = new Map<string, Iterator<Start, never>>();
  private readonly meanEcho: number[];
  /** A symbol, in whole samples. */
  private readonly lag: number;
  /** Always the same draws, so that a signal always gets the same answer. */
  private readonly random = Random.fromSeed(0);
  private tried = 0;

  constructor(
    private readonly signal: Baseband,
    private readonly outline: Outline,
  ) {
    this.lag = Math.round(outline.periods[0]);
    this.meanEcho = correlationAt(signal, this.lag);
  }

  /** One round for sources of these modulations, in either order. Later rounds try more guesses. */
  round(modulations: readonly Modulation[], round: number, bar: number): Fit | undefined {
    const turn = opening.at(round) ?? thereafter[round % thereafter.length];
    // Opposed echoes cancel in the correlation, and then the only hint is that nothing has locked.
    const isHinted = Math.hypot(...this.meanEcho) > 0.1 || round >= 32;
    const echo = turn.echo === 'if hinted' ? isHinted : turn.echo;
    const starts = this.queueFor(modulations, { ...turn, echo });
    const orders =
      new Set(modulations).size > 1 ? [modulations, modulations.toReversed()] : [modulations];
    const length = Math.min(4 * 2 ** (round >> 1), round < 64 ? 32 : 64) / orders.length;
    const guesses = Array.from({ length }, () => starts.next().value).flatMap((start) =>
      orders.map((order) =>
        echo ? this.withEchoes(sourcesAt(start, order)) : sourcesAt(start, order),
      ),
    );
    return this.among(guesses, bar, { ...turn, echo, breadth: 1 + Math.min(round >> 5, 3) });
  }

  /**
   * The spectrum shows the sources' mean echo but not how theirs differ, so a difference is drawn.
   * A guess rests on the band's edges, where an echo e takes Re e from the amplitude, so that is
   * put back.
   */
  private withEchoes(sources: Source[]): Source[] {
    const size = widestEchoDifference * Math.sqrt(this.random.uniform());
    const angle = this.random.uniform(0, 2 * Math.PI);
    const difference = [size * Math.cos(angle), size * Math.sin(angle)];
    return sources.map((source, at) => {
      const share = (at === 0 ? 1 : -1) * (1 - powerOf([source]) / powerOf(sources));
      const echo = this.meanEcho.map((part, which) => part + share * difference[which]);
      const level = shifted(source.level, share * difference[0]);
      return { ...source, response: withEcho(source.response, 1, echo), level };
    });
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
    const certainty = 45 / Math.max(bits, 4) ** 2;
    return getOrMake(this.queues, [...modulations, offsets, echo].join(), () => {
      const ranking = getOrMake(this.rankings, [count, offsets, echo].join(), () =>
        startsFor(
          echo ? withoutEcho(this.signal, this.lag, this.meanEcho) : this.signal,
          this.outline,
          count,
          offsets,
        ),
      );
      return ranking(1.4 * Math.sqrt(toleranceOf(bits)), certainty);
    });
  }
}

function sourcesAt(start: Start, modulations: readonly Modulation[]): Source[] {
  const response = plainResponse(start.rollOff);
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

/**
 * A Nyquist pulse has no correlation at a lag of one symbol, so what is there is the echoes' mean.
 */
function correlationAt({ values }: Baseband, lag: number): number[] {
  const [power] = lagProduct(values, values, 0);
  return lagProduct(values, values, lag).map((part) => part / power);
}

function withoutEcho({ start, values }: Baseband, lag: number, [re, im]: number[]): Baseband {
  const direct = values.slice();
  for (let at = 2 * lag, early = 0; at < direct.length; at += 2, early += 2) {
    direct[at] -= re * direct[early] - im * direct[early + 1];
    direct[at + 1] -= re * direct[early + 1] + im * direct[early];
  }
  return { start, values: direct };
}
