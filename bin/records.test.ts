// What runs record, and the commands that read it, in a git checkout that the test may edit.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { identityOf, RunStore } from '@siglab/tracking';
import { expect, test } from 'vitest';

const root = join(import.meta.dirname, '..');
const cwd = join(process.env.SIGLAB_HOME, 'checkout');
const store = new RunStore(join(process.env.SIGLAB_HOME, 'home'));
const secret = 'planted-remote-secret';

for (const name of [
  'bin',
  'packages',
  'tools',
  'package.json',
  'package-lock.json',
  '.gitignore',
]) {
  fs.cpSync(join(root, name), join(cwd, name), { recursive: true });
}
fs.mkdirSync(join(cwd, 'node_modules'));
for (const name of fs.readdirSync(join(root, 'node_modules'))) {
  const [from, to] = [root, cwd].map((folder) => join(folder, 'node_modules', name));
  if (name === '@siglab') fs.symlinkSync(join(cwd, 'packages'), to, 'junction');
  else if (fs.statSync(from).isFile()) fs.copyFileSync(from, to);
  else fs.symlinkSync(from, to, 'junction');
}

const author = [
  '-c',
  'user.name=A',
  '-c',
  'user.email=a@example.org',
  '-c',
  'commit.gpgSign=false',
];
const git = (...words) => execFileSync('git', [...author, ...words], { cwd, stdio: 'pipe' });
git('init');
git('remote', 'add', 'origin', `https://ann:${secret}@git.invalid/siglab.git`);
git('add', '.');
git('commit', '-m', 'Start');

const printed = [];
function siglab(line, expectedStatus = 0) {
  const env = { ...process.env, SIGLAB_HOME: store.home };
  const words = ['bin/siglab.js', ...line.split(' ')];
  const result = spawnSync(process.execPath, words, { cwd, env, encoding: 'utf8' });
  expect(result.status, result.stderr).toBe(expectedStatus);
  printed.push(result.stdout, result.stderr);
  return result;
}
const json = (line, status) => JSON.parse(siglab(`${line} --json`, status).stdout);

test('an edit to a built-in loss makes trials stale, committed or not; one to a doc does not', () => {
  const trial = () => store.read(json('run radio --row mixture --set frames.test=1').runId);
  const first = trial();
  fs.writeFileSync(join(cwd, 'packages/losses/README.md'), 'Notes.');
  git('add', '.');
  git('commit', '-m', 'Explain');
  const documented = trial();
  const loss = join(cwd, 'packages/losses/src/per-example.ts');
  fs.writeFileSync(loss, fs.readFileSync(loss, 'utf8').replace('1e-8', '1e-7'));
  const edited = trial();

  expect(documented.code.git.commit).not.toBe(first.code.git.commit);
  expect(identityOf(documented)).toBe(identityOf(first));
  expect(edited.code.git).toEqual({ ...documented.code.git, dirty: true });
  expect(identityOf(edited)).not.toBe(identityOf(first));
});

test('runs are listed, compared, verified and deleted', () => {
  const [edited, , first] = json('runs --where frames.test=1 --where seed=0').runs.map(
    ({ id }) => id,
  );
  expect(json(`runs compare ${first} ${edited}`).differences['code.git.dirty']).toEqual([
    false,
    true,
  ]);
  expect(siglab(`runs show ${first}`).stdout).toMatch(/config\.method +mixture/);
  expect(json(`verify ${first}`)).toMatchObject({ ok: true, differences: [], sameCode: false });

  const [confirm] = /--confirm \w+/.exec(siglab(`runs delete ${first}`).stdout);
  expect([...store.runs()]).toHaveLength(4);
  siglab(`runs delete ${first} ${confirm}`);
  expect([...store.runs()]).toHaveLength(3);
});

test('the gate exits with 1 and names the metric', () => {
  const results = json(`report ${[...store.runs()][0].id}`);
  fs.writeFileSync(join(cwd, 'now.json'), JSON.stringify(results));
  results.tables[0].rows[0].metrics.siSnrDb.mean += 1;
  fs.writeFileSync(join(cwd, 'then.json'), JSON.stringify(results));
  expect(siglab('gate then.json --current now.json', 1).stderr).toMatch(/worse .*siSnrDb: /);
});

test("the git remote's secret is in no run, report or message", () => {
  const paths = fs
    .readdirSync(store.home, { recursive: true })
    .map((name) => join(store.home, name));
  const files = paths.filter((path) => fs.statSync(path).isFile());
  expect(files.filter((path) => /(run\.json|report\.html)$/.test(path))).toHaveLength(4);
  const texts = [...printed, ...files.map((path) => fs.readFileSync(path, 'latin1'))];
  expect(texts.filter((text) => text.includes(secret))).toEqual([]);
});
