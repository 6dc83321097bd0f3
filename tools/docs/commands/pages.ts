/** What the manual's pages tell a reader to type. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** From the root, with forward slashes. */
export function pageNames(root: string): string[] {
  const docs = readdirSync(join(root, 'docs')).filter((name) => name.endsWith('.md'));
  return ['README.md', ...docs.map((name) => `docs/${name}`)];
}

export const readPages = (root: string) =>
  pageNames(root).map((name) => ({ name, text: readFileSync(join(root, name), 'utf8') }));

const fenced = /^ *```(\w*)\n([\s\S]*?)^ *```$/gm;

function blocksIn(text: string, ...languages: string[]): string[] {
  return [...text.matchAll(fenced)]
    .filter(([, language]) => languages.includes(language))
    .map(([, , code]) => code);
}

export const proseOf = (text: string) => text.replace(fenced, '');

/** Each on one line, without its comment or an `npx` before `siglab`. */
export function commandsIn(text: string): string[] {
  return blocksIn(text, 'sh', 'bash', 'shell', 'console')
    .flatMap((code) => code.replaceAll('\\\n', ' ').split('\n'))
    .map((line) => line.replace(/(^|\s)#.*/, '').replace(/\s+/g, ' '))
    .map((line) => line.trim().replace(/^npx siglab/, 'siglab'))
    .filter(Boolean);
}

/** A block is a whole program if it starts with its imports. One that exports is a study's file. */
export function programsIn(text: string) {
  const whole = blocksIn(text, 'ts').filter((code) => code.startsWith('import '));
  const isStudy = (code: string) => /^export default /m.test(code);
  return { studies: whole.filter(isStudy), scripts: whole.filter((code) => !isStudy(code)) };
}

const quoted = /"[^"]*"|'[^']*'/g;

/** Splits a line as a shell would, and refuses one in which a shell would do more. */
export function wordsOf(line: string): string[] {
  const [special] = /[|&;<>()$`*?{}~]/.exec(line.replace(quoted, '')) ?? [];
  if (special) throw new Error(`A shell would act on the ${special} in: ${line}`);
  const words = line.match(new RegExp(`(${quoted.source}|\\S)+`, 'g')) ?? [];
  return words.map((word) => word.replace(quoted, (part) => part.slice(1, -1)));
}
