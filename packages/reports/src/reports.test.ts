import { decodePng, encodeSafetensors } from '@siglab/formats';
import { artifactNames, currentMachine, RunStore } from '@siglab/tracking';
import { expect, test } from 'vitest';
import { collectResults, toDocument, toPage, toText } from './index.ts';

const store = new RunStore();
const hostile = '<script>alert("&")</script>';
const arrays = {
  points: { shape: [3, 2], values: Float32Array.of(-1, -1, 0, 0, 1, 1) },
  images: { shape: [2, 1, 2], values: Float32Array.of(0, 0.2, 0.4, 0.6) },
};

function storedRun(seed, outcome, steps = 0) {
  const writer = store.start({
    study: 'toy',
    config: { name: hostile },
    seed,
    data: { name: 'generated strokes', digest: 'd', note: 'Fetch the real ones.' },
    backend: 'native',
    threads: 1,
    code: { version: '1.0.0', hash: 'h' },
    machine: currentMachine(),
  });
  for (let step = 0; step < steps; step++) writer.log(step, { loss: step === 5 ? NaN : -step });
  for (const [name, array] of Object.entries(steps > 0 ? arrays : {})) {
    const bytes = encodeSafetensors({ arrays: { [name]: array }, metadata: {} });
    writer.saveArtifact(artifactNames.array(name), bytes);
  }
  writer.end({ status: 'finished', metrics: {}, backendsUsed: [], ...outcome });
  return { seed, runId: writer.id };
}

const scored = (psnrDb, ber) => ({ metrics: { psnrDb, ber } });
const failed = { status: 'failed', error: 'The loss is NaN at step 3.' };
const panels = (array) => [hostile, 'broken'].map((row) => ({ label: row, row, array }));
const table = {
  study: 'toy',
  studyTitle: hostile,
  id: 'main',
  title: 'Main',
  metrics: { psnrDb: { label: 'PSNR', better: 'higher' }, ber: { label: 'BER', better: 'lower' } },
  notes: [],
  generated: false,
  baseline: 'shaky',
  claims: { bold: { statement: hostile, better: hostile, than: 'shaky', on: 'psnrDb' } },
  searches: [],
  rows: [
    {
      name: hostile,
      trials: [storedRun(0, scored(10, 0.2), 1000), storedRun(1, scored(14, 0.2), 20)],
    },
    {
      name: 'shaky',
      note: 'supervised',
      trials: [storedRun(0, scored(9, 3e-5)), storedRun(1, failed)],
    },
    { name: 'broken', trials: [storedRun(0, failed)] },
  ],
  figures: [
    { kind: 'curves', title: 'Curves', history: 'loss', label: 'Loss' },
    { kind: 'curves', title: 'Nothing', history: 'absent', label: 'Absent' },
    { kind: 'scatter', title: 'Points', x: 'I', y: 'Q', panels: panels('points') },
    { kind: 'images', title: 'Images', panels: panels('images') },
  ],
};
const results = collectResults(store, {
  kind: 'reproduce',
  spec: {},
  backend: 'native',
  status: 'finished',
  profile: 'quick',
  overrides: { a: 5 },
  tables: [table],
});
const page = await toPage(store, results);

test('the JSON has the mean, spread and count of the finished runs only', () => {
  const { tables, claims } = JSON.parse(JSON.stringify(toDocument(results)));
  expect(claims).toMatchObject([{ study: 'toy', id: 'bold', verdict: 'inconclusive', effect: 1 }]);
  expect(tables[0]).toMatchObject({ study: 'toy', id: 'main', data: 'generated strokes' });
  expect(tables[0].rows.map(({ metrics }) => metrics.psnrDb)).toMatchObject([
    {
      mean: 12,
      std: Math.sqrt(8),
      n: 2,
      values: [10, 14],
      high: expect.closeTo(12 + 2 * 12.706, 2),
    },
    { mean: 9, std: 0, n: 1, values: [9] },
    { mean: null, std: null, n: 0, values: [] },
  ]);
});

test('a failed run does not bring in a metric that no row has', () => {
  const rows = ['shaky', hostile].map((name, at) => ({
    name,
    trials: [scored(at), scored(3 * at + 1), failed].map((ending, seed) => storedRun(seed, ending)),
  }));
  const sparse = collectResults(store, { ...results, tables: [{ ...table, rows }] });
  expect(sparse.tables[0].comparisons.map(({ metric }) => metric)).toEqual(['psnrDb']);
  expect(toText(sparse)).not.toContain('BER');
});

test('the text keeps a small rate legible and shows every failure', () => {
  const text = toText(results).replace(/ +/g, ' ');
  expect(text).toContain('12.00 ± 2.83 0.200000 ± 0.000000 2\n');
  expect(text).toContain('shaky 9.00 0.000030 1 of 2\n');
  expect(text).toContain('broken failed failed 0 of 1\n');
});

test.each([
  'Data: generated strokes',
  'Fetch the real ones.',
  'quick, but with a = 5',
  'shaky: supervised',
  'shaky, seed 1, failed: The loss is NaN at step 3.',
])('the text and the page both say "%s"', (words) => {
  expect(toText(results)).toContain(words);
  expect(page).toContain(words);
});

test("the page loads nothing, and a user's text stays text", () => {
  expect(page).not.toMatch(/<script|<link|(src|href)="(?!data:|#)/);
  expect(page).toContain('&#60;script&#62;alert(&#34;&#38;&#34;)');
});

test('the page names every run', () => {
  for (const { runId } of table.rows.flatMap(({ trials }) => trials)) expect(page).toContain(runId);
});

test('each seed is one curve, thinned, without its NaN', () => {
  const lines = [...page.matchAll(/class="mark-line[^>]*><path[^>]* d="([^"]*)"/g)];
  expect(lines.map(([, path]) => path.split('L').length)).toEqual([200, 19]);
  expect(page).not.toContain('Nothing');
});

test('points land where their axes say, with Q upwards', () => {
  const panel = page
    .slice(page.indexOf('<figcaption>Points'))
    .split('mark-symbol')[1]
    .split('</g>')[0];
  const places = [...panel.matchAll(/translate\((.*?)\)/g)].map(([, place]) => place);
  expect(places).toEqual(['0,240', '120,120', '240,0']);
});

test('images stand side by side with a gap', () => {
  const pictures = [...page.matchAll(/base64,([^"]*)/g)];
  expect(pictures).toHaveLength(1);
  const { rgba } = decodePng(Buffer.from(pictures[0][1], 'base64'), 'strip');
  expect([...rgba].filter((_, at) => at % 4 === 0)).toEqual([0, 51, 255, 102, 153]);
});
