import { Random } from '@siglab/core';
import { dataSetNamed, stateOf } from '@siglab/datasets';
import { expect, test } from 'vitest';
import { agreementOf, offAirMixture, receiveBpsk } from './off-air.ts';

/** The AX.25 frames with a right checksum in G3RUH-scrambled, NRZI-coded BPSK. */
function validFrames({ points }) {
  const levels = points.filter((_, at) => at % 2 === 0).map((i) => Number(i > 0));
  const plain = levels.map((bit, k) => bit ^ levels[k - 12] ^ levels[k - 17]);
  const bits = plain.map((bit, k) => 1 ^ bit ^ plain[k - 1]).join('');
  const crc = (frame) =>
    [...frame].reduce((sum, bit) => (sum >> 1) ^ ((sum ^ bit) & 1 ? 0x8408 : 0), 0xffff);
  return bits
    .split('01111110')
    .map((frame) => frame.replaceAll('111110', '11111'))
    .filter((frame) => frame.length > 136 && crc(frame) === 0xf0b8);
}

test('two real downlinks on one carrier give their own bits, and frames whose checksums hold', ({
  skip,
}) => {
  skip(stateOf(dataSetNamed('radio')) === 'absent', 'needs the radio recordings in SIGLAB_DATA');
  const { mixture, references } = offAirMixture(['picsat', 'kr01'], Random.fromSeed(2));
  const streams = receiveBpsk(mixture);
  for (const packets of references) expect(agreementOf(packets, streams)).toBeGreaterThan(0.99);
  const [one, other] = streams.map((packets) => packets.flatMap(validFrames));
  expect(one.length * other.length).toBeGreaterThan(0);
  expect(one).not.toEqual(other);
});

test('a downlink that has ended does not live on as a share of the other', ({ skip }) => {
  skip(stateOf(dataSetNamed('radio')) === 'absent', 'needs the radio recordings in SIGLAB_DATA');
  const random = Random.fromSeed(120).stream('mixing');
  const { mixture, references } = offAirMixture(['picsat', 'itasat1'], random);
  expect(agreementOf(references[1], receiveBpsk(mixture))).toBeGreaterThan(0.99);
});

test('a missing or flipped bit counts against agreement, and an inverted packet does not', () => {
  const packet = (signs, first = 0) => ({
    times: signs.map((_, k) => 5 * (first + k)),
    points: signs.flatMap((it) => [it, 0]),
  });
  const reference = [packet([1, -1, 1, 1])];
  expect(agreementOf(reference, [[], [packet([-1, 1, -1, -1])]])).toBe(1);
  expect(agreementOf(reference, [[packet([-1, 1, 1], 1)], []])).toBe(0.75);
  expect(agreementOf(reference, [[packet([1, -1]), packet([-1, -1], 2)], []])).toBe(0.5);
});
