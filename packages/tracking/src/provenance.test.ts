import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gitState } from './provenance.ts';

test('the commit and the dirty flag are what git says', () => {
  const root = process.env.SIGLAB_HOME;
  const identity = ['-c', 'user.name=A', '-c', 'user.email=a@example.org'];
  const git = (...words) => execFileSync('git', [...identity, ...words], { cwd: root }).toString();
  expect(gitState(root)).toBeUndefined();
  git('init', '-q');
  expect(gitState(root)).toBeUndefined();

  git('commit', '-q', '--no-gpg-sign', '--allow-empty', '-m', 'Start');
  const commit = git('rev-parse', 'HEAD').trim();
  expect(gitState(root)).toEqual({ commit, dirty: false });
  fs.writeFileSync(join(root, 'loss.ts'), '');
  expect(gitState(root)).toEqual({ commit, dirty: true });

  fs.mkdirSync(join(root, 'installed'));
  expect(gitState(join(root, 'installed'))).toBeUndefined();
});
