import {
  constellations,
  decide,
  type Link,
  matchedFilter,
  meanPower,
  type Modulation,
} from '@siglab/dsp';

type Transmission = Omit<Link, 'channel'>;

/** The carrier is sought this far either way, in cycles a symbol. */
const offsetRange = 0.015;
/** Gain and phase follow the decisions within so many symbols on either side. */
const trackingReach = 32;

/**
 * An ordinary receiver for one carrier, which is told nothing of the channel: [samples, 2] to
 * [symbols, 2] at unit power. It leaves the constellation's symmetry and a symbol's shift open.
 */
export function synchronise(waveform: Float32Array, transmission: Transmission): Float32Array {
  const sampledAt = (delaySymbols: number) =>
    matchedFilter(waveform, {
      ...transmission,
      channel: { amplitude: 1, delaySymbols, phaseRadians: 0, offsetCyclesPerSymbol: 0 },
    });
  // Oerder and Meyr: the filtered power is a cosine of the sampling time, whose peak is the delay.
  const [p0, p1, p2, p3] = [0, 0.25, 0.5, 0.75].map((delay) => meanPower(sampledAt(delay)));
  const sampled = sampledAt((Math.atan2(p1 - p3, p0 - p2) / (2 * Math.PI) + 1) % 1);
  const gain = 1 / Math.sqrt(meanPower(sampled) || 1);
  const { modulation } = transmission;
  const points = withoutCarrier(
    sampled.map((x) => x * gain),
    modulation,
  );
  return tracked(tracked(points, modulation), modulation);
}

/** Turns point k by start + k · step. */
export function turned(points: Float32Array, startRadians: number, stepRadians = 0): Float32Array {
  const result = new Float32Array(points.length);
  for (let at = 0; at < points.length; at += 2) {
    const angle = startRadians + (stepRadians * at) / 2;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    result[at] = points[at] * cos - points[at + 1] * sin;
    result[at + 1] = points[at] * sin + points[at + 1] * cos;
  }
  return result;
}

/** Raised to the order of its symmetry, a constellation leaves a tone, which gives the carrier. */
function withoutCarrier(points: Float32Array, modulation: Modulation): Float32Array {
  const order = constellations[modulation].symmetry;
  const tone = raised(points, order);
  const spacing = Math.PI / (4 * points.length);
  const reach = Math.ceil((2 * Math.PI * offsetRange * order) / spacing);
  let best = { step: 0, strength: -1, phase: 0 };
  for (let step = -reach * spacing; step <= reach * spacing; step += spacing) {
    const line = spectralLine(tone, step);
    if (line.strength > best.strength) best = { step, ...line };
  }
  const own = spectralLine(raised(constellations[modulation].points, order), 0).phase;
  return turned(points, (own - best.phase) / order, -best.step / order);
}

/** Each point's squared power at `order` times its angle. */
function raised(points: Float32Array, order: number): Float32Array {
  return points.map((_, at) => {
    const [i, q] = [points[at & ~1], points[at | 1]];
    return (i * i + q * q) ** 2 * (at % 2 ? Math.sin : Math.cos)(order * Math.atan2(q, i));
  });
}

function spectralLine(points: Float32Array, stepRadians: number) {
  const [stepCos, stepSin] = [Math.cos(stepRadians), Math.sin(stepRadians)];
  let [i, q] = [0, 0];
  for (let at = points.length - 2; at >= 0; at -= 2) {
    const next = i * stepCos + q * stepSin + points[at];
    q = q * stepCos - i * stepSin + points[at + 1];
    i = next;
  }
  return { strength: i * i + q * q, phase: Math.atan2(q, i) };
}

/** Divides each point by the complex gain that its neighbours show against their decisions. */
function tracked(points: Float32Array, modulation: Modulation): Float32Array {
  const decided = decide(points, modulation);
  const ideal = constellations[modulation].points;
  const result = new Float32Array(points.length);
  decided.forEach((_, at) => {
    let [real, imaginary, energy] = [0, 0, 0];
    const end = Math.min(decided.length, at + trackingReach + 1);
    for (let near = Math.max(0, at - trackingReach); near < end; near++) {
      const i = ideal[2 * decided[near]];
      const q = ideal[2 * decided[near] + 1];
      real += points[2 * near] * i + points[2 * near + 1] * q;
      imaginary += points[2 * near + 1] * i - points[2 * near] * q;
      energy += i * i + q * q;
    }
    const scale = energy / (real * real + imaginary * imaginary || 1);
    result[2 * at] = scale * (points[2 * at] * real + points[2 * at + 1] * imaginary);
    result[2 * at + 1] = scale * (points[2 * at + 1] * real - points[2 * at] * imaginary);
  });
  return result;
}
