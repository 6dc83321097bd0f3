// Each state of the sources is bundled into a folder of its own, named for their digest. So a stale
// build is never found, and a build never changes under a process that is running it.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { installIfStale, lockFiles } from './install.js';

export const commandLine = 'packages/siglab/src/cli/main.ts';
const dayMs = 24 * 3600 * 1000;

/** The folder of `dist` that an installed siglab runs. */
export const packagedBuild = 'package';

/** The path of the command line's entry point, built first if it has to be. */
export async function currentBuild(root = join(import.meta.dirname, '..')) {
  if (!fs.existsSync(join(root, 'packages'))) return join(root, 'dist', packagedBuild, 'main.js');
  for (;;) {
    const entry = join(root, 'dist', sourceDigest(root), 'main.js');
    if (fs.existsSync(entry)) return entry;
    installIfStale(root);
    await build(root);
  }
}

/**
 * Keeps a build from being removed as old while this process lives: a sweep may take days, and
 * starts workers from it.
 * @param {string} entry
 */
export function keepInUse(entry) {
  // It fails only in a read-only installation, from which nothing is removed.
  const touch = () => fs.utimes(dirname(entry), new Date(), new Date(), () => {});
  touch();
  setInterval(touch, dayMs / 24).unref();
}

/** @param {string} root */
function sourceDigest(root) {
  // Every command waits for this. Asking for the types spares a look at each file.
  const sources = fs
    .readdirSync(join(root, 'packages'), { recursive: true, withFileTypes: true })
    .filter(({ name }) => /(?<!\.test|\.test-support)\.(ts|js|json)$/.test(name))
    .map(({ parentPath, name }) => parentPath + sep + name);
  const settings = [...lockFiles, 'tsconfig.json'].map((name) => join(root, name));
  const hash = createHash('sha256').update(fs.readFileSync(import.meta.filename));
  for (const path of [...sources.sort(), ...settings]) {
    if (fs.existsSync(path)) hash.update(path.slice(root.length)).update(fs.readFileSync(path));
  }
  return hash.digest('hex').slice(0, 16);
}

/** @param {string} root */
async function build(root) {
  const dist = join(root, 'dist');
  fs.mkdirSync(dist, { recursive: true });
  removeOldBuilds(dist);
  const digest = sourceDigest(root);
  const draft = fs.mkdtempSync(join(dist, 'draft-'));
  try {
    await bundle(root, join(draft, 'build'), commandLine);
    // A source that was edited meanwhile would be filed under the wrong digest.
    if (sourceDigest(root) === digest) publish(join(draft, 'build'), join(dist, digest));
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
}

/**
 * yargs measures its help with tables of emoji, which are slow to load. Our help has none.
 * @type {import('esbuild').Plugin}
 */
const plainWidths = {
  name: 'plain-widths',
  setup(build) {
    const namespace = 'plain-widths';
    build.onResolve({ filter: /^string-width$/ }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace } : undefined,
    );
    build.onLoad({ filter: /./, namespace }, () => ({
      contents: 'export default (text) => text.length;',
    }));
  },
};

/**
 * Libraries are bundled too: they load faster, and a run's code hash then covers them.
 * @param {string} root
 * @param {string} outdir
 * @param {string[]} entries
 */
export async function bundle(root, outdir, ...entries) {
  const esbuild = await import('esbuild');
  await esbuild.build({
    absWorkingDir: root,
    entryPoints: [...entries, 'packages/siglab/src/cli/worker.ts'],
    entryNames: '[name]',
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: ['@resvg/resvg-js', 'esbuild', 'koffi'],
    plugins: [plainWidths],
    // CommonJS libraries ask for Node's own modules through `require`.
    banner: {
      js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);",
    },
    logLevel: 'silent',
  });
}

/**
 * @param {string} draft
 * @param {string} folder
 */
function publish(draft, folder) {
  try {
    fs.renameSync(draft, folder);
  } catch (error) {
    // Another process may have published the same build first.
    if (!fs.existsSync(join(folder, 'main.js'))) throw error;
  }
}

/**
 * Recent builds stay, as another process may be loading one.
 * @param {string} dist
 */
function removeOldBuilds(dist) {
  for (const folder of fs.readdirSync(dist).map((name) => join(dist, name))) {
    const builtMs = fs.statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - builtMs < dayMs || folder === join(dist, packagedBuild)) continue;
    // The entry point goes first, so that a half-removed build is never taken for a whole one.
    fs.rmSync(join(folder, 'main.js'), { force: true });
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
