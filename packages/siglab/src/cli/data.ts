import {
  dataSetNamed,
  dataSets,
  fetchDataSet,
  type FetchOptions,
  folderOf,
  stateOf,
} from '@siglab/datasets';
import { type OutputFlags, print } from './output.ts';

export function listData(flags: OutputFlags): void {
  const found = dataSets.map((dataSet) => {
    const { name, description, credit } = dataSet;
    return { name, description, credit, folder: folderOf(dataSet), state: stateOf(dataSet) };
  });
  const paragraphs = found.map(({ name, description, credit, folder, state }) => {
    const fetch = `siglab data fetch ${name}${state === 'damaged' ? ' --force' : ''}`;
    const remedy = state === 'present' ? '' : `. Run \`${fetch}\``;
    return [`${name}: ${state}${remedy}`, description, credit, `Folder: ${folder}`].join('\n  ');
  });
  print(flags, { dataSets: found }, paragraphs.join('\n\n'));
}

export async function fetchData(
  flags: OutputFlags & FetchOptions & { name: string },
): Promise<void> {
  const dataSet = dataSetNamed(flags.name);
  const { folder, downloaded } = await fetchDataSet(dataSet, flags);
  const where = downloaded.length > 0 ? 'is now in' : 'was already in';
  const text = `${dataSet.name} ${where} ${folder}, and its checksums match.\n${dataSet.credit}`;
  print(flags, { name: dataSet.name, folder, downloaded }, text);
}
