import { BadInputError } from '@siglab/core';
import type { Study } from '@siglab/experiments';
import { z } from 'zod';

const settings = z.record(z.string(), z.unknown());
const profile = z.object({ seeds: z.int().min(1), settings: settings.optional() });

const someOf = (part: z.ZodType) =>
  z.record(z.string(), part).refine((all) => Object.keys(all).length > 0, 'It is empty');

/** Nothing checks the types of a user's file before it runs. */
const studyShape = z.object({
  name: z.string().min(1),
  title: z.string(),
  config: z
    .instanceof(z.ZodType, { error: 'It must be a zod schema, such as z.object({…})' })
    .refine((schema) => schema.safeParse({}).success, {
      error: 'Give each setting a valid .default(…), and each group of settings .prefault({})',
    }),
  profiles: z.object({ quick: profile, standard: profile, paper: profile }),
  metrics: someOf(z.object({ label: z.string(), better: z.enum(['higher', 'lower']) })),
  data: z.function(),
  trial: z.function(),
  tables: someOf(z.object({ title: z.string(), rows: someOf(z.object({ settings })) })),
});

export function assertStudy(exported: unknown, file: string): asserts exported is Study {
  const [fault] = studyShape.safeParse(exported).error?.issues ?? [];
  if (!fault) return;
  throw new BadInputError(
    fault.path.length === 0
      ? `${file} does not export a study by default. End it with \`export default defineStudy({…})\` or \`export default addRows(radio, {…})\`.`
      : `The study in ${file} has no valid "${fault.path.join('.')}". ${fault.message}. docs/own-study.md shows a whole study.`,
  );
}
