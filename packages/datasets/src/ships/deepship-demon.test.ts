import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { encodeNpy } from '@siglab/formats';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folderOf, isAbsent } from '../data-set.ts';
import { fetchDataSet } from '../download.ts';
import { deepShipDemon, readDeepShipDemon } from './deepship-demon.ts';

const reason = 'needs the DeepShip DEMON spectra in SIGLAB_DATA';

test('holds what its authors say it does', ({ skip }) => {
  skip(isAbsent(deepShipDemon), reason);
  const spectra = readDeepShipDemon();
  expect(spectra).toHaveLength(609);
  expect(spectra.filter(({ shaftHz }) => shaftHz)).toHaveLength(504);
  expect(spectra.filter(({ blades }) => blades === 4)).toHaveLength(345);
  expect(spectra[0]).toMatchObject({ label: 'Cargo', shaftHz: 3.984, blades: 3 });
});

test('is put together from a folder for each recording', async ({ skip }) => {
  skip(isAbsent(deepShipDemon), reason);
  const [spectra, original] = [readDeepShipDemon(), folderOf(deepShipDemon)];
  const lines = readFileSync(join(original, 'labels.csv'), 'utf8').split('\n').slice(1);
  const server = createServer(({ url }, response) => {
    const at = lines.findIndex((line) => line.startsWith(`${url.split('/')[1]},`));
    const { amplitudes, shaftHz, blades } = spectra[at];
    if (url.endsWith('.json'))
      response.end(JSON.stringify({ is_clear: !!shaftHz, fs: shaftHz ?? 9, Z: blades }));
    else response.end(encodeNpy({ shape: [499], values: amplitudes }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const root = mkdtempSync(join(tmpdir(), 'siglab-'));
  vi.stubEnv('SIGLAB_DATA', root);
  onTestFinished(() => {
    server.close().closeAllConnections();
    vi.unstubAllEnvs();
    rmSync(root, { recursive: true });
  });

  await fetchDataSet(deepShipDemon, { mirror: `http://127.0.0.1:${server.address().port}/` });
  expect(readDeepShipDemon()[608]).toEqual(spectra[608]);
});
