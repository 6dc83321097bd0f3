import { earthSources, inversionSchema, marmousiGrid } from '@siglab/datasets';
import { z } from 'zod';
import { guidedSchema } from '../../knowledge/index.ts';

const windowSchema = z
  .object({
    column: z.int().min(0).default(1416).describe("the window's first column in Marmousi-II"),
    row: z.int().min(46).default(160).describe('its first row, below the water'),
    cells: z.int().min(20).max(300).default(100).describe('its side; the survey is scaled to it'),
  })
  .refine(({ column, cells }) => column + cells <= marmousiGrid.columns, {
    path: ['column'],
    message: `The window must end within Marmousi-II's ${marmousiGrid.columns} columns`,
  })
  .refine(({ row, cells }) => row + cells <= marmousiGrid.rows, {
    path: ['row'],
    message: `The window must end within Marmousi-II's ${marmousiGrid.rows} rows`,
  });

export const elasticSchema = z.object({
  data: z
    .enum(earthSources)
    .default('auto')
    .describe('auto is Marmousi-II where it is present, and otherwise a generated faulted model'),
  window: windowSchema.prefault({}),
  blurCells: z
    .number()
    .min(0.5)
    .max(100)
    .default(20.3)
    .describe('σ of the blur that makes the start'),
  knownDensity: z.boolean().default(true).describe('if not, the density is blurred too'),
  receivers: z.enum(['top and well', 'top']).default('top and well').describe("the inversion's"),
  snrDb: z
    .number()
    .min(-20)
    .max(100)
    .nullable()
    .default(null)
    .describe('of the median trace, against noise up to 100 Hz; none by default'),
  model: z
    .enum(['blurred', 'inverted', 'true'])
    .default('inverted')
    .describe('the model that is scored, and that the knowledge comes from'),
  separator: z
    .enum(['network', 'knowledge', 'shared remainder', 'none'])
    .default('network')
    .describe('what separates P from S; none stops at the model'),
  inversion: inversionSchema.prefault({}),
  guided: guidedSchema.prefault({}),
});
export type ElasticConfig = z.infer<typeof elasticSchema>;
