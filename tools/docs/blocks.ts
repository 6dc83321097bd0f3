/** The tables in the docs, which are made from results/ and never by hand. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { markdownText, toMarkdown } from '@siglab/reports';
import { format, resolveConfig } from 'prettier';
import { readResults } from 'siglab';
import { pageNames } from './commands/pages.ts';

const block = /^(<!-- (table|claims) (\S+) ?(.*?) -->)\n[\s\S]*?^<!-- end -->$/gm;

export interface Page {
  path: string;
  text: string;
  /** With every block filled in that can be. */
  fresh: string;
  /** The commands that would give what the other blocks lack. */
  lacking: string[];
}

export function pagesIn(root: string): Promise<Page[]> {
  return Promise.all(pageNames(root).map((name) => refresh(root, join(root, name))));
}

async function refresh(root: string, path: string): Promise<Page> {
  const text = readFileSync(path, 'utf8');
  const lacking: string[] = [];
  const filled = text.replace(
    block,
    (old, opening: string, kind: string, study: string, id: string) => {
      const file = `results/${study}.json`;
      const fill = kind === 'table' ? tableOf : claimsOf;
      const contents = existsSync(join(root, file)) && fill(readResults(join(root, file)), id);
      if (contents) return `${opening}\n\n${contents}\n<!-- end -->`;
      lacking.push(
        `siglab reproduce ${study} --profile standard${id && ` --table ${id}`} --save ${file}`,
      );
      return old;
    },
  );
  const options = { ...(await resolveConfig(path)), parser: 'markdown' };
  return { path, text, fresh: filled === text ? text : await format(filled, options), lacking };
}

type Results = ReturnType<typeof readResults>;

function tableOf({ tables, spec }: Results, id: string): string | undefined {
  const table = tables.find((one) => one.id === id);
  if (!table) return undefined;
  const { data, repeats, caption, publishedIn } = table;
  const sentences = [
    `Data: ${data}. Profile: ${spec.profile}; ${repeats}.`,
    caption,
    publishedIn && `Published: ${publishedIn}`,
  ];
  return toMarkdown(table, sentences.filter(Boolean).join(' '));
}

/** Of one table, or of all. */
function claimsOf({ claims }: Results, id: string): string | undefined {
  const lines = claims
    .filter(({ table }) => !id || table === id)
    .map(({ table, statement, ours, verdict, evidence = '' }) =>
      [`${ours ? 'Ours: ' : ''}${statement}`, table, verdict, evidence]
        .map(markdownText)
        .join(' | '),
    );
  if (lines.length === 0) return undefined;
  return ['Claim | Table | Verdict | Evidence', '--- | --- | --- | ---', ...lines]
    .map((line) => `| ${line} |\n`)
    .join('');
}
