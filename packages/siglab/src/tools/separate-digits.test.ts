import { linkSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { dataSetNamed, loadDigits, stateOf } from '@siglab/datasets';
import { decodePng, encodePng } from '@siglab/formats';
import { psnrDb } from '@siglab/losses';
import { RunStore } from '@siglab/tracking';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { run } from '../run.ts';
import { separateDigits } from './separate-digits.ts';
import { storedModels } from './separate-digits/model.ts';

const root = mkdtempSync(join(tmpdir(), 'siglab-'));
const { SIGLAB_DATA: realData = root } = process.env;
const store = new RunStore(join(root, 'home'));
const truths = loadDigits('generated', [1, 9]).splits.map(({ test }) => test[0]);
const sum = truths[0].map((ink, at) => ink + truths[1][at]);
let model;

function save(name, paint) {
  writeFileSync(join(root, name), encodePng({ shape: [28, 28], values: sum.map(paint) }));
  return join(root, name);
}
const file = save('halved.png', (ink) => ink / 2);

beforeAll(async () => {
  vi.stubEnv('SIGLAB_DATA', root);
  const trained = (steps) => {
    const training = { steps, batch: 8, learningRate: 0.02, epochs: 2 };
    const gated = { channels: 16, blocks: 1 };
    const settings = {
      digits: [1, 9],
      exemplars: { copies: 0 },
      testMixtures: 32,
      gated,
      training,
    };
    return run('digits', { settings, store, threads: 1 });
  };
  ({ model } = await trained(300));
  await trained(2);
}, 120_000);

afterAll(() => {
  vi.unstubAllEnvs();
  rmSync(root, { recursive: true });
});

test.each([
  ['rescaled', (ink) => ink / 2, (level) => level],
  ['flattened', (ink) => 1 - ink, (level) => 1 - level],
])('separates a %s overlay', { timeout: 60_000 }, async (overlay, paint, inkOf) => {
  const out = join(root, overlay);
  const result = await separateDigits({ file: save(`${overlay}.png`, paint), out, model });
  const outputs = [join(out, 'digit-1.png'), join(out, 'digit-9.png')];
  expect(result).toMatchObject({ overlay, outputs });
  outputs.forEach((output, at) => {
    const { rgba } = decodePng(readFileSync(output), output);
    const digit = sum.map((_, pixel) => inkOf(rgba[4 * pixel] / 255));
    const half = sum.map((ink) => ink / 2);
    expect(psnrDb(digit, truths[at])).toBeGreaterThan(psnrDb(half, truths[at]) + 3);
  });
});

test('guesses the digits, says so, and takes the best stored model', async () => {
  const notify = vi.fn();
  const result = await separateDigits({ file, out: join(root, 'guessed'), store, notify });
  expect(result.model).toBe(model);
  expect(notify).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('most like 1+9'));
});

test('replaces an output only by force, and the input never', async () => {
  const out = join(root, 'taken');
  mkdirSync(out);
  writeFileSync(join(out, 'digit-9.png'), 'mine');
  await expect(separateDigits({ file, out, model })).rejects.toThrow(/digit-9.png exists.*--force/);
  expect(readFileSync(join(out, 'digit-9.png'), 'utf8')).toBe('mine');
  await separateDigits({ file, out, model, force: true });
  expect(readFileSync(join(out, 'digit-9.png'), 'utf8')).toContain('PNG');

  const link = join(root, 'link.png');
  linkSync(join(out, 'digit-9.png'), link);
  await expect(separateDigits({ file: link, out, model, force: true })).rejects.toThrow('an input');
});

test.each([
  [{ digits: '3+3' }, 'two different digits'],
  [{ digits: '4+7' }, 'separates 1+9, not 4+7'],
  [{ model: file }, 'halved.png'],
  [{ model: undefined, digits: '2+5', out: join(file, 'inside') }, 'not a folder'],
])('refuses %o', async (options, message) => {
  const refusal = separateDigits({ file, out: join(root, 'refused'), model, store, ...options });
  await expect(refusal).rejects.toMatchObject({
    name: 'BadInputError',
    message: expect.stringContaining(message),
  });
});

test('a model of generated digits is passed over once MNIST is there', ({
  skip,
  onTestFinished,
}) => {
  expect(storedModels(store)).toHaveLength(2);
  vi.stubEnv('SIGLAB_DATA', realData);
  onTestFinished(() => void vi.stubEnv('SIGLAB_DATA', root));
  skip(stateOf(dataSetNamed('mnist')) !== 'present', 'SIGLAB_DATA holds no MNIST');
  expect(storedModels(store)).toEqual([]);
});
