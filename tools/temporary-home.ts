// Gives each test file an empty SIGLAB_HOME, so that no test can touch the user's runs.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

const home = mkdtempSync(join(tmpdir(), 'siglab-'));
process.env.SIGLAB_HOME = home;
afterAll(() => rmSync(home, { recursive: true, force: true }));
