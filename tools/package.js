// npm's `prepare`: builds what an installed siglab holds, which is one bundle and the API's types.
import fs from 'node:fs';
import { dirname, join, posix, relative, resolve, sep } from 'node:path';
import { bundle, commandLine, packagedBuild } from './build.js';
import { installIfStale } from './install.js';

const root = join(import.meta.dirname, '..');
const api = 'packages/siglab/src/index.ts';

// A checkout bundles itself when it is first run, so installing its dependencies builds nothing.
const { npm_command: command = '', npm_config_local_prefix: project = '' } = process.env;
const isOwnInstall = ['ci', 'install'].includes(command) && resolve(project) === root;

if (!isOwnInstall) {
  installIfStale(root);
  const folder = join(root, 'dist', packagedBuild);
  fs.rmSync(folder, { recursive: true, force: true });
  await bundle(root, folder, commandLine, api);
  await writeTypes(join(folder, 'types'));
}

/**
 * The packages are not published, so their imports of each other become relative.
 * @param {string} outDir
 */
async function writeTypes(outDir) {
  const { default: ts } = await import('typescript');
  const { config } = ts.readConfigFile(join(root, 'tsconfig.json'), ts.sys.readFile);
  const options = {
    ...ts.convertCompilerOptionsFromJson(config.compilerOptions, root).options,
    ...{ noEmit: false, declaration: true, emitDeclarationOnly: true },
    ...{ rootDir: join(root, 'packages'), outDir, typeRoots: [join(root, 'node_modules/@types')] },
    paths: { '@siglab/*': [join(root, 'packages/*/src/index.ts')] },
  };
  const { diagnostics } = ts
    .createProgram([join(root, api)], options)
    .emit(undefined, (path, text) => {
      const top = relative(dirname(path), outDir).replaceAll(sep, posix.sep);
      fs.mkdirSync(dirname(path), { recursive: true });
      fs.writeFileSync(
        path,
        text.replace(/(?<=['"])@siglab\/(\w+)(?=['"])/g, `${top}/$1/src/index.ts`),
      );
    });
  if (diagnostics.length > 0) {
    throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
  }
}
