import { overlapSymbols } from '../blind/growth.ts';
import type { Span } from '../model/baseband.ts';
import { extentOf, type Fit, fitOf } from '../model/fit.ts';
import { remeasure } from '../model/measure-response.ts';
import { isRestless, longestPeriod } from '../model/source.ts';
import { advance, briefSymbols, legOf, type Samples } from './advance.ts';
import { ClickWatch, typicalNoise } from './clicks.ts';
import { heldUntil } from './lock-loss.ts';
import { pieceOf, piecesOver } from './piece.ts';
import { withoutSlips } from './slips.ts';
import { type Followed, isOneEnough, rewindSymbols, survivorOf } from './survivor.ts';

/**
 * The first block is short, since a lock's rates are rough. After a few calm blocks they get long,
 * so that less goes on their overlaps.
 */
const blockSymbols = (block: number, calmBlocks: number) =>
  block === 0 ? 192 : calmBlocks < 4 ? 448 : 1280;
/** A response changes slowly, so it is soon measured only now and then, and averaged. */
const isDue = (block: number) => block < 3 || block % 8 === 0;
const responseMemory = 0.8;

/** Follows a lock from a time within it, block by block, until it is lost or the samples end. */
export function* follow(samples: Samples, lock: Fit, start: number): Generator<Followed> {
  const period = longestPeriod(lock.sources);
  const ids = lock.sources.map((_, id) => id);
  const end = heldUntil(lock, start, typicalNoise(lock));
  const last = yield* whileHeld(samples, lock, ids, { from: start, to: end }, start);
  const survivor = last.length > 0 && ids.length > 1 ? survivorOf(samples, last) : undefined;
  if (!survivor) return yield* last;

  const { at, fit, parting } = survivor;
  for (const { piece, fit } of last)
    yield* piecesOver([piece], { from: -Infinity, to: parting }).map((piece) => ({ piece, fit }));
  const span = { from: parting - overlapSymbols * period, to: extentOf(fit.sources).to };
  // A source that stops makes a click, which is no news of the other.
  yield* yield* whileHeld(samples, fit, [at], span, parting + briefSymbols * period);
}

/**
 * Carries on a fit that holds over a span. If the lock is lost, its last few pieces are the result,
 * in place of being yielded.
 */
function* whileHeld(
  samples: Samples,
  first: Fit,
  ids: readonly number[],
  { from, to: end }: Span,
  listenFrom: number,
): Generator<Followed, Followed[]> {
  const period = longestPeriod(first.sources);
  const watch = new ClickWatch(first, listenFrom);
  const recent: Followed[] = [];
  for (let [fit, block, calmBlocks] = [first, 0, 0]; ; block++) {
    const to = Math.max(end - overlapSymbols * period, from);
    const leg = legOf(samples, fit, end, {
      from: to,
      to: to + blockSymbols(block, calmBlocks) * period,
    });
    const isLast = end + period > leg.span.to;
    const step = isLast ? undefined : advance(leg);
    const isHeld = step && !isOneEnough(leg, step.fit);
    if (isHeld) watch.see(step.measured);
    const span = { from, to: isHeld ? to : isLast ? Math.max(end, leg.span.to) : end };
    const clicks = watch.clicksUpTo(to, fit);
    recent.push({ piece: pieceOf(fit, ids, span, clicks), fit });
    if (isLast) yield* recent.splice(0);
    if (!isHeld) return recent;

    fit = withoutSlips(leg.signal, step.fit);
    const isCalm = step.end === leg.span.to && clicks.length === 0 && !fit.sources.some(isRestless);
    calmBlocks = isCalm ? calmBlocks + 1 : 0;
    [from, end] = [to, extentOf(fit.sources).to];
    if (isDue(block) && end > (leg.span.from + leg.span.to) / 2) {
      const fresh = fitOf(leg.signal, fit.sources, fit.complexity);
      fit = remeasure(leg.signal, fresh, responseMemory);
      end = extentOf(fit.sources).to;
    }
    const final = end - (rewindSymbols + overlapSymbols) * period;
    yield* recent.splice(0, recent.findLastIndex(({ piece }) => piece.span.to < final) + 1);
  }
}
