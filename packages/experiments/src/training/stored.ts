import { BadInputError, digestOf, type NdArray, sha256 } from '@siglab/core';
import { decodeSafetensors, encodeSafetensors } from '@siglab/formats';
import { mapNamed } from '@siglab/nn';
import type { z } from 'zod';

const version = '1';

/** Arrays by group and then by path. The file names each one `group/path`. */
export type Groups = Record<string, Record<string, NdArray>>;

/** A safetensors file that says what it is, such as a "radio model", and carries its config. */
export function encodeStored(kind: string, config: unknown, groups: Groups): Uint8Array {
  const arrays = Object.fromEntries(
    Object.entries(groups).flatMap(([group, named]) =>
      Object.entries(named).map(([path, array]) => [`${group}/${path}`, array]),
    ),
  );
  const text = JSON.stringify(config);
  return encodeSafetensors({
    arrays,
    metadata: { kind, version, config: text, digest: digest(text, arrays) },
  });
}

export function decodeStored<Config>(
  kind: string,
  schema: z.ZodType<Config>,
  bytes: Uint8Array,
  name: string,
) {
  const { arrays, metadata } = decodeSafetensors(bytes, name);
  if (metadata.kind !== kind) {
    const found = metadata.kind ? `a ${metadata.kind}` : 'no model of siglab';
    throw new BadInputError(`${name} holds ${found}, but a ${kind} is needed. Give another file.`);
  }
  if (metadata.version !== version) {
    throw new BadInputError(
      `${name} has format version ${metadata.version}, but this siglab reads version ${version}. Use the siglab that wrote it, or train again.`,
    );
  }
  if (metadata.digest !== digest(metadata.config, arrays)) {
    throw new BadInputError(
      `${name} is damaged: its contents do not match its digest. Copy it again, or train again.`,
    );
  }
  const config = schema.safeParse(JSON.parse(metadata.config));
  if (!config.success) {
    const [{ path, message }] = config.error.issues;
    throw new BadInputError(
      `${name} has a setting that this siglab cannot use (${path.join('.')}: ${message}). Train again.`,
    );
  }
  const group = (group: string) =>
    Object.fromEntries(
      Object.entries(arrays)
        .filter(([key]) => key.startsWith(`${group}/`))
        .map(([key, array]) => [key.slice(group.length + 1), array]),
    );
  return { config: config.data, group };
}

function digest(config: string, arrays: Record<string, NdArray>): string {
  return digestOf([config, mapNamed(arrays, ({ shape, values }) => [shape, sha256(values)])]);
}
