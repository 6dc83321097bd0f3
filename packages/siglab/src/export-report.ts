import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { choose } from '@siglab/experiments';
import { exportFormats, exportsOf } from '@siglab/reports';
import { RunStore } from '@siglab/tracking';
import type { Reported } from './campaigns.ts';
import { withOutputs } from './tools/outputs.ts';

export interface ExportOptions {
  /** The folder to write to. */
  out: string;
  /** Of html, md, tex, csv, svg and png. All by default. */
  formats?: readonly string[];
  force?: boolean;
  store?: RunStore;
}

/** Writes the page, and each table and figure as files of its own. Gives their paths. */
export async function exportReport(results: Reported, options: ExportOptions): Promise<string[]> {
  const { out, force, store = new RunStore() } = options;
  const known = ['html', ...exportFormats];
  const formats =
    options.formats?.map((format) => choose('format', format.toLowerCase(), known)) ?? known;
  const page = { name: 'report.html', contents: () => readFileSync(results.report) };
  const files = [page, ...exportsOf(store, results)].filter(({ name }) =>
    formats.includes(extname(name).slice(1)),
  );
  const paths = files.map(({ name }) => join(out, name));
  await withOutputs({ paths, inputs: [results.report], force }, async (draftOf) => {
    for (const [at, file] of files.entries()) {
      const contents = await file.contents();
      if (contents) writeFileSync(draftOf(paths[at]), contents);
    }
  });
  return paths.filter((path) => existsSync(path));
}
