// A study with no network, whose trials misbehave on request. Files in SIGLAB_HOME steer them.
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { defineStudy, z } from 'siglab';

const inHome = (name) => join(process.env.SIGLAB_HOME, name);
const acts = {
  throws() {
    throw new Error('It diverged.');
  },
  crashes: () => process.kill(process.pid, 'SIGSEGV') && setTimeout(60_000),
  exits: () => process.exit(0),
  hangs: () => new Promise(() => {}),
  starves: () => fs.existsSync(inHome('no memory')) && process.kill(process.pid, 'SIGKILL'),
  prints: () => process.stdout.write('Not JSON.\n'),
  async waits() {
    fs.appendFileSync(inHome('waiters'), '.');
    while (fs.existsSync(inHome('hold'))) await setTimeout(20);
  },
  spins() {
    fs.writeFileSync(inHome('pid'), String(process.pid));
    for (;;);
  },
};
const table = (...names) => ({
  title: 'Faults',
  rows: Object.fromEntries(names.map((act) => [act, { settings: { act } }])),
});
const profile = { seeds: 1 };

export default defineStudy({
  name: 'faults',
  title: 'Faults',
  config: z.object({ act: z.enum(Object.keys(acts)).default('waits') }),
  profiles: { quick: profile, standard: profile, paper: profile },
  metrics: { total: { label: 'Total', better: 'higher' } },
  data: () => ({ name: 'generated', digest: String(fs.existsSync(inHome('other data'))) }),
  /** Counts to 4, and acts once it has reached 2. */
  async trial({ act }, context) {
    const { saved = [0, 0], save } = context.checkpoint();
    let [step, total] = saved;
    while (step < 4) {
      if (step === 2) await acts[act]();
      total += ++step;
      context.log(step, { total });
      save(Uint8Array.of(step, total));
    }
    return { total };
  },
  tables: {
    all: table('throws', 'crashes', 'exits', 'hangs', 'starves', 'prints'),
    waits: table('waits'),
    spins: table('spins'),
  },
});
