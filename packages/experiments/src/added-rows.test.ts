import { readFileSync } from 'node:fs';
import { decodeSafetensors } from '@siglab/formats';
import { RunStore } from '@siglab/tracking';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { addRows } from './added-rows.ts';
import { planTrial } from './plan.ts';
import { runTrial } from './run-study.ts';
import { digits } from './studies/digits/index.ts';
import { radio } from './studies/radio/index.ts';
import { ships } from './studies/ships/index.ts';

const fewDigits = { data: 'generated', testMixtures: 8, exemplars: { copies: 0 } };

const planned = (study, row, overrides = {}) =>
  planTrial(study, 'quick', study.tables.separation.rows[row].settings, overrides);

test("a row with no parts of its own is the built-in study's trial, whatever was added", () => {
  const mine = addRows(radio, {
    name: 'mine',
    settings: { gain: z.number().default(1) },
    rows: { narrow: { settings: { network: { channels: 4 } } }, own: { parts: () => ({}) } },
  });
  const paper = planned(mine, 'paper', { gain: 2 });
  expect(paper.study).toBe(radio);
  expect(paper.config).toEqual(planned(radio, 'paper').config);
  expect(planned(mine, 'narrow').study).toBe(radio);
  expect(planned(mine, 'own').study).toBe(mine);
  expect(() =>
    planned(mine, 'own', {
      'training.batch': 4096,
      'frames.trainingSymbols': 65_536,
    }),
  ).toThrow(/GB of features/);

  // A copy may hold other code, which the built-in study's hash does not cover.
  const ofCopy = addRows({ ...radio }, { name: 'mine', rows: {} });
  expect(planned(ofCopy, 'paper').study).toBe(ofCopy);
});

test.for([
  ['radio', radio, { frames: { validation: 1, test: 1 } }],
  ['supervised digits', digits, { method: 'improved' }],
  ['unsupervised digits', digits, { method: 'paper', knowledge: { mixtures: 8 } }],
])('%s trains the given network on the given loss', async ([, study, settings]) => {
  const parts = ({ offset }, { loss }) => ({
    network(scope, mixture) {
      const share = scope.parameter('share', [1], () => 0.4);
      return [mixture.mul(share), mixture.sub(mixture.mul(share))];
    },
    loss: (...inputs) => loss(...inputs).add(offset),
  });
  const own = { offset: z.number().default(1000) };
  const mine = addRows(study, { name: 'mine', settings: own, rows: { own: { parts } } });
  const store = new RunStore();
  const few = study === digits ? fewDigits : {};
  const { id, outcome } = await runTrial(mine, {
    backend: 'eager',
    settings: [settings, few, { training: { steps: 1, epochs: 1, batch: 2 } }],
  });
  expect(outcome).toMatchObject({ status: 'finished' });
  expect(Math.round(store.history(id).at(-1).values.loss / 100)).toBe(10);
  const { arrays } = decodeSafetensors(
    readFileSync(store.findArtifact(id, 'model.safetensors')),
    'model',
  );
  expect(Object.keys(arrays)).toEqual(['parameters/share']);
});

test('a name that is taken or misspelt is refused', async () => {
  const adding = (addition) => addRows(radio, { name: 'mine', rows: {}, ...addition });
  expect(() => adding({ rows: { paper: {} } })).toThrow(/already has a row "paper"/);
  expect(() => adding({ settings: { loss: z.string() } })).toThrow(/has a setting "loss"/);
  expect(() => adding({ table: 'seperation' })).toThrow(/Choose from "separation"/);
  const misspelt = adding({ rows: { own: { parts: () => ({ model() {} }) } } });
  await expect(runTrial(misspelt)).rejects.toThrow(
    /no part "model". Choose from "network", "loss"/,
  );
});

const twice = (x) => [x, x];
const fewShips = {
  fleet: { vessels: [5, 5], passes: 1, seconds: 4 },
  features: { kind: 'logMel' },
  calibrate: false,
};

test.for([
  [digits, fewDigits, { loss() {} }, /must be a function that returns them/],
  [digits, fewDigits, () => {}, /must be a function that returns them/],
  [
    digits,
    fewDigits,
    () => ({ network: (_, x) => twice(x.concat(x, 3)) }),
    /not \[\[16,28,28,2\],/,
  ],
  [radio, {}, () => ({ network: (_, x) => x }), /must have the shape \[\[8,256,2\],\[8,256,2\]\]/],
  [
    ships,
    fewShips,
    () => ({ network: (_, x) => x }),
    /{logits} must have the shape \[32,2\], not none/,
  ],
])(
  'a part of the wrong form is refused before it trains: %#',
  async ([study, settings, parts, message]) => {
    const mine = addRows(study, { name: 'mine', rows: { own: { parts } } });
    await expect(runTrial(mine, { settings, threads: 1 })).rejects.toThrow(message);
  },
);
