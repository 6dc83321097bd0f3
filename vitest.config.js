import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { siglab: join(import.meta.dirname, 'packages/siglab/src/index.ts') } },
  test: {
    include: ['{bin,examples,packages,tools}/**/*.test.ts'],
    setupFiles: [
      'tools/temporary-home.ts',
      ...(process.env.SIGLAB_TEST_ON ? ['packages/compute/src/standalone.test-support.ts'] : []),
    ],
    env: { SIGLAB_CACHE: join(import.meta.dirname, 'node_modules', '.cache', 'siglab') },
    // The default leaves one core idle, which on two is half of them.
    maxWorkers: Math.min(4, availableParallelism()),
    // Generous, because a test may have to compile its kernels on a busy machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
