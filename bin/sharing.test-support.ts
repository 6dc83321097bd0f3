// A study whose rows share a count to 4, which pauses halfway while SIGLAB_HOME holds "hold".
import fs from 'node:fs';
import { join } from 'node:path';
import { defineStudy, z } from 'siglab';

const inHome = (name) => join(process.env.SIGLAB_HOME, name);
const profile = { seeds: 2 };

async function count(context) {
  const { saved = [0], save } = context.checkpoint();
  for (let step = saved[0]; step < 4; step++) {
    if (step === 2) fs.appendFileSync(inHome('waiters'), '.');
    // As in a long native call, the event loop gets no turn.
    while (step === 2 && fs.existsSync(inHome('hold')))
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    if (fs.existsSync(inHome('diverge'))) throw new Error('It diverged.');
    await context.progress('counting', step + 1, 4);
    context.log(step, { step });
    save(Uint8Array.of(step + 1));
  }
  return Uint8Array.of(4, context.random.integer(200));
}

export default defineStudy({
  name: 'sharing',
  title: 'Sharing',
  config: z.object({
    gain: z.number().default(1),
    perSeed: z.boolean().default(false),
  }),
  profiles: { quick: profile, standard: profile, paper: profile },
  metrics: { total: { label: 'Total', better: 'higher' } },
  data: () => ({ name: 'generated', digest: 'none' }),
  async trial({ gain, perSeed }, context) {
    if (gain === 0) return { total: 0 };
    const [total, drawn] = await context.shared(
      { name: 'count', inputs: { to: 4 }, perSeed },
      count,
    );
    return { total: gain * total, drawn };
  },
  tables: {
    gains: {
      title: 'Gains',
      rows: Object.fromEntries([1, 2, 0].map((gain) => [`times ${gain}`, { settings: { gain } }])),
    },
  },
});
