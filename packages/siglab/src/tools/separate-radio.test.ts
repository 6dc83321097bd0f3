import fs from 'node:fs';
import { join } from 'node:path';
import { BadInputError, homeFolder, Random } from '@siglab/core';
import { radioMixtures, radioSignalSchema } from '@siglab/datasets';
import { constellations, decide, joined, meanPower, shiftFrequency } from '@siglab/dsp';
import { encodeWav, openSignal, readChannels, SigmfWriter } from '@siglab/formats';
import { describe, expect, test } from 'vitest';
import { separateRadio } from './separate-radio.ts';
import { separateFrames } from './separate-radio/network.ts';

const folder = () => fs.mkdtempSync(join(homeFolder(), 'radio-'));
const read = (path) => readChannels(openSignal(path))[0];

function generated(settings, symbols = 600) {
  const signal = radioSignalSchema.parse({ protocol: 'blind', ...settings });
  const batch = radioMixtures({ ...signal, symbols, snrDb: 22 }, Random.fromSeed(4), 0, 1);
  const halves = ({ values }) => [
    values.slice(0, values.length / 2),
    values.slice(values.length / 2),
  ];
  const [mixture, sources] = [batch.mixture.values, halves(batch.sources)];
  const noise = mixture.map((value, at) => value - sources[0][at] - sources[1][at]);
  return { mixture, sources, noise, sent: halves(batch.symbols), links: batch.links[0] };
}

function saved(name, values) {
  const out = folder();
  fs.writeFileSync(join(out, name), values);
  return { file: join(out, name), out };
}

/** Over a source's one stretch, at the best turn. */
function symbolErrors(
  { source, modulation, stretches: [stretch] },
  out,
  sent,
  samplesPerSymbol = 8,
) {
  const { symmetry } = constellations[modulation];
  const first = Math.floor(stretch.firstSample / samplesPerSymbol);
  const counts = Array.from({ length: symmetry }, (_, turn) => {
    const points = read(join(out, `symbols-${source}.npy`));
    shiftFrequency(points, 0, turn / symmetry);
    return decide(points, modulation).filter(
      (it, k) => k > 3 && k < stretch.symbols - 4 && it !== sent[first + k],
    ).length;
  });
  return Math.min(...counts);
}

test('with nothing given, it finds the carrier, the rate and the modulations, and writes it all', async () => {
  const { mixture, sources, sent, links } = generated(
    { modulations: ['16QAM', 'QPSK'], rollOff: 0.25 },
    2000,
  );
  for (const values of [mixture, ...sources]) shiftFrequency(values, -0.3);
  const out = folder();
  const capture = new SigmfWriter(join(out, 'link'), { sampleRateHz: 8000, frequencyHz: 1e9 });
  capture.write(mixture);
  capture.close();
  const result = await separateRadio({ file: join(out, 'link.sigmf-meta'), out });

  expect(result).toMatchObject({ verdict: 'separated', lockedShare: 1 });
  result.sources.forEach((found, at) => {
    const { channel, modulation } = links[at];
    expect(found).toMatchObject({ modulation, symbols: 2000 });
    expect(found.carrierHz).toBeCloseTo(-2400 + 1000 * channel.offsetCyclesPerSymbol, 1);
    expect(found.symbolRateHz).toBeCloseTo(1000, 1);
    expect(found.rollOff).toBeCloseTo(0.25, 1);
    expect(found.amplitude).toBeCloseTo(channel.amplitude, 1);
    expect(found.delaySymbols).toBeCloseTo(channel.delaySymbols, 1);
    expect(symbolErrors(found, out, sent[at])).toBe(0);

    const waveform = read(join(out, `source-${at + 1}.sigmf-meta`));
    expect(meanPower(waveform.map((it, n) => it - sources[at][n]))).toBeLessThan(0.003);
    const points = read(join(out, `symbols-${at + 1}.npy`));
    expect(meanPower(points)).toBeCloseTo(1, 1);
    const width = constellations[modulation].bitsPerSymbol;
    const spelt = [...decide(points, modulation)].map((it) => it.toString(2).padStart(width, '0'));
    expect(read(join(out, `bits-${at + 1}.npy`)).join('')).toBe(spelt.join(''));
  });
  expect(result.ambiguities[0]).toMatch('90°');
  expect(result.outputs).toContain(join(out, 'constellation-2.png'));
  const rows = fs.readFileSync(join(out, 'blocks.csv'), 'utf8').trim().split('\n').slice(1);
  expect(rows.reduce((sum, row) => sum + Number(row.split(',')[1]), 0)).toBe(16_000);
});

test('it separates one frame of real audio', async () => {
  const { mixture, sent } = generated({ modulations: ['BPSK', 'QPSK'], samplesPerSymbol: 20 }, 256);
  shiftFrequency(mixture, 0.2);
  const channels = [mixture.filter((_, at) => at % 2 === 0).map((it) => it / 4)];
  const paths = saved('pass.wav', encodeWav({ channels, sampleRateHz: 24_000 }));
  const { sources } = await separateRadio({
    ...paths,
    carrier: 4800,
    symbolRate: 1200,
    modulations: 'bpsk+4-PSK',
  });
  expect(sources.map((it, at) => symbolErrors(it, paths.out, sent[at], 20))).toEqual([0, 0]);
});

test('a source keeps its stream and its turn while the other comes and goes', async () => {
  const { sources, noise, sent } = generated({}, 2400);
  sources[0].fill(0, 0, 16 * 900).fill(0, 16 * 1700);
  sources[1].fill(0, 0, 16 * 400);
  const paths = saved(
    'bursts.cf32',
    noise.map((it, at) => it + sources[0][at] + sources[1][at]),
  );
  const result = await separateRadio({ ...paths, sps: 8, modulations: 'QPSK', waveforms: false });

  expect(result.blocks.map(({ state, sources }) => state + sources)).toEqual([
    'noise',
    'locked1',
    'locked1,2',
    'locked1',
  ]);
  expect(result.sources.map(({ symbols }) => Math.round(symbols / 20))).toEqual([100, 40]);
  expect(
    result.sources.map((it, at) => symbolErrors(it, paths.out, sent[1 - at])).map((it) => it < 6),
  ).toEqual([true, true]);
  expect(result.outputs.join()).not.toMatch('sigmf');
});

test('two sources that stop together are not followed into the silence', async () => {
  const { sources, noise } = generated({ delayGapSymbols: 0.03, amplitudes: [1, 0.9] }, 1200);
  const isOn = (at) => at >= 16 * 400 && at < 16 * 600;
  const paths = saved(
    'burst.cf32',
    noise.map((it, at) => it + (isOn(at) ? sources[0][at] + sources[1][at] : 0)),
  );
  const { blocks } = await separateRadio({ ...paths, sps: 8, modulations: 'QPSK' });
  expect(blocks.map(({ state }) => state)).toEqual(['noise', 'locked', 'noise']);
  expect(Math.abs(blocks[1].samples / 8 - 200)).toBeLessThan(12);
});

describe('what is not two carriers', () => {
  const { sources, noise } = generated({ modulations: ['16QAM', 'QPSK'] });

  test.each([{ sps: 8 }, {}])('noise is reported as noise, given %o', async (options) => {
    const result = await separateRadio({ ...saved('noise.cf32', noise), ...options });
    expect(result).toMatchObject({ verdict: 'noise', sources: [], lockedShare: 0 });
  });

  test.each([0, 1])(
    'carrier %i alone is one source, though it could be split into two',
    async (at) => {
      const paths = saved(
        'one.cf32',
        noise.map((it, n) => it + sources[at][n]),
      );
      const result = await separateRadio({ ...paths, sps: 8, modulations: 'QPSK,QPSK' });
      expect(result.verdict).toBe('single');
      expect(result.sources).toMatchObject([{ modulation: ['16QAM', 'QPSK'][at] }]);
      expect(fs.existsSync(join(paths.out, 'symbols-2.npy'))).toBe(false);
    },
  );
});

describe('bad input', () => {
  const { mixture } = generated({});
  const shorts = Int16Array.from(mixture, (it) => 5000 * it);
  const bytes = Uint8Array.from(mixture, (it) => 128 + 30 * it);

  test.each([
    ['a.iq', bytes, {}, /no header.*--type/],
    ['a.cu8', bytes, { symbolRate: 1200 }, /--symbol-rate needs the sample rate.*--rate/],
    ['a.cu8', bytes, { sps: 1 }, /1.25 or more/],
    ['a.cu8', bytes, { sps: 800 }, /holds 6 symbols/],
    ['a.cu8', bytes, { sps: 'eight' }, /--sps is "eight"/],
    ['a.cu8', bytes, { sps: 8, symbolRate: 1 }, /only one/],
    ['a.cu8', bytes, { modulations: 'QPSK,FSK' }, /"FSK" is not a modulation/],
    ['a.cu8', bytes, { rate: 1e6, carrier: 437e6 }, /not the radio frequency/],
    ['a.cf32', shorts, { sps: 8 }, /does not look like samples of type cf32_le.*--type/],
    ['a.cu8', mixture, { sps: 8 }, /does not look like samples of type cu8/],
    ['a.ci16', mixture, { sps: 8 }, /does not look like samples of type ci16/],
    ['a.ci8', bytes, { sps: 8 }, /does not look like samples of type ci8/],
  ])('%s (case %#) is refused, and nothing is written', async (name, values, options, message) => {
    const paths = saved(name, values);
    const attempt = separateRadio({ ...paths, ...options });
    await expect(attempt).rejects.toThrow(BadInputError);
    await expect(attempt).rejects.toThrow(message);
    expect(fs.readdirSync(paths.out)).toEqual([name]);
  });
});

/** What is written when a network gives these sources, in an order that changes. */
async function joinedFrames(mixture, sourcesAt) {
  let frame = 0;
  const next = () => {
    const pair = sourcesAt(frame).map((source) => {
      const waveform = new Float32Array(16 * 256);
      waveform.set(source.subarray(16 * 192 * frame).subarray(0, waveform.length));
      return { waveform };
    });
    return frame++ % 3 ? pair : pair.reverse();
  };
  const network = {
    config: { signal: { samplesPerSymbol: 8 } },
    separate: ({ shape }) => Array.from({ length: shape[0] }, next),
  };
  const written = [[], []];
  const outputs = written.map((blocks) => ({ push: (block) => blocks.push(block), pause() {} }));
  for await (const done of separateFrames(network, [mixture], outputs))
    expect(done).toBeGreaterThan(0);
  return written.map((blocks) => joined(blocks, Float32Array).subarray(0, mixture.length));
}

test("a network's frames are joined without a swap, in whatever order it gives the sources", async () => {
  const { mixture, sources } = generated({ amplitudes: [1, 0.97] }, 2000);
  expect(await joinedFrames(mixture, () => sources)).toEqual(sources);
});

test('a frame that a network gets wrong does not swap the sources after it', async () => {
  const { mixture, sources } = generated({}, 2000);
  const crossed = sources.map((it) => it.slice());
  crossed.forEach((it, at) => it.set(sources[1 - at].subarray(16 * 700), 16 * 700));
  const written = await joinedFrames(mixture, (frame) => (frame === 3 ? crossed : sources));
  expect(written.map((it) => it.slice(-1000))).toEqual(sources.map((it) => it.slice(-1000)));
});
