import { expect, test } from 'vitest';
import { readInputFile } from './input-file.ts';

test.each([
  [`${import.meta.filename}.absent`, 1, /absent: there is no such file/],
  [import.meta.dirname, 1, /not a file/],
  [import.meta.filename, 0, /limit 0 MB/],
])('says why a file cannot be read (%#)', (path, limitMegabytes, message) => {
  expect(() => readInputFile(path, limitMegabytes)).toThrow(message);
});
