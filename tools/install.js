// Plain JavaScript with no imports but Node's, because it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** What the lock file asks for, and npm's own record of what it has installed. */
export const lockFiles = ['package-lock.json', join('node_modules', '.package-lock.json')];

/** @param {string} root */
export function installIfStale(root) {
  if (isInstalled(root)) return;
  console.error('Installing dependencies.');
  // The shell finds npm.cmd on Windows. Standard output is kept for the command's own result.
  const { status } = spawnSync('npm install --no-save --include=dev --no-global --loglevel=error', {
    cwd: root,
    shell: true,
    stdio: ['ignore', process.stderr, process.stderr],
  });
  if (status === 0) return;
  console.error(`The dependencies could not be installed. Run \`npm ci\` in ${root} to see why.`);
  process.exit(1);
}

/** @param {string} root */
export function isInstalled(root) {
  const [wanted, installed] = lockFiles.map((file) => packagesIn(join(root, file)));
  return Object.entries(wanted).every(([path, { version, optional }]) => {
    if (!path.includes('node_modules/')) return true;
    if (!(path in installed)) return optional;
    return installed[path].version === version && existsSync(join(root, path));
  });
}

/**
 * @param {string} lockFile
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function packagesIn(lockFile) {
  return existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, 'utf8')).packages : {};
}
