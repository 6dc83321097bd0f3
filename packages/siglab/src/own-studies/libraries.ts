// A user's file shares these with the running program. A second TensorFlow.js would have an engine
// of its own, which the compiler does not trace.
import type { Plugin } from 'esbuild';

const registry = 'siglab.libraries';
const names = /^((@siglab\/)?siglab|@tensorflow\/tfjs(-core)?|zod(\/v4)?)$/;

type Libraries = Record<string, object>;

/** Puts the running copies where a bundled file looks for them. */
export async function shareLibraries(): Promise<Libraries> {
  const [siglab, zod] = await Promise.all([import('../index.ts'), import('zod')]);
  const libraries = {
    siglab,
    '@siglab/siglab': siglab,
    '@tensorflow/tfjs': siglab.tf,
    '@tensorflow/tfjs-core': siglab.tf,
    zod,
    'zod/v4': zod,
  };
  Object.assign(globalThis, { [Symbol.for(registry)]: libraries });
  return libraries;
}

export function runningCopies(libraries: Libraries): Plugin {
  const namespace = 'running';
  return {
    name: namespace,
    setup(build) {
      build.onResolve({ filter: names }, ({ path }) => ({ path, namespace }));
      build.onLoad({ filter: names, namespace }, ({ path }) => ({
        contents: standIn(path, Object.keys(libraries[path])),
      }));
    },
  };
}

/** Each export is spelt out, so that esbuild refuses a misspelt import and names the nearest. */
function standIn(library: string, exports: string[]): string {
  return [
    `const library = globalThis[Symbol.for('${registry}')]['${library}'];`,
    'const take = (name) => library[name];',
    'export default library;',
    ...exports
      .filter((name) => name !== 'default')
      .map(
        (name, at) =>
          `const part${at} = /* @__PURE__ */ take('${name}'); export { part${at} as '${name}' };`,
      ),
  ].join('\n');
}
