import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BadInputError } from '@siglab/core';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { folderOf, stateOf } from './data-set.ts';
import { fetchDataSet } from './download.ts';

const file = (name) => ({
  names: [name],
  limitMegabytes: 1,
  decode(bytes, path) {
    if (String(bytes) !== `contents of ${name}`) throw new BadInputError(`${path} is wrong.`);
  },
});
let server, host, dataSet, requests, answers, root;

beforeEach(async () => {
  root = mkdtempSync(join(tmpdir(), 'siglab-'));
  vi.stubEnv('SIGLAB_DATA', root);
  vi.stubEnv('SIGLAB_MIRROR', '');
  [requests, answers] = [[], {}];
  server = createServer((request, response) => {
    requests.push(request);
    const name = request.url.split('?')[0].split('/').at(-1);
    if (answers[name]) answers[name](response);
    else response.end(`contents of ${name}`);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  host = `127.0.0.1:${server.address().port}`;
  dataSet = { name: 'toy', source: `http://${host}/pinned/`, files: [file('a'), file('b')] };
});

afterEach(() => {
  server.closeAllConnections();
  server.close();
  vi.unstubAllEnvs();
  rmSync(root, { recursive: true });
});

test('downloads what is missing, and nothing else', async () => {
  expect(stateOf(dataSet)).toBe('absent');
  await fetchDataSet(dataSet);
  rmSync(join(root, 'toy', 'b'));
  expect(stateOf(dataSet)).toBe('incomplete');
  expect(await fetchDataSet(dataSet)).toEqual({ folder: join(root, 'toy'), downloaded: ['b'] });
  await fetchDataSet(dataSet);
  expect(stateOf(dataSet)).toBe('present');
  expect(requests.map(({ url }) => url)).toEqual(['/pinned/a', '/pinned/b', '/pinned/b']);
});

test('replaces a damaged copy only by force', async () => {
  await fetchDataSet(dataSet);
  writeFileSync(join(root, 'toy', 'a'), 'mine');
  expect(stateOf(dataSet)).toBe('damaged');
  await expect(fetchDataSet(dataSet)).rejects.toThrow(/a is wrong.*fetch toy --force/);
  expect(readFileSync(join(root, 'toy', 'a'), 'utf8')).toBe('mine');
  await fetchDataSet(dataSet, { force: true });
  expect(stateOf(dataSet)).toBe('present');
});

function endless(response) {
  const send = () => response.write(Buffer.alloc(1e5), (error) => error || send());
  send();
}

test.each([
  ['other bytes', (response) => response.end('other'), /the download is wrong/],
  ['an error', (response) => response.writeHead(404).end(), /answered 404/],
  ['half a file', (response) => response.write('con', () => response.destroy()), /closed/],
  ['endless bytes', endless, /limit of 1 MB/],
])('stores nothing, and tells no secret, when the server sends %s', async (_, answer, message) => {
  answers.b = answer;
  const mirror = `http://secret:secret@${host}/secret?key=secret`;
  const error = await fetchDataSet(dataSet, { mirror }).catch((error) => error);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain('secret');
  expect(existsSync(folderOf(dataSet))).toBe(false);
});

test('logs in to a mirror that the environment names', async () => {
  vi.stubEnv('SIGLAB_MIRROR', `http://me:p%40ss@${host}/copy?key=1`);
  await fetchDataSet(dataSet);
  expect(requests[0].url).toBe('/copy/a?key=1');
  expect(requests[0].headers.authorization).toBe(`Basic ${btoa('me:p@ss')}`);
});

test('refuses a mirror that is not a web address', async () => {
  await expect(fetchDataSet(dataSet, { mirror: 'me:secret' })).rejects.toThrow(BadInputError);
});

test('a data folder that is a file is refused before anything is downloaded', async () => {
  writeFileSync(join(root, 'file'), '');
  vi.stubEnv('SIGLAB_DATA', join(root, 'file'));
  await expect(fetchDataSet(dataSet)).rejects.toThrow(/cannot be made .* Set SIGLAB_DATA/);
  expect(requests).toEqual([]);
});
