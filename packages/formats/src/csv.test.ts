import { expect, test } from 'vitest';
import { saved } from './files.test-support.ts';
import { readCsv, readCsvRows } from './index.ts';

const read = (text: string | Uint8Array) =>
  readCsv(saved('manifest.csv', text), { required: ['file', 'label'], optional: ['vessel'] });
const plain = 'file,label,vessel\na.wav,Cargo,Ría 1\nb.wav,Tug,\n';

test.for(
  Object.entries({
    plain,
    Windows: `\ufeff${plain.replaceAll('\n', '\r\n')}`,
    'old Mac': plain.replaceAll('\n', '\r'),
    semicolons: `sep=;\n${plain.replaceAll(',', ';')}`,
    'Unicode text': Buffer.from(`\ufeff${plain.replaceAll(',', '\t')}`, 'utf16le'),
    'title and gaps': `Survey "A", 2024\n,,\n${plain.replaceAll('\n', ',,\n\n')}`,
    typed: 'Notes, LABEL , File,Vessel\n"a, b", "Cargo", a.wav , Ría 1\n,Tug,b.wav',
  }),
)('reads the %s form', ([, text]) => {
  expect(read(text).map(({ cells }) => cells)).toEqual([
    { file: 'a.wav', label: 'Cargo', vessel: 'Ría 1' },
    { file: 'b.wav', label: 'Tug' },
  ]);
});

test('reads rows with no header, and knows their lines', () => {
  expect(readCsvRows(saved('metafile', '1;A, B ;2\r\n\r\n2;C;3\r\n'))).toEqual([
    { line: 1, values: ['1', 'A, B', '2'] },
    { line: 3, values: ['2', 'C', '3'] },
  ]);
});

test.for([
  ['name,class\na,b', /no header row with the columns file, label: it begins "name,class"/],
  ['file,label,File\n', /two columns named file/],
  ['file,label\na,b.wav,Tug', /3 cells on line 2/],
  ['file,label\n"a,Tug\n', /quotation marks/],
  [Buffer.from(plain, 'latin1'), /line 2 that is not UTF-8/],
] as const)('refuses %j', ([text, message]) => {
  expect(() => read(text)).toThrow(message);
});
