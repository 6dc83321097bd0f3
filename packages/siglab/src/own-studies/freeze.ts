import { readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { BadInputError, sha256, writeAtomically } from '@siglab/core';
import { readInputFile } from '@siglab/formats';
import type { BuildFailure, Plugin } from 'esbuild';
import { studiesFolder } from './description.ts';
import { runningCopies, shareLibraries } from './libraries.ts';

export const frozenEnding = '.frozen.mjs';

const limitMegabytes = 10;

/** CommonJS libraries need `require`, and standard output is kept for a command's result. */
const preamble = [
  "const require = process.getBuiltinModule('module').createRequire(import.meta.url);",
  "const console = new (process.getBuiltinModule('console').Console)(process.stderr);",
].join('');

/**
 * Bundles a user's file and all that it imports into one module, which no later edit can reach,
 * and gives that module's path.
 */
export async function freeze(path: string): Promise<string> {
  if (readInputFile(path, limitMegabytes).includes(0)) {
    throw new BadInputError(`${path} is not UTF-8 text. Save it as UTF-8 TypeScript.`);
  }
  const file = resolve(path);
  const folder = studiesFolder();
  const [map, code] = await bundle(file, folder).catch((error) => {
    throw new BadInputError(`${path} cannot be built. ${firstFault(error)}`, { cause: error });
  });
  const module = [
    code.text,
    `export const $source = ${JSON.stringify({ file, hash: sha256(code.text) })};`,
    `//# sourceMappingURL=data:application/json;base64,${Buffer.from(map.text).toString('base64')}`,
  ].join('\n');
  const frozen = join(folder, sha256(module).slice(0, 20) + frozenEnding);
  writeAtomically(frozen, module);
  return frozen;
}

/** The code has no comments and no layout, so its hash changes only with what runs. */
async function bundle(file: string, folder: string) {
  const esbuild = await import('esbuild');
  const { outputFiles } = await esbuild.build({
    entryPoints: [file],
    absWorkingDir: dirname(file),
    outfile: join(folder, 'study.mjs'),
    write: false,
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    minifyWhitespace: true,
    legalComments: 'none',
    sourcemap: 'external',
    banner: { js: preamble },
    plugins: [runningCopies(await shareLibraries()), originalLocations],
    logLevel: 'silent',
  });
  return outputFiles;
}

/** A file that looks for data beside itself still finds it once it is bundled. */
const originalLocations: Plugin = {
  name: 'locations',
  setup({ onLoad, esbuild }) {
    onLoad({ filter: /\.[cm]?[jt]s$/, namespace: 'file' }, async ({ path }) => {
      const text = await readFile(path, 'utf8');
      if (!/import\.meta|__dirname|__filename/.test(text)) return undefined;
      const [url, filename, folder] = [pathToFileURL(path), path, dirname(path)].map((place) =>
        JSON.stringify(place),
      );
      const { code } = await esbuild.transform(text, {
        loader: path.endsWith('ts') ? 'ts' : 'js',
        sourcefile: path,
        sourcemap: 'inline',
        define: {
          'import.meta.url': url,
          'import.meta.filename': filename,
          'import.meta.dirname': folder,
          __filename: filename,
          __dirname: folder,
        },
      });
      return { contents: code };
    });
  },
};

function firstFault({ errors, message }: Partial<BuildFailure>): string {
  const [{ text, location, notes }] = errors ?? [{ text: message, location: null, notes: [] }];
  const place = location ? `${location.file}:${location.line}:${location.column + 1}: ` : '';
  const hint = notes.find((note) => note.text.startsWith('Did you mean'));
  const remedy = hint?.text.replace(/:$/, '') ?? 'Correct that and run it again.';
  return `${place}${text?.replaceAll('running:', '')}. ${remedy}`;
}
