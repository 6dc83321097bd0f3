import { BadInputError } from '@siglab/core';
import { z } from 'zod';

const names = (example: string) => z.string().regex(/^\w[\w.,+-]*$/, `a name such as ${example}`);
const count = (least: number, most: number) => {
  const error = `a whole number from ${least} to ${most}`;
  return z.int(error).min(least, error).max(most, error);
};

/** What each trial asks of the cluster. Whatever is left out is the cluster's default. */
const schema = z
  .object({
    partition: names('gpu'),
    account: names('my-lab'),
    qos: names('normal'),
    constraint: z.string().regex(/^[\w.,&|*()[\]+-]+$/, 'node features such as avx512'),
    time: z.coerce
      .string<string | number>()
      .regex(/^(\d+-)?\d+(:\d+){0,2}$/, 'minutes, hours:minutes:seconds or days-hours'),
    memory: z.string().regex(/^\d+[KMGT]B?$/i, 'a whole number with a unit, such as 8G or 500M'),
    gpus: z.coerce
      .string<string | number>()
      .regex(/^([\w.-]+:)?[1-9]\d*$/, 'a count, or a type and a count such as a100:1'),
    cpus: count(1, 256),
    arraySize: count(1, 4_000_000),
  })
  .partial();

export type SlurmOptions = z.input<typeof schema>;
export type SlurmSettings = z.output<typeof schema>;

const flagOf = (key: PropertyKey) => `--${String(key).replace('Size', '-size')}`;

export function slurmSettings(options: SlurmOptions): SlurmSettings {
  const { data, error } = schema.safeParse(options, { reportInput: true });
  if (data) return data;
  const [{ path, input, message }] = error.issues;
  throw new BadInputError(
    `${flagOf(path[0])} cannot be ${JSON.stringify(input)}. Give ${message}.`,
  );
}

export function refuseSlurmSettings(options: SlurmOptions): void {
  const given = schema.keyof().options.find((key) => options[key] !== undefined);
  if (given) throw new BadInputError(`${flagOf(given)} is for Slurm. Add --executor slurm.`);
}

/** Each setting is one argument of `sbatch`, so none passes through a shell. */
export function sbatchFlags(settings: SlurmSettings): string[] {
  const { partition, account, qos, constraint, time, memory, gpus, cpus } = settings;
  const flags = {
    ...{ partition, account, qos, constraint, time },
    mem: memory?.toUpperCase().replace(/B$/, ''),
    gres: gpus && `gpu:${gpus}`,
    'cpus-per-task': cpus,
  };
  return Object.entries(flags).flatMap(([name, value]) => (value ? `--${name}=${value}` : []));
}
