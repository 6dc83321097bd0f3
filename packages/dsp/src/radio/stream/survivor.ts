/** Where one of a pair stops sending, and the other goes on. */
import { overlapSymbols } from '../blind/growth.ts';
import { meanPower, within } from '../model/baseband.ts';
import { extentOf, type Fit } from '../model/fit.ts';
import { addWaveform, longestPeriod } from '../model/source.ts';
import { lastOf } from '../model/track.ts';
import { advance, briefSymbols, type Leg, legOf, type Samples } from './advance.ts';
import { type Piece, pieceOf, savingOver, stepSymbols } from './piece.ts';
import { withoutSlips } from './slips.ts';

/** A piece, and the fit that it was cut from. */
export interface Followed {
  readonly piece: Piece;
  readonly fit: Fit;
}

/** A pair is believed to have outlived one of its sources by this many symbols at most. */
export const rewindSymbols = 96;
/** A survivor is tried this far, which leaves the other out of what the next step remembers. */
const trialSymbols = 96;
/** The change of level that is likely in that time. */
const levelDoubt = 0.03;

/**
 * The source that goes on where a pair has lost its lock, if one does, and when the other stopped.
 * A pair can coast past that time and bend the survivor's phase, so earlier times are tried for as
 * long as they describe the samples better.
 */
export function survivorOf(samples: Samples, recent: readonly Followed[]) {
  const pieces = recent.map(({ piece }) => piece);
  const end = pieces[pieces.length - 1].span.to;
  const period = longestPeriod(recent[0].fit.sources);
  const earliest = Math.max(end - rewindSymbols * period, pieces[0].span.from);
  let best: { at: number; fit: Fit; parting: number; saving: number } | undefined;
  for (let parting = end; parting >= earliest; parting -= stepSymbols * period) {
    if (parting < (best?.parting ?? end) - 2.5 * stepSymbols * period) break;
    const from = parting - overlapSymbols * period;
    const { fit } = recent.findLast(({ piece }) => piece.span.from <= from) ?? recent[0];
    const leg = legOf(samples, fit, parting, { from, to: end + trialSymbols * period });
    const found = lastOneSending(leg, end + briefSymbols * period);
    if (!found) continue;
    const alone = pieceOf(found.fit, [found.at], leg.span, []);
    const saving = savingOver(pieces, [alone], { from: parting, to: end }, period);
    if (!best || saving > best.saving) best = { ...found, parting, saving };
  }
  return best;
}

/** Tries each of a pair without the other. It has to hold until a goal, or the leg's end. */
function lastOneSending({ signal, last, span }: Leg, goal: number) {
  if (last.sources.length < 2) return undefined;
  const least = Math.min(goal, span.to - 2 * longestPeriod(last.sources));
  const found = [0, 1].flatMap((at) => {
    const rest = { ...signal, values: signal.values.slice() };
    addWaveform(rest, last.sources[1 - at], -1);
    const step = advance({ signal: rest, last: { ...last, sources: [last.sources[at]] }, span });
    return step && step.end > least ? { at, end: step.end, fit: withoutSlips(rest, step.fit) } : [];
  });
  const shared = { ...span, to: Math.min(...found.map(({ end }) => end)) };
  const costOf = ({ at, fit }: (typeof found)[number]) => {
    // Where the two have one clock, either can be bent to fit, but not without a change of level.
    const change = (lastOf(fit.sources[0].level) - lastOf(last.sources[at].level)) / levelDoubt;
    const power = meanPower(within(fit.residual, shared).values);
    return (shared.to - shared.from) * Math.log(power) + change ** 2 / 2;
  };
  return found.sort((a, b) => costOf(a) - costOf(b)).at(0);
}

/**
 * Whether a pair that has begun to falter does no better than one of them alone. A source that has
 * stopped can live on by taking a share of the other, above all where that one's symbols repeat.
 */
export function isOneEnough(leg: Leg, pair: Fit): boolean {
  const { span, last } = leg;
  const { to } = extentOf(pair.sources);
  const slack = briefSymbols * longestPeriod(last.sources);
  const isSound = to > span.to - slack && pair.noisePower < 1.2 * last.noisePower;
  // A short step is more likely a source's true last symbols.
  if (isSound || to < span.from + 4 * slack) return false;
  const alone = lastOneSending({ ...leg, span: { ...span, to } }, to - slack);
  return alone !== undefined && alone.fit.noisePower < 1.3 * pair.noisePower;
}
