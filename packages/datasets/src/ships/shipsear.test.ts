import { groupsOf } from '@siglab/core';
import { expect, test } from 'vitest';
import { listShipsEar } from './shipsear.ts';

test('ids 6 to 96, but for 44, fall in five classes and twelve types of the published sizes', () => {
  const files = Array.from({ length: 100 }, (_, id) => `${id}__10_07_13_boat.wav`);
  const { entries, problems } = listShipsEar(files, 5);
  const sizes = groupsOf(entries, ({ label }) => label).map((all) => [all[0].label, all.length]);
  expect(Object.fromEntries(sizes)).toEqual({ A: 17, B: 19, C: 30, D: 12, E: 12 });
  expect(problems.map((problem) => parseInt(problem))).toEqual([0, 1, 2, 3, 4, 5, 44, 97, 98, 99]);
  expect(new Set(listShipsEar(files, 12).entries.map(({ label }) => label)).size).toBe(12);
});

test('a vessel is known through dates, hydrophones, manoeuvres and spellings', () => {
  const vessels = [
    [
      '6__10_07_13_marDeCangas_Entra',
      '61__23_07_13_H3_MarDeCangas_SALE-2',
      '07_10_07_13_marDeCangas',
    ],
    ['8__10_07_13_marDeOnza_Entra', '63__23_07_13_H3_MarDeOnza_LLEGA'],
    ['11__10_07_13_minhoUno_Entra', '36__19_07_13_MinoUno_Sale'],
    [
      '13__10_07_13_piraCies_Entra',
      '43__19_07_13_PirataDeCies_Llega',
      '67__23_07_13_H3_PirataCiesSale',
    ],
    ['53__23_07_13_H3_PirataSalvora_Llega1'],
    [
      '18__18_07_13_AutoPrideEntra',
      '19__18_07_13_AutoprideMarchaAtras',
      '20__18_07_13_AutopridePrepManiobra',
    ],
    [
      '22__19_07_13_adventure_maniobra',
      '24__19_07_13_adventureFrenando_duda',
      '25__19_07_13_adventureOfTheSea_llegando',
    ],
    ['80__04_10_12_adricristuy', '93__A__Draga_1', '94__A__Draga_2'],
    ['46__23_07_13_H3_bateero1'],
    ['47__23_07_13_H2_bateero2'],
    ['85__E__1L'],
    ['86__E__2M'],
  ].map((names) => names.map((name) => `${name}.wav`));
  const groups = groupsOf(listShipsEar(vessels.flat(), 5).entries, (entry) => entry.vessels[0]);
  expect(groups.map((group) => group.map(({ path }) => path))).toEqual(vessels);
});
