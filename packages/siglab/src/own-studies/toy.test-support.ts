import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { vi } from 'vitest';

// Trials run in this process, which spares each test the start of a worker. Import this file first.
vi.mock('../../../experiments/src/executors/task.ts', async (original) => ({
  ...(await original()),
  jobOf: () => undefined,
}));

/** Scores `gain` × level, plus up to 0.1 that the seed draws. Seed `breaksAt` fails. */
export const toyStudy = `
import { defineStudy, z } from 'siglab';
import { breaksAt, dataName, gain } from './parts/model';

export default defineStudy({
  name: 'toy',
  title: 'A toy',
  config: z.object({ level: z.number().default(1), tag: z.string().default('plain') }),
  profiles: { quick: { seeds: 3 }, standard: { seeds: 3 }, paper: { seeds: 3 } },
  metrics: { score: { label: 'Score', better: 'higher', leastEffect: 0.5 } },
  data: () => ({ name: dataName, digest: dataName }),
  generated: true,
  async trial({ level }, { seed, random }) {
    return { score: seed === breaksAt ? NaN : gain * level + random.uniform(0, 0.1) };
  },
  tables: {
    levels: { title: 'Levels', rows: { low: { settings: {} }, high: { settings: { level: 2 } } } },
  },
});
`;

/** A user's folder outside the repository, with the toy study in it. */
export function userFolder() {
  const folder = fs.mkdtempSync(join(process.env.SIGLAB_HOME, "Ann's study $(1)-"));
  const write = (name, text) => {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const editModel = ({ gain = 10, breaksAt = -1, dataName = 'toy data' } = {}) =>
    write(
      'parts/model.ts',
      `export const gain: number = ${gain}, breaksAt = ${breaksAt}, dataName = '${dataName}';`,
    );
  editModel();
  return { folder, file: write('my study.ts', toyStudy), write, editModel };
}
