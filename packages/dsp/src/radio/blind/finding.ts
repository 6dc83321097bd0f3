import { detect } from '../detection/detect.ts';
import { beam } from '../detection/selection.ts';
import { type Baseband, spanOf } from '../model/baseband.ts';
import { descriptionLength, evidenceOf, type Fit } from '../model/fit.ts';
import { bitsOf, longestPeriod, type Source } from '../model/source.ts';
import { entropyOf } from './shadow.ts';

/** A fit, and how far to believe it. */
export interface Finding {
  readonly fit: Fit;
  readonly isLocked: boolean;
  /** In nats a symbol. */
  readonly evidence: number;
  /** The evidence by its stricter measure. */
  readonly proof: number;
  /** Of its description, in nats a sample. */
  readonly length: number;
  /** The residual's power over what the noise alone would leave. */
  readonly excess: number;
}

/** In nats a sample. One 16QAM is exactly two QPSKs, so a second source must earn its place. */
const secondSourceCost = 0.04;

/** `leastNoise` is what the right fit would leave in one sample. */
export function judge(signal: Baseband, fit: Fit, leastNoise: number): Finding {
  const evidence = evidenceOf(fit);
  const excess = fit.noisePower / leastNoise;
  const length = descriptionLength(fit) + secondSourceCost * fit.sources.length;
  // Sources with close delays make a signal more orderly than its spectrum shows, whatever their
  // symbols. A search's own evidence allows for that.
  const { sources, noisePower, residual, complexity } = fit;
  const span = spanOf(residual);
  const check = detect(signal, sources, {
    span,
    noisePower,
    anchored: true,
    guided: true,
    selection: beam(1),
  });
  const symbols = (span.to - span.from) / longestPeriod(sources);
  const proof = Math.min(evidence, (check.evidence - complexity) / symbols);
  return {
    fit,
    evidence,
    proof,
    excess,
    length,
    isLocked: proof > (excess < 1.15 ? 0.05 : 0.4) && sources.every(usesItsPoints),
  };
}

/**
 * A dense constellation can pass for a sparse one by using a few of its points, and so hide its
 * flaws.
 */
function usesItsPoints(source: Source): boolean {
  const bits = bitsOf([source]);
  const least = Math.min(0.82 * bits, Math.log2(source.symbols.length) - 2);
  return bits === 1 || entropyOf(source.symbols) > least * Math.LN2;
}
