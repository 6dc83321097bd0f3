/** What `demon` found, in words and as a picture. */
import { type DemonAnalysis, medianOf } from '@siglab/dsp';
import { drawPng, type Picture } from '@siglab/reports';

/** The first four are null where nothing was found. */
export interface Finding {
  shaftHz: number | null;
  blades: number | null;
  /** The chance that the shaft rate is right to within 0.1 Hz or 3%. */
  confidence: number | null;
  /** The chance of that many blades, if the shaft rate is right. */
  bladesConfidence: number | null;
  /** The band and the stretch of the audio that were used, each from and to. */
  bandHz: number[];
  seconds: number[];
}

export function findingOf(finding: Finding): string {
  const { shaftHz, blades, confidence, bladesConfidence, bandHz, seconds } = finding;
  if (shaftHz === null) return 'Propeller: none found.';
  const sure = (chance: number | null) => `confidence ${chance?.toFixed(2)}`;
  return [
    `Shaft rate ${shaftHz.toFixed(2)} Hz, or ${Math.round(60 * shaftHz)} rpm (${sure(confidence)}).`,
    blades ? `${blades} blades (${sure(bladesConfidence)}).` : 'The blade count is unclear.',
    `Heard from ${bandHz.join(' to ')} Hz, between ${seconds.join(' and ')} s.`,
  ].join(' ');
}

const mostMarks = 12;
const mostColumns = 600;

/** The spectrum with its harmonics marked and, for a recording of several frames, its history. */
export function drawDemon(analysis: DemonAnalysis, title: string): Promise<Uint8Array> {
  const { propeller, spectrum, rows } = analysis;
  const { binHz, power } = spectrum;
  const shaftHz = propeller?.shaftHz ?? Infinity;
  const bins = Math.min(Math.round(((mostMarks + 1.5) * shaftHz) / binHz), power.length);
  const topHz = (bins - 1) * binHz;
  const marks = Array.from(
    { length: Math.floor(Math.min(mostMarks, topHz / shaftHz)) },
    (_, i) => ({
      x: (i + 1) * shaftHz,
      label: i === 0 ? 'shaft' : i + 1 === propeller?.blades ? 'blade' : `×${i + 1}`,
    }),
  );
  const x = 'modulation frequency (Hz)';
  const level = 'dB above the median';
  const values = decibels(power.subarray(0, bins), 1);
  const lines: Picture = {
    kind: 'lines',
    title,
    x,
    y: level,
    panels: [
      { label: 'Envelope spectrum', array: { shape: [bins], values }, x: [0, topHz], marks },
    ],
  };
  if (rows.length < 2) return drawPng(lines);

  const width = Math.ceil(bins / mostColumns);
  const history = rows.map((row) => decibels(row.power.subarray(0, bins), width));
  const [{ length }] = history;
  const array = {
    shape: [rows.length, length],
    values: Float32Array.from(history.flatMap((it) => [...it])),
  };
  return drawPng(lines, {
    kind: 'heat',
    title,
    x,
    y: 'time (s)',
    colour: level,
    range: [0, array.values.reduce((most, value) => Math.max(most, value), 6)],
    panels: [
      {
        label: 'Through the recording',
        array,
        x: [(width - 1) / 2, length * width - (width + 1) / 2].map((bin) => bin * binHz),
        y: [rows[0].seconds, rows[rows.length - 1].seconds],
      },
    ],
  });
}

/** The peak of each `width` bins, so that no line is lost, and no lower than −10 dB. */
function decibels(power: Float32Array | Float64Array, width: number): Float32Array {
  const median = medianOf(power) || 1;
  return Float32Array.from({ length: Math.floor(power.length / width) }, (_, i) => {
    const peak = Math.max(...power.subarray(i * width, (i + 1) * width));
    return 10 * Math.log10(Math.max(peak / median, 0.1));
  });
}
