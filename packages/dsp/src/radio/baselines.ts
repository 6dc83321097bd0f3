/** The classical receivers that Ma et al. compare with, and the detector that bounds them all. */
import type { Random } from '@siglab/core';
import { decide } from './constellation.ts';
import { detect, detectBackward } from './detection/detect.ts';
import { beam, particles, type Selection, trellis } from './detection/selection.ts';
import { Frame, type Reception } from './frame.ts';
import { meanPower } from './model/baseband.ts';
import { fitOf, softPoints } from './model/fit.ts';
import { plainResponse, withEcho } from './model/response.ts';
import { over, type Source, steadySource } from './model/source.ts';
import type { Channel, Link } from './modem.ts';

/** All that happens to one source in a frame. */
export interface KnownPath extends Link {
  /** A second path of the same symbols. */
  readonly echo?: Channel;
  /** What phase noise adds to the carrier's phase: [samples]. */
  readonly phaseWalkRadians?: Float32Array;
}

export interface KnownFrame {
  /** [samples, 2] */
  readonly mixture: Float32Array;
  readonly links: readonly KnownPath[];
  /** In one of the mixture's samples. */
  readonly noisePower: number;
}

function opened({ mixture, links, noisePower }: KnownFrame) {
  const frame = new Frame(mixture, Math.min(...links.map((it) => it.samplesPerSymbol)));
  // The pulse's cut-off tails and the filter are noise too, which matters when there is no other.
  const noise = frame.noiseFrom(noisePower) + 2e-4 * meanPower(mixture);
  return { frame, noisePower: noise, sources: links.map((link) => knownSource(link, frame)) };
}

function knownSource(link: KnownPath, frame: Frame): Source {
  const { channel, echo, phaseWalkRadians: walk } = link;
  const period = link.samplesPerSymbol / frame.step;
  const radiansPerSymbol = 2 * Math.PI * channel.offsetCyclesPerSymbol;
  let response = plainResponse(link.rollOff);
  if (echo) {
    const turn = echo.phaseRadians - channel.phaseRadians;
    const gain = [Math.cos(turn), Math.sin(turn)].map(
      (it) => (it * echo.amplitude) / channel.amplitude,
    );
    response = withEcho(response, echo.delaySymbols - channel.delaySymbols, gain);
  }
  const steady = steadySource({
    modulation: link.modulation,
    response,
    time: channel.delaySymbols * period,
    period,
    amplitude: channel.amplitude,
    phase: channel.phaseRadians + radiansPerSymbol * channel.delaySymbols,
    radiansPerSymbol,
  });
  const source = over(steady, frame.span);
  source.time.values.forEach((time, k) => {
    source.phase.values[k] += walk?.[Math.min(Math.round(time * frame.step), walk.length - 1)] ?? 0;
  });
  return source;
}

/** The likeliest symbols of both sources under the true channel, by a beam search each way. */
export function detectJointly(known: KnownFrame, width: number): Reception[] {
  const { frame, noisePower, sources } = opened(known);
  const detection = { span: frame.span, noisePower, selection: beam(width) };
  const forward = detect(frame.signal, sources, detection);
  const both = detectBackward(frame.signal, forward.sources, { ...detection, guided: true });
  return frame.receptionsOf(fitOf(frame.signal, both.sources));
}

/**
 * Successive interference cancellation under the true channel: each source in turn, the strongest
 * first, is decided from its matched filter once the other's latest decisions are taken away.
 */
export function cancelSuccessively(known: KnownFrame, passes: number): Reception[] {
  const { frame, sources } = opened(known);
  const order =
    known.links[0].channel.amplitude < known.links[1].channel.amplitude ? [1, 0] : [0, 1];
  for (let pass = 0; pass < passes; pass++) {
    for (const at of order) {
      const points = softPoints(fitOf(frame.signal, sources), at);
      sources[at] = { ...sources[at], symbols: decide(points, sources[at].modulation) };
    }
  }
  return frame.receptionsOf(fitOf(frame.signal, sources));
}

/** Per-survivor processing: a trellis of 2^stateBits states, each with its own channel tracker. */
export function processPerSurvivor(known: KnownFrame, stateBits: number): Reception[] {
  return trackAndDetect(known, trellis(stateBits));
}

/**
 * A Rao-Blackwellised particle filter: symbols are drawn, and each particle's channel is inferred.
 */
export function filterParticles(known: KnownFrame, count: number, random: Random): Reception[] {
  return trackAndDetect(known, particles(count, random));
}

/**
 * One pass from the true channel. Frequency offsets and phase noise are left to the trackers, which
 * are told only how large those are.
 */
function trackAndDetect(known: KnownFrame, selection: Selection): Reception[] {
  const links = known.links.map(({ phaseWalkRadians: _, channel, ...link }) => ({
    ...link,
    channel: { ...channel, offsetCyclesPerSymbol: 0 },
  }));
  const { frame, noisePower, sources } = opened({ ...known, links });
  const doubts = known.links.map(({ channel, phaseWalkRadians: walk = [], samplesPerSymbol }) => {
    let squares = 0;
    for (let n = 1; n < walk.length; n++) squares += (walk[n] - walk[n - 1]) ** 2 / walk.length;
    const frequency = (2 * Math.PI * channel.offsetCyclesPerSymbol) ** 2;
    const wander = { value: squares * samplesPerSymbol, slope: 0 };
    return { gain: frequency, frequency, echo: 0, wander, phases: 1 };
  });
  const found = detect(frame.signal, sources, { span: frame.span, noisePower, selection, doubts });
  return frame.receptionsOf(fitOf(frame.signal, found.sources));
}
