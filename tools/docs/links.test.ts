import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { projectRoot } from '@siglab/core';
import { expect, test } from 'vitest';
import { pageNames, proseOf } from './commands/pages.ts';

const proseAt = (path) => proseOf(fs.readFileSync(path, 'utf8'));

/** As GitHub makes them from the headings. */
const anchorsAt = (path) =>
  [...proseAt(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

test.each([...pageNames(projectRoot), 'CHANGELOG.md'])('the links of %s lead somewhere', (name) => {
  const page = join(projectRoot, name);
  const links = [...proseAt(page).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => link);
  const broken = links.filter((link) => {
    const [file, anchor] = link.split('#');
    const target = file ? join(dirname(page), file) : page;
    return !fs.existsSync(target) || (anchor && !anchorsAt(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});
