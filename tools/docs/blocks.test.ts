import fs from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from '@siglab/core';
import { expect, test } from 'vitest';
import { pagesIn } from './blocks.ts';

test('the tables in the docs are those of results/; if not, run `npm run docs`', async () => {
  const pages = await pagesIn(projectRoot);
  expect(pages.flatMap(({ lacking }) => lacking)).toEqual([]);
  expect(pages.filter(({ text, fresh }) => text !== fresh).map(({ path }) => path)).toEqual([]);
});

test('an edited figure is put right, and a table without results is named', async () => {
  const root = process.env.SIGLAB_HOME;
  fs.mkdirSync(join(root, 'docs'));
  fs.cpSync(
    join(projectRoot, 'bin/fixtures/version-2/results.json'),
    join(root, 'results/gallery.json'),
  );
  const blocks = ['folded -->\n| plain | 99 |', 'snr -->'].map(
    (block) => `<!-- table gallery ${block}\n<!-- end -->`,
  );
  fs.writeFileSync(join(root, 'README.md'), blocks.join('\n\nProse.\n\n'));
  const [{ fresh, lacking }] = await pagesIn(root);
  expect(fresh).toMatch(/\| plain +\| 2.000 ± 0.000 .*3 grouped folds.*Prose/s);
  expect(fresh).not.toContain('99');
  expect(lacking).toEqual([expect.stringContaining('--table snr --save results/gallery.json')]);
});
