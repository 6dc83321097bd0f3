import type { Random } from '@siglab/core';
import { type Channel, constellations, type KnownPath, modulate, pulseReach } from '@siglab/dsp';
import type { RadioSignal } from './signal.ts';

export type RadioPath = KnownPath;

const fixedChannels = [
  { delaySymbols: 0, phaseRadians: 0, offsetCyclesPerSymbol: 0 },
  { delaySymbols: 0.375, phaseRadians: 0.6, offsetCyclesPerSymbol: 0 },
];
const fixedEchoTurnRadians = 1;
const greatestOffsetCyclesPerSymbol = 0.001;

/** The first source's path or, given that, the second's. Options draw from streams of their own. */
export function drawPath(
  signal: RadioSignal,
  samples: number,
  random: Random,
  first?: RadioPath,
): RadioPath {
  const source = first ? 1 : 0;
  const drawn = signal.protocol === 'fixed' ? fixedChannels[source] : drawChannel(random);
  const channel = {
    amplitude: signal.amplitudes[source],
    ...drawn,
    ...(first && heldApart(signal, first.channel)),
  };
  const samplesPerSymbol = (first && signal.secondSamplesPerSymbol) ?? signal.samplesPerSymbol;
  const { echoDb, phaseNoiseRadians } = signal;
  const stepRadians = (phaseNoiseRadians ?? 0) / Math.sqrt(samplesPerSymbol);
  return {
    modulation: signal.modulations[source],
    samplesPerSymbol,
    rollOff: signal.rollOff,
    channel,
    ...(echoDb !== undefined && {
      echo: drawEcho(signal, echoDb, channel, random.stream('echo', source)),
    }),
    ...(stepRadians > 0 && {
      phaseWalkRadians: drawWalk(samples, stepRadians, random.stream('phase noise', source)),
    }),
  };
}

function drawChannel(random: Random) {
  return {
    delaySymbols: random.uniform(),
    phaseRadians: random.uniform(-Math.PI, Math.PI),
    offsetCyclesPerSymbol: random.uniform(
      -greatestOffsetCyclesPerSymbol,
      greatestOffsetCyclesPerSymbol,
    ),
  };
}

function heldApart({ delayGapSymbols, offsetGapCyclesPerSymbol }: RadioSignal, first: Channel) {
  return {
    ...(delayGapSymbols !== undefined && {
      delaySymbols: (first.delaySymbols + delayGapSymbols) % 1,
    }),
    ...(offsetGapCyclesPerSymbol !== undefined && {
      offsetCyclesPerSymbol: first.offsetCyclesPerSymbol + offsetGapCyclesPerSymbol,
    }),
  };
}

function drawEcho(signal: RadioSignal, echoDb: number, direct: Channel, random: Random): Channel {
  const turn = signal.protocol === 'fixed' ? fixedEchoTurnRadians : random.uniform(0, 2 * Math.PI);
  return {
    ...direct,
    amplitude: direct.amplitude * 10 ** (echoDb / 20),
    delaySymbols: direct.delaySymbols + (signal.echoDelaySymbols ?? 1),
    phaseRadians: direct.phaseRadians + turn,
  };
}

function drawWalk(samples: number, stepRadians: number, random: Random): Float32Array {
  let phase = 0;
  return new Float32Array(samples).map(() => (phase += stepRadians * random.normal()));
}

/** Writes `count` random symbols, as they arrive, into `signal`, [samples, 2], and gives them. */
export function transmit(path: RadioPath, count: number, random: Random, signal: Float32Array) {
  const alphabet = 2 ** constellations[path.modulation].bitsPerSymbol;
  const draw = (length: number) => {
    const drawn = new Int32Array(length);
    for (let at = 0; at < length; at++) drawn[at] = random.integer(alphabet);
    return drawn;
  };
  // The pulses of those on either side reach into the frame.
  const symbols = draw(count + 2 * pulseReach);
  modulate(symbols, path, signal);

  const { echo, phaseWalkRadians } = path;
  if (echo) {
    const whole = Math.floor(echo.delaySymbols);
    const late = new Float32Array(signal.length);
    const channel = { ...echo, delaySymbols: echo.delaySymbols - whole };
    modulate(Int32Array.from([...draw(whole), ...symbols]), { ...path, channel }, late);
    for (let at = 0; at < signal.length; at++) signal[at] += late[at];
  }
  phaseWalkRadians?.forEach((phase, sample) => {
    const [i, q] = [signal[2 * sample], signal[2 * sample + 1]];
    signal[2 * sample] = i * Math.cos(phase) - q * Math.sin(phase);
    signal[2 * sample + 1] = i * Math.sin(phase) + q * Math.cos(phase);
  });
  return symbols.subarray(pulseReach, -pulseReach);
}
