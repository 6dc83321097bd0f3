import { defineStudy, z } from '@siglab/siglab';

const profile = { seeds: 1 };

/** Its trials do nothing, so all the time that they take is overhead. */
export default defineStudy({
  name: 'idle',
  title: 'Trials that do nothing',
  config: z.object({ x: z.number().default(0).describe('what is swept') }),
  profiles: { quick: profile, standard: profile, paper: profile },
  metrics: { error: { label: 'Error', better: 'lower' } },
  data: () => ({ name: 'none', digest: 'none' }),
  generated: true,
  async trial({ x }, context) {
    const error = Math.abs(x - 0.3);
    context.log(0, { error });
    return { error };
  },
  tables: { idle: { title: 'Nothing', rows: { idle: { settings: {} } } } },
});
