import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import prettier from 'eslint-config-prettier';
import { defineConfig } from 'eslint/config';
import { createProjectGraphAsync } from 'nx/src/devkit-exports.js';
import typescript from 'typescript-eslint';

const foundations = {
  core: [],
  compute: [],
  nn: ['compute'],
  formats: [],
  statistics: [],
  dsp: ['compute'],
  datasets: ['compute', 'nn', 'formats', 'dsp'],
  models: ['nn'],
  losses: ['nn'],
  tracking: [],
};

/** What each package may import, besides `core`. */
const mayImport = {
  ...foundations,
  experiments: Object.keys(foundations),
  reports: ['tracking', 'statistics', 'formats'],
  siglab: [...Object.keys(foundations), 'experiments', 'reports'],
};

const depConstraints = Object.entries(mayImport).map(([name, others]) => ({
  sourceTag: name,
  onlyDependOnLibsWithTags: ['core', ...others],
}));

// Nx skips its boundary rule unless a project graph has been cached.
await createProjectGraphAsync();

export default defineConfig(
  { ignores: ['dist/', '.nx/'] },
  js.configs.recommended,
  typescript.configs.strict,
  prettier,
  {
    plugins: { '@nx': nx },
    rules: {
      '@nx/enforce-module-boundaries': ['error', { depConstraints }],
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', ignoreRestSiblings: true },
      ],
      eqeqeq: 'error',
      // The type checker does this, and knows Node's globals.
      'no-undef': 'off',
    },
  },
  {
    files: ['examples/*.ts', 'packages/**/*.ts', 'tools/**/*.ts'],
    ignores: ['**/*.test.ts', '**/*.test-support.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/await-thenable': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
    },
  },
);
