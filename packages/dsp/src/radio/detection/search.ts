import type { Constellation } from '../constellation.ts';
import type { Doubt } from './beliefs.ts';
import { beam, type Selection } from './selection.ts';
import { type Path, Survivors } from './survivors.ts';
import type { Whitened } from './whitening.ts';

export interface SearchPlan {
  readonly selection: Selection;
  /** One for each source, or none if the channel is taken as known. */
  readonly doubts?: readonly Doubt[];
  /** Once the best path is this many nats behind half of its promise, only it is carried on. */
  readonly patience?: number;
}

const greedy = beam(1);

/**
 * Seeks the symbols that minimise ‖w − La‖² − ‖a‖², one step at a time. A `guide`, which is a
 * symbol for each step, is never dropped, so the result is nowhere worse than it. `evidence` is the
 * log of how much likelier the samples are under the result than under Gaussian symbols.
 */
export function search(
  system: Whitened,
  alphabets: readonly Constellation[],
  plan: SearchPlan,
  guide?: Int32Array,
): { paths: Path[]; evidence: number } {
  const survivors = new Survivors(system, alphabets, plan.selection, plan.doubts);
  // The evidence that the true path can expect, since its cost stays near zero.
  let promise = 0;
  let hasGivenUp = false;
  system.owners.forEach((owner, step) => {
    const diagonal = system.rows[2 * system.band * step];
    promise += 2 * Math.log(diagonal) - alphabets[owner].bitsPerSymbol * Math.LN2;
    const least = survivors.extend(step, guide ? guide[step] : -1);
    hasGivenUp ||= least > (plan.patience ?? Infinity) + Math.max(promise, 0) / 2;
    survivors.select(step, hasGivenUp ? greedy : plan.selection);
  });
  const { paths, cost } = survivors.best();
  return { paths, evidence: promise - cost };
}
