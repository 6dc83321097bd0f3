import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { userSettings } from './user-settings.ts';

function fromFile(contents) {
  const config = join(process.env.SIGLAB_HOME, 'config');
  writeFileSync(config, contents);
  return userSettings({ config })[0];
}

test('values have the types that they are typed as', () => {
  const set = ['a.b=1e-3', 'c = [3, 8]', 'd=8PSK', 'e=false', 'f=x=y', 'g=1+9'];
  expect(Object.assign({}, ...userSettings({ set }))).toEqual({
    'a.b': 0.001,
    c: [3, 8],
    d: '8PSK',
    e: false,
    f: 'x=y',
    g: '1+9',
  });
});

test.each(['steps', 'steps=', '=3', 'pair=[1,'])('--set %s is refused', (assignment) => {
  expect(() => userSettings({ set: [assignment] })).toThrow(assignment);
});

test.each([
  ['YAML', 'a:\n  b: 1e-3 # small\n'],
  ['YAML from Windows', '\ufeff---\r\na:\r\n  b: 0.001\r\n'],
  ['YAML from PowerShell', Buffer.from('\ufeffa:\r\n  b: 0.001', 'utf16le')],
  ['YAML with old Mac line ends', '# Mine\ra:\r  b: 0.001\r'],
  ['YAML copied from a web page', 'a:\n\u00a0\u00a0b:\u00a00.001'],
  ['JSON indented with tabs', '\ufeff{\r\n\t"a": {\r\n\t\t"b": 1E-3\r\n\t}\r\n}'],
])('a config may be %s', (_, contents) => {
  expect(fromFile(contents)).toEqual({ a: { b: 0.001 } });
});

test.each([
  ['a: 1\na: 2', /unique at line 2/],
  ['a=1', /holds no settings/],
  ['a: &x { b: *x }', /circular/],
  ['', /holds no settings/],
  [Buffer.from('a: 1', 'utf16le'), /Save it as UTF-8/],
  [' '.repeat(2e6), /limit 1 MB/],
])('bad config %# is refused with its cause', (contents, message) => {
  expect(() => fromFile(contents)).toThrow(message);
});
