/** Lets a cluster's node that has no compiler borrow one, through a folder that both can reach. */
import { copyFileSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { reasonOf, sha256, writeAtomically } from '@siglab/core';
import { z } from 'zod';
import { systemToolchain, type Toolchain } from './toolchain.ts';
import { vectorUnits } from './vector-units.ts';

const requestSchema = z.object({ source: z.string(), architecture: z.string(), bits: z.number() });
const [pollMs, patienceMs] = [200, 10 * 60_000];

/** It leaves a request in the folder and waits. Such nodes run Linux, which lists their features. */
export function borrowedToolchain(folder: string): Toolchain {
  const features = readFileSync('/proc/cpuinfo', 'utf8').split(/\s+/);
  return {
    identity: 'borrowed',
    processorHas: (feature) => features.includes(feature),
    compile(source, { bits }, path) {
      const request = JSON.stringify({ source, architecture: process.arch, bits });
      const id = sha256(request);
      rmSync(join(folder, `${id}.error`), { force: true });
      writeAtomically(join(folder, `${id}.request`), request);
      for (let waitedMs = 0; waitedMs < patienceMs; waitedMs += pollMs) {
        // Listing the folder makes an NFS client look again.
        const names = readdirSync(folder);
        if (names.includes(`${id}.library`))
          return copyFileSync(join(folder, `${id}.library`), path);
        if (names.includes(`${id}.error`))
          throw new Error(readFileSync(join(folder, `${id}.error`), 'utf8'));
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pollMs);
      }
      throw new Error(
        'This node has no C compiler, and the command that submitted the job did not build its ' +
          `kernels within ${patienceMs / 60_000} minutes. Run that command again and leave it running.`,
      );
    },
  };
}

/** Answers the requests that wait in the folder, with this machine's compiler. */
export function serveBuildRequests(folder: string): void {
  const waiting = existsSync(folder)
    ? readdirSync(folder).filter((name) => name.endsWith('.request'))
    : [];
  for (const name of waiting) {
    const pathOf = (extension: string) => join(folder, name.replace(/request$/, extension));
    try {
      if (!existsSync(pathOf('library'))) {
        answer(readFileSync(pathOf('request'), 'utf8'), pathOf(`${process.pid}.draft`));
        renameSync(pathOf(`${process.pid}.draft`), pathOf('library'));
      }
    } catch (error) {
      writeAtomically(pathOf('error'), reasonOf(error));
    }
    rmSync(pathOf('request'), { force: true });
  }
}

function answer(request: string, path: string): void {
  const { source, architecture, bits } = requestSchema.parse(JSON.parse(request));
  const [toolchain, unit] = [systemToolchain(), vectorUnits.find((it) => it.bits === bits)];
  if (!toolchain || !unit || architecture !== process.arch) {
    throw new Error(
      `Neither this node nor the one that submitted the job has a C compiler for ${architecture}.`,
    );
  }
  toolchain.compile(source, unit, path);
}
