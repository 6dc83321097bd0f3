/** A checkpoint file is one line of JSON, and then the bytes that the trial saved. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { BadInputError } from '@siglab/core';
import { z } from 'zod';
import { readHistory } from './history.ts';
import { hasCode, namesIn } from './run-files.ts';
import type { HistoryPoint } from './run.ts';
import { parseOrRefuse, toJson } from './versioned-json.ts';

const headerSchema = z.object({
  version: z.literal(1),
  /** The points of the run's history that the stage had logged: from the first, up to the second. */
  points: z.tuple([z.int(), z.int()]),
  backendsUsed: z.array(z.string()),
  crc32: z.int(),
});
type Header = z.infer<typeof headerSchema>;

/** How far one stage of an earlier run got. */
export interface SavedStage {
  name: string;
  folder: string;
  bytes: Uint8Array;
  history: HistoryPoint[];
  backendsUsed: string[];
}

export const checkpointName = (stage: number) => `stage-${stage}.checkpoint`;
export const isCheckpoint = (name: string) => name.endsWith('.checkpoint');

export function encodeStage(
  header: Pick<Header, 'points' | 'backendsUsed'>,
  bytes: Uint8Array,
): Uint8Array {
  const line = toJson({ version: 1, ...header, crc32: crc32(bytes) });
  return Buffer.concat([Buffer.from(line), bytes]);
}

/** A checkpoint that is damaged, or has just been pruned, is passed over: that costs only time. */
export function savedStagesIn(folder: string): SavedStage[] {
  return namesIn(folder)
    .filter(isCheckpoint)
    .flatMap((name) => {
      try {
        return readStage(folder, name) ?? [];
      } catch (error) {
        if (error instanceof BadInputError || hasCode(error, 'ENOENT', 'ESTALE')) return [];
        throw error;
      }
    });
}

function readStage(folder: string, name: string): SavedStage | undefined {
  const file = readFileSync(join(folder, name));
  const start = file.indexOf('\n') + 1;
  const header = parseOrRefuse(name, file.toString('utf8', 0, start), headerSchema);
  const bytes = new Uint8Array(file.subarray(start));
  const history = readHistory(folder);
  if (crc32(bytes) !== header.crc32 || history.length < header.points[1]) return undefined;
  const { points, backendsUsed } = header;
  return { name, folder, bytes, history: history.slice(...points), backendsUsed };
}
