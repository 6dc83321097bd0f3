import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isInstalled, lockFiles } from './install.js';

const a = (version) => ({ 'node_modules/a': { version } });
const wanted = { '': {}, ...a('2.0.0'), 'node_modules/b': { version: '1.0.0', optional: true } };

test.each([
  ['all but an optional package', a('2.0.0'), true, true],
  ['nothing', undefined, false, false],
  ['an older version', a('1.0.0'), true, false],
  ['a package that was since deleted', a('2.0.0'), false, false],
])('npm has installed %s', (_, installed, onDisk, expected) => {
  const root = fs.mkdtempSync(join(process.env.SIGLAB_HOME, 'checkout-'));
  fs.mkdirSync(join(root, 'node_modules', onDisk ? 'a' : ''), { recursive: true });
  for (const [index, packages] of [wanted, installed].entries()) {
    if (packages) fs.writeFileSync(join(root, lockFiles[index]), JSON.stringify({ packages }));
  }
  expect(isInstalled(root)).toBe(expected);
});
