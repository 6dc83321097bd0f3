import { mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { userSpec } from './campaign-spec.ts';
import { secondsIn } from './durations.ts';
import { groupWords } from './word-groups.ts';

function specFile(text) {
  const path = join(mkdtempSync(join(process.env.SIGLAB_HOME, 'spec-')), 'spec.yaml');
  writeFileSync(path, text);
  return path;
}

test('assignments stay with their flag, and a study after them is left alone', () => {
  expect(groupWords(['--over=a=1', 'b=2', '--variant', 'wide', 'c=3', 'radio'])).toEqual([
    ...['--over', 'a=1', '--over', 'b=2'],
    ...['--variant', '["wide","c=3"]', 'radio'],
  ]);
});

test('a variant is a name with its settings, or else each setting alone', () => {
  const name = `it's "$(x)"/\n`;
  const variant = [
    [name, 'a=1', 'b=[2]'],
    ['c=3', 'd=4'],
  ].map((words) => JSON.stringify(words));
  expect(userSpec('ablate', { study: 'toy', variant }).spec.variants).toEqual({
    [name]: { a: 1, b: [2] },
    'c = 3': { c: 3 },
    'd = 4': { d: 4 },
  });
});

test("flags win over the file, and the study's file is found beside it", () => {
  const spec = specFile('study: ./mine.ts\nseeds: 2\nfolds: 4\nsettings: { a: 1, b: 1 }\n');
  const read = userSpec('cv', { spec, seeds: 9, set: ['b=2'] });
  expect(read.studies).toEqual([join(dirname(spec), 'mine.ts')]);
  expect(read.spec).toMatchObject({ seeds: 9, folds: 4 });
  expect(Object.assign({}, ...read.spec.settings)).toEqual({ a: 1, b: 2 });
});

test.each([
  ['study: toy\nseed: 2', /In .*spec\.yaml: cv has no option "seed"\. Did you mean "seeds"/],
  ['study: toy\nstratified: yes', /stratified cannot be "yes"\. It must be true or false/],
  ['folds: 3', /Name one study/],
])('the file %j is refused', (text, message) => {
  expect(() => userSpec('cv', { spec: specFile(text) })).toThrow(message);
});

test('a time limit needs its unit', () => {
  expect(['90s', '45 min', '1h30m', '0.5d'].map(secondsIn)).toEqual([90, 2700, 5400, 43_200]);
  for (const text of ['90', '1h30', '-5m', '5ms', ''])
    expect(() => secondsIn(text)).toThrow(/such as/);
});
