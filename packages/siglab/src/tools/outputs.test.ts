import fs from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { withOutputs } from './outputs.ts';

let root, paths;
beforeEach(() => {
  root = fs.mkdtempSync(join(process.env.SIGLAB_HOME, 'outputs-'));
  paths = ['up.npy', 'down.npy'].map((name) => join(root, 'new', 'folder', name));
});
const writeAll = (text) => (draftOf) =>
  paths.forEach((path) => fs.writeFileSync(draftOf(path), text));

test('a failure halfway leaves nothing, not even the folder', async () => {
  const work = withOutputs({ paths, inputs: [] }, (draftOf) => {
    fs.writeFileSync(draftOf(paths[0]), 'half');
    throw new Error('It broke.');
  });
  await expect(work).rejects.toThrow('It broke.');
  expect(fs.readdirSync(root)).toEqual([]);
});

test('an output or an input in the way is refused before the work starts', async () => {
  await withOutputs({ paths, inputs: [] }, writeAll('old'));
  const work = vi.fn();
  await expect(withOutputs({ paths, inputs: [] }, work)).rejects.toThrow('--force');
  await expect(withOutputs({ paths, inputs: [paths[1]], force: true }, work)).rejects.toThrow(
    'is an input',
  );
  expect(work).not.toHaveBeenCalled();
});

test('a file that appears during the work is not replaced', async () => {
  const work = withOutputs({ paths, inputs: [] }, async (draftOf) => {
    writeAll('ours')(draftOf);
    await withOutputs({ paths, inputs: [] }, writeAll('theirs'));
  });
  await expect(work).rejects.toThrow('--force');
  expect(fs.readFileSync(paths[0], 'utf8')).toBe('theirs');
});

test("force leaves none of an earlier run's outputs", async () => {
  await withOutputs({ paths, inputs: [] }, writeAll('old'));
  await withOutputs({ paths, inputs: [], force: true }, (draftOf) =>
    fs.writeFileSync(draftOf(paths[0]), 'new'),
  );
  expect(fs.readdirSync(join(paths[0], '..'))).toEqual(['up.npy']);
  expect(fs.readFileSync(paths[0], 'utf8')).toBe('new');
});
